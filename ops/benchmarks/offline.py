"""python -m ops.benchmarks.offline HUMAN_TRANSLATION...

Translates the English file beside each with the offline engine, and scores both.
"""

import tempfile
from pathlib import Path

import typer

import subtroupe
from subtroupe.subtitles.compliance import SPEED
from subtroupe.subtitles.file_names import read_name


def readable_share(path: Path) -> float:
    report = subtroupe.check(path)
    return 1 - report.counts.get(SPEED, 0) / report.checked


def main(references: list[Path]) -> None:
    print("| File | chrF | Within reading speed | The human translation |\n|---|---|---|---|")
    for reference in references:
        name = read_name(reference)
        source = reference.with_name(name.translated("en", reference.suffix))
        with tempfile.TemporaryDirectory() as scratch:
            settings = subtroupe.load_settings(
                store=f"{scratch}/store", model="offline", ray="none"
            )
            report = subtroupe.translate(
                source, name.language or "", out=scratch, settings=settings
            )
            ours = Path(report.files[0].output)
            shares = f"{readable_share(ours):.0%} | {readable_share(reference):.0%}"
            [scored] = subtroupe.score(ours, reference=reference, settings=settings).systems
            print(f"| {reference.name} | {scored.scores['chrF'].value:.1f} | {shares} |")


if __name__ == "__main__":
    typer.run(main)
