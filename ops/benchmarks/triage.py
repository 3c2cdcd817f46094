"""python -m ops.benchmarks.triage FOLDER [--to LANG]

Translates offline each source that has a human translation, and asks whether the sentences that the
review page puts first are further from the human's than the others are.
"""

import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean, quantiles

import typer
from sacrebleu import sentence_chrf

import subtroupe
from ops.benchmarks.human_pairs import human_translations
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.review.sheet import sheet_of
from subtroupe.runners.store import Store
from subtroupe.subtitles.file_names import read_name
from subtroupe.subtitles.inline_tags import untagged

_FIRST_SHARE = 30 / 700


def main(folder: Path, to: str = "de") -> None:
    chrfs: defaultdict[str, list[float]] = defaultdict(list)
    weighed = []
    for human in (
        each for each in human_translations(folder) if each.language == to and each.texts
    ):
        source = human.path.with_name(read_name(human.path).translated("en", human.path.suffix))
        with tempfile.TemporaryDirectory() as home:
            settings = subtroupe.load_settings(store=home, model="offline", ray="none")
            [file] = subtroupe.translate(source, to, out=home, force=True, settings=settings).files
            dossier = Dossier(Path(file.output), Store(Path(home)).origin_of(Path(file.output)))
        rows, ours = sheet_of(dossier).rows, {a.cues: a.text for a in dossier.finished.lines}
        for sentence in dossier.take.segmented.sentences:
            theirs = untagged(human.texts.get(sentence.id, ""))
            if theirs and theirs != untagged(sentence.text):
                text = untagged(ours.get(sentence.all_cues, sentence.text))
                chrf, own = (
                    sentence_chrf(text, [theirs]).score,
                    [rows[n - 1] for n in sentence.cues],
                )
                weighed.append((own[0].weight, chrf))
                for kind in {doubt.kind for row in own for doubt in row.doubts} or {"none"}:
                    chrfs[f"Doubt: {kind}"].append(chrf)
    ranked = [chrf for _, chrf in sorted(weighed, key=lambda pair: -pair[0])]
    poor = quantiles(ranked, n=5)[0]
    groups = {"All": ranked, "The first 30 in 700": ranked[: round(_FIRST_SHARE * len(ranked))]}
    print("| Sentences | Count | Mean chrF | In the worst fifth |\n|---|---|---|---|")
    for name, some in (groups | dict(sorted(chrfs.items()))).items():
        print(
            f"| {name} | {len(some):,} | {fmean(some):.1f} | {fmean(c <= poor for c in some):.0%} |"
        )


if __name__ == "__main__":
    typer.run(main)
