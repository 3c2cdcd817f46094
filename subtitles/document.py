"""A subtitle file as its original text, plus where each cue's words stand in it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import msgspec

from subtroupe.subtitles.styled import Styled

Span = tuple[int, int]
Edit = tuple[Span, str]

LINE = re.compile(r"[^\r\n]+")
LINE_END = re.compile(r"\r{0,3}\n|\r")


class Cue(msgspec.Struct, frozen=True, gc=False):
    number: int  # Its place in the file, from 1, whatever number the file gives it.
    start_ms: int
    end_ms: int
    content: Styled
    span: Span = (0, 0)
    end_span: Span | None = None  # Where its end is written, if that can be moved on its own.
    end_origin_ms: int = 0  # What that time counts from.
    speaker: str = ""
    style: str = ""
    italic: bool = False  # By its style, apart from any markup in it.
    top: bool = False
    is_sign: bool = False  # Set at a place of its own in the picture.
    copied_as: str = ""  # What it is, if the file itself says that it is not to be translated.


@dataclass(frozen=True, slots=True)
class Document:
    format: str
    text: str
    cues: tuple[Cue, ...]
    spell: Callable[[Styled], str]
    spell_time: Callable[[int, str], str]  # In the manner of the time that it replaces.
    language: str = ""  # As the file declares it.
    language_spans: tuple[Span, ...] = ()
    encoding_span: Span | None = None  # Where it declares another encoding than UTF-8.

    def with_contents(
        self, contents: Mapping[int, Styled], ends: Mapping[int, int] = {}, language: str = ""
    ) -> str:
        """The file with these cues' words and ends replaced, and all else as it was."""
        edits: list[Edit] = [(span, language) for span in self.language_spans if language]
        edits += [(self.encoding_span, "UTF-8")] if self.encoding_span else []
        for cue in self.cues:
            if cue.number in ends and cue.end_span:
                old = self.text[slice(*cue.end_span)]
                new = self.spell_time(ends[cue.number] - cue.end_origin_ms, old)
                edits.append((cue.end_span, new))
            if contents.get(cue.number, cue.content) != cue.content:
                edits.append((cue.span, self.spell(contents[cue.number])))
        pieces, position = [], 0
        for (start, end), new in sorted(edits):
            pieces += [self.text[position:start], new]
            position = end
        return "".join([*pieces, self.text[position:]])


def clock(ms: int, point: str = ",") -> str:
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{point}{ms % 1000:03}"


def line_at(text: str, position: int) -> int:
    return sum(1 for _ in LINE_END.finditer(text, 0, position)) + 1
