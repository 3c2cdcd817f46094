"""From a script's translated cues to the file that was asked for."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.subtitles.conversion import convert
from subtroupe.subtitles.corrections import Correction
from subtroupe.subtitles.cutting import break_lines
from subtroupe.subtitles.delivery import Delivery
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.inline_tags import from_tagged
from subtroupe.subtitles.layout import directed
from subtroupe.subtitles.reading import FORMATS
from subtroupe.subtitles.retiming import needed_end
from subtroupe.subtitles.script import Script
from subtroupe.subtitles.styled import LOOKS, Mark, Styled


class Delivered(NamedTuple):
    text: str
    translated: list[Cue]  # With their new words and ends, and the source's numbers.
    origins: tuple[int, ...]  # The source's number for each cue of a converted file.


def deliver(script: Script, contents: Mapping[int, Styled], delivery: Delivery) -> Delivered:
    document, norms = script.document, script.norms
    sources = [cue for cue in document.cues if cue.number in contents]
    translated = [replace(cue, content=contents[cue.number]) for cue in sources]
    ends = {
        cue.number: end_ms
        for cue in translated
        if cue.number in script.latest_ends
        and (end_ms := needed_end(cue, script.latest_ends[cue.number], norms)) != cue.end_ms
    }
    if delivery.bilingual:
        contents = {cue.number: _both(contents[cue.number], cue.content) for cue in sources}
    text = document.with_contents(contents, ends, norms.language)
    origins: tuple[int, ...] = ()
    if delivery.format:
        text, origins = convert(
            FORMATS[document.format].parse(text), delivery.format, norms.language
        )
    retimed = [replace(cue, end_ms=ends.get(cue.number, cue.end_ms)) for cue in translated]
    return Delivered(text, retimed, origins)


def corrected_contents(script: Script, placed: Mapping[int, Correction]) -> dict[int, Styled]:
    cues = script.document.cues
    return {n: _as_corrected(cues[n - 1], correction, script) for n, correction in placed.items()}


def _as_corrected(cue: Cue, correction: Correction, script: Script) -> Styled:
    if correction.format == script.document.format:
        return Styled.of_runs(correction.runs)
    return typed_content(cue, correction.text, script)


def typed_content(cue: Cue, text: str, script: Script, more: Mapping[str, Mark] = {}) -> Styled:
    """The user's words and line breaks, inside whatever markup is around the whole of the cue."""
    document, norms = script.document, script.norms
    marks = {name: FORMATS[document.format].emphasis(kind) for name, kind in LOOKS.items()}
    words = from_tagged(text, {**marks, **more})
    lines = words.split("\n") if "\n" in words.text else break_lines(words, norms)
    own = {mark.kind for _, stack in words.runs() for mark in stack} & LOOKS.keys()
    outer = tuple(
        mark
        for mark in cue.content.outer_marks()
        if mark.kind not in own and (norms.italics or mark.kind != "i")
    )
    return Styled.join("\n", (directed(line.strip(), norms).within(outer) for line in lines))


def _both(translation: Styled, source: Styled) -> Styled:
    """The source goes below, less any line that the translation has too."""
    above = set(translation.text.split("\n"))
    # A time stamp may stand in a cue only once.
    lines = (line.strip() for line in source.without_kind("timed").split("\n"))
    return Styled.join("\n", [translation, *(line for line in lines if line.text not in above)])
