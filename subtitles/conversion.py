"""A document in another format, with what all four can say: times, words, emphasis and place."""

import re

from msgspec.structs import replace

from subtroupe.subtitles.document import Cue, Document
from subtroupe.subtitles.reading import FORMATS
from subtroupe.subtitles.repeats import SEAM_MS
from subtroupe.subtitles.styled import LOOKS, Kind, Marks, Styled

_SWITCH = re.compile(r"\\([biu])(\d*)(?=[\\}])|\\(r)")


def convert(document: Document, to: str, language: str) -> tuple[str, tuple[int, ...]]:
    """The new file, and for each of its cues the number of the one that it came from.

    Drawings and effect layers have no form elsewhere. Layers and frames become one cue.
    """
    cues: list[Cue] = []
    latest: dict[str, int] = {}  # The place of the last cue with each text.
    for cue in sorted(document.cues, key=lambda cue: cue.start_ms):
        content = only_emphasis(cue, to)
        if not content.text or cue.copied_as == "an effect layer":
            continue
        place = latest.get(content.text) if document.format == "ass" else None
        if place is not None and cue.start_ms <= cues[place].end_ms + SEAM_MS:
            cues[place] = replace(cues[place], end_ms=max(cues[place].end_ms, cue.end_ms))
            continue
        latest[content.text] = len(cues)
        voices = {mark.voice for _, stack in cue.content.runs() for mark in stack if mark.voice}
        speaker = voices.pop() if len(voices) == 1 else cue.speaker
        cues.append(replace(cue, content=content, speaker=" ".join(speaker.split())))
    numbered = [replace(cue, number=number) for number, cue in enumerate(cues, 1)]
    return FORMATS[to].compose(numbered, language), tuple(cue.number for cue in cues)


def only_emphasis(cue: Cue, to: str) -> Styled:
    spelled = FORMATS[to].emphasis
    content = cue.content.remarked(lambda stack: tuple(map(spelled, _emphasis(stack, cue.italic))))
    return Styled.join("\n", (line.strip() for line in content.split("\n")))


def _emphasis(stack: Marks, italic: bool) -> list[Kind]:
    usual = {"i"} if italic else set()
    looks = set(usual)
    for mark in stack:
        looks |= {mark.kind} & LOOKS.keys()
        for name, value, reset in _SWITCH.findall(mark.opening):
            is_on = value != "0" if value else name in usual
            looks = set(usual) if reset else looks | {name} if is_on else looks - {name}
    return [kind for name, kind in LOOKS.items() if name in looks]
