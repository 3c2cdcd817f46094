"""python -m ops.benchmarks.memory PEPPER_AND_CARROT_FOLDER [LANG...]

Translates the series offline: without memory, with it, with a glossary, and with one term changed.
"""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import typer
from sacrebleu.metrics.chrf import CHRF

import subtroupe
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.reading import parse, read_text
from subtroupe.subtitles.script import Script

SERIES = "PepperCarrot"
# Model-labelled from the English text: every name or invented term that it has twice or more.
NAMES = (
    "Aquah Azarday Camomile Carrot Cayenne Chaosah Coriander Cumin Hippiah Ko Komona Pepper "
    "Saffron Shichimi Spirulina Thyme"
)
# The glossary gives the names, and four ordinary nouns, renderings that the model lacks.
_NOUNS = "potion witch spell castle"
_RENDERINGS = (
    "Wasserah Blautag Kamilla Mohrle Kajena Wirrsah Korinda Kummi Gruenah Taler Kolmona Pfeffi "
    "Safrina Sichi Algina Tymia Sudtrank Zauberin Bannwort Trutzburg"
)
GLOSSARY = dict(zip(f"{NAMES} {_NOUNS}".split(), _RENDERINGS.split(), strict=True))
CHANGED = ("Saffron", "Goldfaden")


class Pair(NamedTuple):
    """A sentence, and the text of its cues in the translation."""

    source: str
    text: str
    cues: tuple[tuple[str, int], ...]


def pairs_in(folder: Path, out: Path, language: str) -> Iterator[Pair]:
    for source in sorted(folder.glob("*.en.srt")):
        cues = parse(read_text(out / source.name.replace(".en.", f".{language}."))).cues
        for s in Script(parse(read_text(source)), "en", norms_for(language)).sentences:
            text = " ".join(" ".join(cues[n - 1].content.text.split()) for n in s.cues)
            yield Pair(s.text, text, tuple((source.name, n) for n in s.cues))


def mentions_of(term: str, source: str) -> int:
    """Counted apart from the product's own matching."""
    spellings = f"(?i:{term})" if term.islower() else f"{term}|{term.upper()}"
    return len(re.findall(rf"\b(?:{spellings})(?:e?s)?\b", source))


def one_rendering(pairs: list[Pair]) -> tuple[int, int]:
    """How many mentions have their name's commonest rendering, and how many there are."""
    agreeing = total = 0
    everywhere = Counter(word for pair in pairs for word in set(_words(pair.text)))
    for name in NAMES.split():
        said = [(p, count) for p in pairs if (count := mentions_of(name, p.source))]
        beside = Counter(word for pair, _ in said for word in set(_words(pair.text)))
        rendering = max(beside, key=lambda word: beside[word] / (len(said) + everywhere[word]))
        agreeing += sum(min(count, pair.text.casefold().count(rendering)) for pair, count in said)
        total += sum(count for _, count in said)
    return agreeing, total


def following_glossary(pairs: list[Pair]) -> tuple[int, int]:
    uses = [
        (mentions_of(source, pair.source), pair.text.casefold().count(target.casefold()))
        for pair in pairs
        for source, target in GLOSSARY.items()
    ]
    return sum(map(min, uses)), sum(wanted for wanted, _ in uses)


def chrf(folder: Path, out: Path, language: str) -> str:
    """Cue by cue, for the cues that the human translation has."""
    ours, theirs = [], []
    for reference in sorted(folder.glob(f"*.{language}.srt")):
        texts = {c.start_ms: c.content.text for c in parse(read_text(out / reference.name)).cues}
        for cue in parse(read_text(reference)).cues:
            ours.append(texts[cue.start_ms].replace("\n", " "))
            theirs.append(cue.content.text.replace("\n", " "))
    return f"{CHRF().corpus_score(ours, [theirs]).score:.1f}" if ours else "–"


def measure(folder: Path, language: str, scratch: Path) -> str:
    def run(name: str, memory: bool = True, **options: Any) -> subtroupe.Report:
        store = scratch / f"{name}-store"
        settings = subtroupe.load_settings(store=store, model="offline", ray="none", memory=memory)
        sources = sorted(folder.glob("*.en.srt"))
        return subtroupe.translate(
            sources, language, out=scratch / name, settings=settings, **options
        )

    def pairs(name: str) -> list[Pair]:
        return list(pairs_in(folder, scratch / name, language))

    cells = [language]
    for name in ("off", "on"):
        run(name, memory=name == "on")
        cells += [_share(*one_rendering(pairs(name))), chrf(folder, scratch / name, language)]

    glossary = scratch / "glossary.csv"
    glossary.write_text("source,target\n" + "".join(f"{s},{t}\n" for s, t in GLOSSARY.items()))
    run("glossary", glossary=glossary)
    before = pairs("glossary")
    cells.append(_share(*following_glossary(before)))

    settings = subtroupe.load_settings(store=scratch / "glossary-store")
    subtroupe.set_memory(SERIES, language, subtroupe.Row("term", *CHANGED), settings=settings)
    redone = sum(len(file.changes) for file in run("glossary").files)
    holding = {cue for pair in before if mentions_of(CHANGED[0], pair.source) for cue in pair.cues}
    strays = [
        new
        for old, new in zip(before, pairs("glossary"), strict=True)
        if old != new and holding.isdisjoint(new.cues)
    ]
    return f"| {' | '.join([*cells, _share(redone, len(before)), str(len(strays))])} |"


def _words(text: str) -> list[str]:
    return re.findall(r"\w{2,}", text.casefold())


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part} of {whole})"


def main(folder: Path, languages: list[str], keep: Path | None = None) -> None:
    print(
        "| Into | One rendering, memory off | chrF | One rendering, memory on | chrF "
        "| Uses that follow the glossary | Sentences redone for one term | Other cues changed |"
    )
    print("|---" * 8 + "|")
    for language in languages:
        with tempfile.TemporaryDirectory() as scratch:
            (keep or Path(scratch)).joinpath(language).mkdir(parents=True)
            print(measure(folder, language, (keep or Path(scratch)) / language), flush=True)


if __name__ == "__main__":
    typer.run(main)
