"""What someone has changed in a file that we wrote."""

from collections.abc import Container
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from subtroupe.subtitles.conversion import only_emphasis
from subtroupe.subtitles.corrections import text_of
from subtroupe.subtitles.document import Cue, Document


@dataclass(frozen=True)
class Edits:
    ours: Document
    theirs: Document

    @cached_property
    def originals(self) -> dict[int, Cue]:
        """By the number of their cue. One that was added, split or merged has none."""
        old, new = self.ours.cues, self.theirs.cues
        if [_times(cue) for cue in old] == [_times(cue) for cue in new]:
            return {cue.number: cue for cue in old}
        return self._paired_by_text()

    @cached_property
    def reworded(self) -> dict[int, Cue]:
        """Their cues, by the number of ours."""
        if self.theirs is self.ours:
            return {}
        pairs = ((self.originals.get(cue.number), cue) for cue in self.theirs.cues)
        return {
            old.number: new for old, new in pairs if old and self._differ(old, new) and text_of(new)
        }

    @cached_property
    def are_only_words(self) -> bool:
        """So that writing our own file with the new words would lose nothing."""
        if self.theirs.format != self.ours.format:
            return False
        if self.theirs is self.ours:
            return True
        restored = {cue.number: self.ours.cues[n - 1].content for n, cue in self.reworded.items()}
        return _pieces(self.theirs.with_contents(restored)) == _pieces(self.ours.text)

    @property
    def unpaired(self) -> list[int]:
        return [cue.number for cue in self.theirs.cues if cue.number not in self.originals]

    def with_words_of(self, newer: Document, typed: Container[int] = ()) -> str:
        """Their file, with what a newer one of ours has changed in the cues that they left alone.

        `typed` are cues of theirs that take the new words whatever they have done to them.
        """
        contents, spelling = {}, self.theirs.format
        for number, old in self.originals.items() if len(newer.cues) == len(self.ours.cues) else ():
            new, theirs = newer.cues[old.number - 1], self.theirs.cues[number - 1]
            if number in typed or (text_of(new) != text_of(old) and not self._differ(old, theirs)):
                contents[number] = (
                    new.content if newer.format == spelling else only_emphasis(new, spelling)
                )
        return self.theirs.with_contents(contents)

    def _differ(self, ours: Cue, theirs: Cue) -> bool:
        """In their words or in their markup, such as a colour or a place on screen."""
        is_comparable = self.ours.format == self.theirs.format
        return text_of(ours) != text_of(theirs) or (
            is_comparable and _marks(ours) != _marks(theirs)
        )

    def _paired_by_text(self) -> dict[int, Cue]:
        """Unchanged cues are the anchors. Between two, a cue is known by its times or its place."""
        old, new = self.ours.cues, self.theirs.cues
        matcher = SequenceMatcher(
            None, [text_of(c) for c in old], [text_of(c) for c in new], autojunk=False
        )
        found, shift_ms = {}, 0
        for kind, start, end, their_start, their_end in matcher.get_opcodes():
            were, are = old[start:end], new[their_start:their_end]
            by_times = {_times(cue): cue for cue in were}
            for place, cue in enumerate(are):
                same_place = were[place] if len(were) == len(are) else None
                if kind == "equal":
                    found[cue.number], shift_ms = were[place], cue.start_ms - were[place].start_ms
                elif original := by_times.get(_times(cue, shift_ms)):
                    found[cue.number] = original
                elif same_place and _is_near(cue, same_place, shift_ms):
                    found[cue.number] = same_place
        return found


def _marks(cue: Cue) -> set[str]:
    return {mark.opening for _, stack in cue.content.runs() for mark in stack}


def _times(cue: Cue, shift_ms: int = 0) -> tuple[int, int]:
    return cue.start_ms - shift_ms, cue.end_ms - shift_ms


def _is_near(cue: Cue, original: Cue, shift_ms: int) -> bool:
    """In a file that was shifted as a whole, the first cues have only their length to go by."""
    start, end = _times(cue, shift_ms)
    overlaps = min(end, original.end_ms) > max(start, original.start_ms)
    return overlaps or end - start == original.end_ms - original.start_ms


def _pieces(text: str) -> list[str]:
    return text.lstrip("\ufeff").split()
