"""A document seen as sentences, and put back together from their translations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from subtroupe.subtitles.cutting import break_lines, cut
from subtroupe.subtitles.document import Document
from subtroupe.subtitles.inline_tags import from_tagged, to_tagged
from subtroupe.subtitles.merging import LEADING_ELLIPSIS, TRAILING_ELLIPSIS, group_turns
from subtroupe.subtitles.norms import Norms, norms_for
from subtroupe.subtitles.styled import Mark, Styled
from subtroupe.subtitles.turns import Turn, turns_of

_LEAST_BUDGET_CHARS = 12  # A shorter line is taken in at a glance, however briefly it shows.


class Sentence(msgspec.Struct, frozen=True, omit_defaults=True):
    """The unit of translation: one speaker's words in up to four cues."""

    id: int
    text: str  # With inline tags.
    cues: tuple[int, ...]
    start_ms: int
    end_ms: int
    seconds: float  # Its share of the time for which its cues show.
    max_chars: int  # What can be read in that time and fits those cues.
    italic: bool = False
    new_speaker: bool = False  # A dash says so.


@dataclass(frozen=True, slots=True)
class _Origin:
    turns: Sequence[Turn]
    tags: Mapping[str, Mark]


class Script:
    def __init__(self, document: Document, source_language: str, norms: Norms) -> None:
        self.document = document
        self._norms = norms
        self._source_norms = norms_for(source_language)
        self._turns = {
            cue.number: turns_of(cue, self._source_norms.spaced) for cue in document.cues
        }
        by_time = sorted(document.cues, key=lambda cue: cue.start_ms)
        spoken = [turn for cue in by_time for turn in self._turns[cue.number] if turn.is_spoken]
        self._origins: dict[int, _Origin] = {}
        self.sentences = tuple(
            self._sentence(number, turns)
            for number, turns in enumerate(group_turns(spoken, source_language), 1)
        )

    def fit(self, translations: Mapping[int, str], names: Iterable[str] = ()) -> dict[int, Styled]:
        """The new content of each cue that has a translation. Other turns keep their words."""
        phrases = [name for name in names if " " in name or not self._norms.spaced]
        words: dict[int, Styled] = {}
        for sentence_id, translation in translations.items():
            origin = self._origins[sentence_id]
            pieces = cut(
                from_tagged(translation, origin.tags).strip(),
                [len(turn.words.text) for turn in origin.turns],
                [self._room(turn) for turn in origin.turns],
                self._norms,
                [name for name in phrases if name in translation],
            )
            words.update(zip(map(id, origin.turns), pieces, strict=True))
        return {
            number: self._laid_out(turns, [words.get(id(t), t.words) for t in turns], phrases)
            for number, turns in self._turns.items()
            if any(id(turn) in words for turn in turns)
        }

    def _sentence(self, number: int, turns: Sequence[Turn]) -> Sentence:
        parts = [turn.words for turn in turns]
        for seam in range(1, len(parts)):
            # Dots on both sides of a seam only say that the sentence runs on.
            if leading := LEADING_ELLIPSIS.match(parts[seam].text):
                parts[seam] = parts[seam][leading.end() :]
                if trailing := TRAILING_ELLIPSIS.search(parts[seam - 1].text):
                    parts[seam - 1] = parts[seam - 1][: trailing.start()]
        text, tags = to_tagged(Styled.join(" " if self._source_norms.spaced else "", parts))
        self._origins[number] = _Origin(turns, tags)
        seconds = sum(map(self._seconds, turns))
        readable = max(seconds * self._norms.chars_per_second, _LEAST_BUDGET_CHARS)
        return Sentence(
            id=number,
            text=text,
            cues=tuple(turn.cue.number for turn in turns),
            start_ms=turns[0].cue.start_ms,
            end_ms=turns[-1].cue.end_ms,
            seconds=round(seconds, 1),
            max_chars=int(min(readable, sum(map(self._room, turns)))),
            italic=any(mark.opening.lower() == "<i>" for mark in turns[0].outer),
            new_speaker=turns[0].dashed,
        )

    def _seconds(self, turn: Turn) -> float:
        in_cue = sum(len(other.words.text) for other in self._turns[turn.cue.number])
        return max(turn.cue.end_ms - turn.cue.start_ms, 0) / 1000 * len(turn.words.text) / in_cue

    def _room(self, turn: Turn) -> float:
        if len(self._turns[turn.cue.number]) > 1:
            return self._norms.line_chars - self._norms.width(self._norms.dash)
        return self._norms.line_chars * self._norms.lines

    def _laid_out(self, turns: list[Turn], words: list[Styled], names: list[str]) -> Styled:
        has_dashes = any(turn.dashed for turn in turns)
        lines = []
        for place, (turn, said) in enumerate(zip(turns, words, strict=True)):
            if has_dashes and (place or self._norms.dash_on_first_line or len(turns) == 1):
                said = Styled.join("", [Styled.plain(self._norms.dash), said])
            own_lines = [said] if len(turns) > 1 else break_lines(said, self._norms, names)
            lines += [line.within(turn.outer) for line in own_lines]
        return Styled.join("\n", lines)
