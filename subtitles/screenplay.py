"""A screenplay, and its Fountain text."""

import re
from collections.abc import Iterator, Sequence

import msgspec

_HEADING = re.compile(r"(?:INT|EXT|EST|INT\./EXT|INT/EXT|I/E)\. [^a-z]+")
_CHARACTER = re.compile(r"(?!(?:INT|EXT|EST)\b)[A-Z][A-Z ]*[A-Z]")
# Only emphasis has an escape, so the rest of Fountain's syntax is swapped for look-alikes.
_SYNTAX = re.compile(r"\[(?=\[)|(?<=\])\]|/(?=\*)|(?<=\*)/|\\|\^$|#$")
_LOOK_ALIKES = {"[": "［", "]": "］", "/": "∕", "\\": "⧵", "^": "ˆ", "#": "＃"}


class Line(msgspec.Struct, frozen=True, omit_defaults=True):
    speaker: str  # Empty for action.
    manner: str
    text: str

    @property
    def spoken(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text


class Scene(msgspec.Struct, frozen=True):
    heading: str
    goal: str  # The label of the one that it serves.
    lines: tuple[Line, ...]


def lines_of(scenes: Sequence[Scene]) -> list[Line]:
    return [line for scene in scenes for line in scene.lines]


def fountain(title: str, episode: str, scenes: Sequence[Scene]) -> str:
    return "".join(f"{row}\n" for row, _ in rows_of(title, episode, scenes))


def rows_of(title: str, episode: str, scenes: Sequence[Scene]) -> Iterator[tuple[str, int | None]]:
    """Each row of the file, with the number of the line that it is a part of or a heading for.

    An element is forced wherever a parser might take it for another.
    """
    yield from ((f"Title: {_as_text(title)}", None), (f"Episode: {_as_text(episode)}", None))
    number = 0
    for scene in scenes:
        heading = _as_text(re.sub(r"^[\W_]+", "", scene.heading).upper() or "SCENE")
        yield from (("", None), (heading if _HEADING.fullmatch(heading) else f".{heading}", number))
        for line in scene.lines:
            yield "", None
            yield from ((row, number) for row in _rows(line))
            number += 1


def _rows(line: Line) -> Iterator[str]:
    text, name = _as_text(line.text), _as_text(line.speaker.upper())
    if not name:
        is_plain = text[0].isalpha() and text != text.upper()
        yield text if is_plain and not re.match(r"(?i)(?:int|ext|est|i/e)\b", text) else f"!{text}"
        return
    yield name if _CHARACTER.fullmatch(name) else f"@{name}"
    if manner := _as_text(re.sub(r"[()]", "", line.manner)):
        yield f"({manner})"
    # A zero-width space keeps it from being read as a direction, a lyric or a section.
    yield re.sub(r"^(?=[(~#=>!@]|\.[^.])", "\u200b", text)


def _as_text(text: str) -> str:
    return re.sub(r"[*_]", r"\\\g<0>", _SYNTAX.sub(lambda found: _LOOK_ALIKES[found[0]], text))
