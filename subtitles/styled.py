"""Text with the markup that applies to each character, whatever the file's format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import NamedTuple


class Mark(NamedTuple):
    """A piece of markup as the file spells it. One with no closing lasts to the cue's end."""

    opening: str
    closing: str = ""


Marks = tuple[Mark, ...]


@dataclass(frozen=True, slots=True)
class Styled:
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

    def outer_marks(self) -> Marks:
        """The markup that covers every word; punctuation is often left outside it."""
        stacks = [
            stack for char, stack in zip(self.text, self.marks, strict=True) if char.isalnum()
        ] or self.marks
        distinct = set(stacks)
        return tuple(mark for mark in stacks[0] if all(mark in stack for stack in distinct))

    def without(self, removed: Marks) -> "Styled":
        return self._remarked(lambda stack: tuple(mark for mark in stack if mark not in removed))

    def within(self, outer: Marks) -> "Styled":
        return self._remarked(lambda stack: outer + stack)

    def _remarked(self, change: Callable[[Marks], Marks]) -> "Styled":
        changed = {stack: change(stack) for stack in set(self.marks)}
        return Styled(self.text, tuple(map(changed.__getitem__, self.marks)))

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
        for text, stack in [*self.runs(), ("", ())]:
            kept = len(_shared_start(in_force, stack))
            pieces += [mark.closing for mark in reversed(in_force[kept:])]
            pieces += [mark.opening for mark in stack[kept:]]
            pieces.append(escape(text))
            in_force = stack
        return "".join(pieces)


def _shared_start(left: Marks, right: Marks) -> Marks:
    pairs = zip(left, right, strict=False)
    return tuple(mark for mark, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
