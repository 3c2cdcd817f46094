"""A subtitle file as its original text, plus where each cue's words stand in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from subtroupe.subtitles.styled import Styled


@dataclass(frozen=True, slots=True)
class Cue:
    number: int  # Its place in the file, from 1, whatever number the file gives it.
    start_ms: int
    end_ms: int
    content: Styled
    span: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    cues: tuple[Cue, ...]
    spell: Callable[[Styled], str]

    def with_contents(self, contents: Mapping[int, Styled]) -> str:
        """The file with these cues' words replaced, and every other character as it was."""
        pieces, position = [], 0
        for cue in self.cues:
            if cue.number in contents:
                pieces += [self.text[position : cue.span[0]], self.spell(contents[cue.number])]
                position = cue.span[1]
        return "".join([*pieces, self.text[position:]])


def clock(ms: int) -> str:
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02},{ms % 1000:03}"
