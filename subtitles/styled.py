"""Text with the markup that applies to each character, whatever the file's format."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, takewhile
from typing import Literal, NamedTuple

import msgspec

from subtroupe.errors import BadInput

MAX_NESTING = 500

# "timed" markup holds a time, so it must stay in its cue and in its order.
Kind = Literal["", "i", "b", "u", "timed"]
LOOKS: dict[str, Kind] = {"i": "i", "b": "b", "u": "u"}


class Mark(NamedTuple):
    """A piece of markup as the file spells it. One with no closing lasts to the cue's end."""

    opening: str
    closing: str = ""
    kind: Kind = ""
    voice: str = ""  # The speaker that it names.
    open_ended: bool = False  # The file leaves it open, so it is closed only if other text follows.


Marks = tuple[Mark, ...]


class Styled(msgspec.Struct, frozen=True, gc=False):
    """`marks[i]` is the markup in force at `text[i]`, outermost first."""

    text: str
    marks: tuple[Marks, ...]

    @classmethod
    def plain(cls, text: str, marks: Marks = ()) -> "Styled":
        return cls(text, (marks,) * len(text))

    @classmethod
    def of_runs(cls, runs: Iterable[tuple[str, Marks]]) -> "Styled":
        texts: list[str] = []
        marks: list[Marks] = []
        for text, in_force in runs:
            texts.append(text)
            marks += [in_force] * len(text)
        return cls("".join(texts), tuple(marks))

    @classmethod
    def join(cls, separator: str, parts: Iterable["Styled"]) -> "Styled":
        """A separator takes the markup that both of its neighbours have."""
        texts: list[str] = []
        marks: list[Marks] = []
        for part in parts:
            if not part.text:
                continue
            if marks:
                marks += [_shared_start(marks[-1], part.marks[0])] * len(separator)
            texts.append(part.text)
            marks += part.marks
        return cls(separator.join(texts), tuple(marks))

    def __getitem__(self, span: slice) -> "Styled":
        return Styled(self.text[span], self.marks[span])

    def strip(self) -> "Styled":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def split(self, separator: str) -> list["Styled"]:
        parts, start = [], 0
        for text in self.text.split(separator):
            parts.append(self[start : start + len(text)])
            start += len(text) + len(separator)
        return parts

    @property
    def is_uniform(self) -> bool:
        return not self.marks or self.marks.count(self.marks[0]) == len(self.marks)

    def outer_marks(self) -> Marks:
        """The markup that covers every word; punctuation is often left outside it."""
        if self.is_uniform:
            return self.marks[0] if self.marks else ()
        stacks = [
            stack for char, stack in zip(self.text, self.marks, strict=True) if char.isalnum()
        ] or self.marks
        distinct = set(stacks)
        return tuple(mark for mark in stacks[0] if all(mark in stack for stack in distinct))

    def without(self, removed: Marks) -> "Styled":
        return self.remarked(lambda stack: tuple(mark for mark in stack if mark not in removed))

    def without_kind(self, kind: Kind) -> "Styled":
        return self.remarked(lambda stack: tuple(mark for mark in stack if mark.kind != kind))

    def within(self, outer: Marks) -> "Styled":
        return self.remarked(lambda stack: outer + stack) if outer else self

    def remarked(self, change: Callable[[Marks], Marks]) -> "Styled":
        return Styled.of_runs((text, change(stack)) for text, stack in self.runs())

    def sub(self, pattern: re.Pattern[str], replace: Callable[[str], str]) -> "Styled":
        """A replacement takes the markup of the first character that it replaces."""
        parts, position = [], 0
        for found in pattern.finditer(self.text):
            new = Styled.plain(replace(found[0]), self.marks[found.start()])
            parts += [self[position : found.start()], new]
            position = found.end()
        return Styled.join("", [*parts, self[position:]]) if parts else self

    def runs(self) -> Iterator[tuple[str, Marks]]:
        start = 0
        for stack, run in groupby(self.marks):
            end = start + len(list(run))
            yield self.text[start:end], stack
            start = end

    def render(self, escape: Callable[[str], str] = str) -> str:
        """Spells the text with well-nested markup."""
        pieces: list[str] = []
        in_force: Marks = ()
        for text, stack in self.runs():
            kept = len(_shared_start(in_force, stack))
            pieces += [mark.closing for mark in reversed(in_force[kept:])]
            pieces += [mark.opening for mark in stack[kept:]]
            pieces.append(escape(text))
            in_force = stack
        pieces += [mark.closing for mark in reversed(in_force) if not mark.open_ended]
        return "".join(pieces)


class Builder:
    """Gathers text from left to right. How a mark closes is known only once it has."""

    def __init__(self) -> None:
        self._marks: list[Mark] = []
        self._open: list[int] = []
        self._runs: list[tuple[str, tuple[int, ...]]] = []

    @property
    def in_force(self) -> list[Mark]:
        return [self._marks[place] for place in self._open]

    def add(self, text: str) -> None:
        if text:
            self._runs.append((text, tuple(self._open)))

    def open(self, mark: Mark) -> None:
        if len(self._open) >= MAX_NESTING:
            raise BadInput(f"its markup is nested over {MAX_NESTING} deep")
        self._open.append(len(self._marks))
        self._marks.append(mark)

    def close(self, depth: int = -1, closing: str | None = None) -> None:
        place = self._open.pop(depth)
        if closing is not None:
            self._marks[place] = self._marks[place]._replace(closing=closing, open_ended=False)

    def build(self) -> Styled:
        mark_at = self._marks.__getitem__
        return Styled.of_runs((text, tuple(map(mark_at, places))) for text, places in self._runs)


def _shared_start(left: Marks, right: Marks) -> Marks:
    if left == right or not left:
        return left
    pairs = zip(left, right, strict=False)
    return tuple(mark for mark, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
