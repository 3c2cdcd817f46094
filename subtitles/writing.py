"""From a script's translated cues to the file that was asked for."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.subtitles.conversion import convert
from subtroupe.subtitles.delivery import Delivery
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.reading import FORMATS
from subtroupe.subtitles.retiming import needed_end
from subtroupe.subtitles.script import Script
from subtroupe.subtitles.styled import Styled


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


def _both(translation: Styled, source: Styled) -> Styled:
    """The source goes below, less any line that the translation has too."""
    above = set(translation.text.split("\n"))
    # A time stamp may stand in a cue only once.
    lines = (line.strip() for line in source.without_kind("timed").split("\n"))
    return Styled.join("\n", [translation, *(line for line in lines if line.text not in above)])
