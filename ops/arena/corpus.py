"""Pairs sources with people's translations, cleans both, and splits each series 30 to 70."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from subtroupe.actors.guards.junk import ECHO, find_fault
from subtroupe.errors import BadInput, cause_of
from subtroupe.events.digest import digest
from subtroupe.runners.learning.sampling import split_of
from subtroupe.runners.library import Library
from subtroupe.runners.preference import Preference
from subtroupe.runners.scoring.sheets import LEAST_COVERAGE, translations_in
from subtroupe.runners.source import Source
from subtroupe.runners.store import Store, series_key
from subtroupe.subtitles.corrections import text_of
from subtroupe.subtitles.document import Cue, clock
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.reading import parse, read_text
from subtroupe.subtitles.scoring.rows import place, rows_of, spoken, text_in
from subtroupe.subtitles.script import Script

_CREDIT = re.compile(
    r"https?://|www\.|opensubtitles|addic7ed|\b(?:sub(?:title)?s|sync(?:ed)?|ripped) by\b", re.I
)
_CREDIT_CUES = 3  # At each end of a file.


class Show(NamedTuple):
    """Its sources and references lie apart, so that no system can come upon a reference."""

    name: str
    source_language: str
    language: str
    folder: Path
    training: tuple[str, ...]
    held_out: tuple[str, ...]

    @property
    def sources(self) -> Path:
        return self.folder / "sources"

    @property
    def references(self) -> Path:
        return self.folder / "references"

    def file(self, episode: str, language: str) -> str:
        return f"{self.name}.{episode}.{language}.srt"


class _Pair(NamedTuple):
    source_language: str
    source: str
    reference: str


def build(folder: Path, language: str, out: Path) -> tuple[list[Show], list[str]]:
    """Returns the series, and why anything was left out."""
    theirs = {(series_key(t.series), t.episode): t.path for t in translations_in(folder, language)}
    found = Library(Preference(None, (language,)), None, Store(out / "no-store")).find([folder])
    by_series: defaultdict[str, dict[str, _Pair]] = defaultdict(dict)
    left_out = []
    for source in (each for each in found if isinstance(each, Source) and not each.name.flags):
        series = source.video.place.series
        reference = theirs.get((series_key(series), source.episode))
        try:
            if reference in (None, source.path):
                raise BadInput("it lacks either a source or a translation")
            by_series[series][source.episode] = _cleaned(source, reference or Path(), language)
        except (BadInput, OSError) as error:
            left_out.append(f"{source.path.name}: {cause_of(error)}")
    shows = []
    for name, pairs in sorted(by_series.items()):
        split = split_of(pairs)
        if not split.held_out:
            left_out.append(f"{name}: one episode cannot be split")
            continue
        source_language = pairs[split.training[0]].source_language
        # Runs are kept, so a corpus that has changed must not find them.
        home = out / series_key(name) / f"{language}-{digest(sorted(pairs.items()))[:8]}"
        shows.append(Show(name, source_language, language, home, split.training, split.held_out))
        _save(shows[-1], pairs)
    return shows, left_out


def as_srt(cues: Sequence[Cue], texts: Sequence[str]) -> str:
    return "\n".join(
        f"{number}\n{clock(cue.start_ms)} --> {clock(cue.end_ms)}\n{text}\n"
        for number, (cue, text) in enumerate(zip(cues, texts, strict=True), 1)
    )


def _cleaned(source: Source, reference: Path, language: str) -> _Pair:
    pair = _Pair(source.language, _dialogue(source.text), _dialogue(read_text(reference)))
    script = Script(parse(pair.source), source.language, norms_for(language))
    rows = rows_of(script)
    placed = place(parse(pair.reference).cues, rows, script.document.cues)
    translated = sum(
        find_fault(row.text, text_in(placed[row.id]), source.language, language) != ECHO
        for row in rows
        if placed[row.id]
    )
    if translated < LEAST_COVERAGE * len(rows):
        raise BadInput(f"its reference translates {translated} of {len(rows)} sentences")
    return pair


def _dialogue(text: str) -> str:
    cues = spoken(parse(text).cues)
    ends = {cue.number for cue in (*cues[:_CREDIT_CUES], *cues[-_CREDIT_CUES:])}
    kept = [cue for cue in cues if not (cue.number in ends and _CREDIT.search(cue.content.text))]
    if not kept:
        raise BadInput("it has no dialogue")
    return as_srt(kept, [re.sub(r"\n\s*\n", "\n", text_of(cue).strip()) for cue in kept])


def _save(show: Show, pairs: dict[str, _Pair]) -> None:
    for folder in (show.sources, show.references):
        folder.mkdir(parents=True, exist_ok=True)
    for episode, pair in pairs.items():
        (show.sources / show.file(episode, pair.source_language)).write_text(pair.source, "utf-8")
        if episode in show.held_out:
            path = show.references / show.file(episode, show.language)
            path.write_text(pair.reference, "utf-8")
