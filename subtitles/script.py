"""A document seen as sentences, and put back together from their translations."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from subtroupe.subtitles.cutting import Slot, cut
from subtroupe.subtitles.document import Cue, Document
from subtroupe.subtitles.inline_tags import from_tagged, to_tagged
from subtroupe.subtitles.layout import lay_out, lettered_like, lines_for
from subtroupe.subtitles.merging import LEADING_ELLIPSIS, TRAILING_ELLIPSIS, group_turns
from subtroupe.subtitles.norms import Norms, norms_for
from subtroupe.subtitles.repeats import find_repeats, shown_until
from subtroupe.subtitles.retiming import latest_ends
from subtroupe.subtitles.second_language import foreign_line_test, foreign_styles
from subtroupe.subtitles.styled import Mark, Styled
from subtroupe.subtitles.turns import Turn, turns_of

_GLANCE_SECONDS = 0.7  # So short a line is taken in at once, however briefly it shows.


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
    speaker: str = ""  # As the file names them.
    sign: bool = False
    repeats: tuple[int, ...] = ()  # Further cues that show the same words.

    @property
    def all_cues(self) -> tuple[int, ...]:
        return self.cues + self.repeats


@dataclass(frozen=True, slots=True)
class _Origin:
    turns: Sequence[Turn]
    tags: Mapping[str, Mark]


class Script:
    def __init__(
        self, document: Document, source_language: str, norms: Norms, *, retime: bool = False
    ) -> None:
        self.document = document
        self.norms = norms
        self.latest_ends = latest_ends(document.cues, norms) if retime else {}
        self._spaced = norms_for(source_language).spaced
        foreign = foreign_styles(document.cues, source_language)
        cues = [cue for cue in document.cues if not cue.copied_as and cue.style not in foreign]
        is_foreign = foreign_line_test(cues, source_language)
        self._turns = {cue.number: turns_of(cue, self._spaced, is_foreign) for cue in cues}

        self.in_second_language = sum(cue.style in foreign for cue in document.cues) + sum(
            any(turn.is_foreign for turn in turns) for turns in self._turns.values()
        )

        by_time = sorted(filter(self._spoken, cues), key=lambda cue: cue.start_ms)
        self._repeats = find_repeats(by_time, self._words_of)
        repeated = {cue.number for repeats in self._repeats.values() for cue in repeats}
        turns = [turn for c in by_time if c.number not in repeated for turn in self._spoken(c)]
        # A sign neither joins a sentence nor interrupts one.
        groups: list[Sequence[Turn]] = [[turn] for turn in turns if turn.cue.is_sign]
        groups += group_turns([turn for turn in turns if not turn.cue.is_sign], source_language)
        groups.sort(key=lambda group: group[0].cue.start_ms)
        self._origins: dict[int, _Origin] = {}
        self.sentences = tuple(self._sentence(n, group) for n, group in enumerate(groups, 1))

    def fit(self, translations: Mapping[int, str], names: Iterable[str] = ()) -> dict[int, Styled]:
        """The new content of each cue that has a translation. Other turns keep their words."""
        norms = self.norms
        phrases = [name for name in names if " " in name or not norms.spaced]
        words: dict[int, Styled] = {}
        for sentence_id, translation in translations.items():
            origin = self._origins[sentence_id]
            pieces = cut(
                norms.punctuated(from_tagged(translation, origin.tags).strip()),
                [self._slot(turn) for turn in origin.turns],
                norms,
                [name for name in phrases if name in translation],
            )
            for turn, piece in zip(origin.turns, pieces, strict=True):
                for showing in (turn, *self._repeats_of(turn)):
                    words[id(showing)] = _dressed(piece, turn, showing)
        return {
            number: lay_out(turns, [words.get(id(turn)) for turn in turns], norms, phrases)
            for number, turns in self._turns.items()
            if any(id(turn) in words for turn in turns)
        }

    def read_back(self, contents: Mapping[int, Styled]) -> dict[int, str]:
        """The reverse of `fit`: the translation of each sentence whose cues are all given."""
        found = {}
        for number, origin in self._origins.items():
            if any(turn.cue.number not in contents for turn in origin.turns):
                continue
            parts = [self._said_in(contents[turn.cue.number], turn) for turn in origin.turns]
            if all(part.text for part in parts):
                found[number] = to_tagged(Styled.join(" " * self.norms.spaced, parts))[0]
        return found

    def _said_in(self, content: Styled, turn: Turn) -> Styled:
        ours = self._turns[turn.cue.number]
        cue = msgspec.structs.replace(turn.cue, content=content)
        theirs = [other.words for other in turns_of(cue, self.norms.spaced, lambda _: False)]
        if len(ours) == 1:
            return Styled.join(" " * self.norms.spaced, theirs)
        return theirs[ours.index(turn)] if len(theirs) == len(ours) else Styled.plain("")

    def _spoken(self, cue: Cue) -> list[Turn]:
        return [turn for turn in self._turns[cue.number] if turn.is_spoken]

    def _words_of(self, cue: Cue) -> tuple[tuple[str, str], ...]:
        return tuple((to_tagged(_shown(turn))[0], turn.speaker) for turn in self._spoken(cue))

    def _repeats_of(self, turn: Turn) -> list[Turn]:
        cues = self._repeats.get(turn.cue.number, ())
        return [self._spoken(cue)[self._spoken(turn.cue).index(turn)] for cue in cues]

    def _sentence(self, number: int, turns: Sequence[Turn]) -> Sentence:
        parts = [_shown(turn) for turn in turns]
        for seam in range(1, len(parts)):
            # Dots on both sides of a seam only say that the sentence runs on.
            if leading := LEADING_ELLIPSIS.match(parts[seam].text):
                parts[seam] = parts[seam][leading.end() :]
                if trailing := TRAILING_ELLIPSIS.search(parts[seam - 1].text):
                    parts[seam - 1] = parts[seam - 1][: trailing.start()]
        text, tags = to_tagged(Styled.join(" " if self._spaced else "", parts))
        self._origins[number] = _Origin(turns, tags)
        first, seconds = turns[0], sum(map(self._seconds, turns))
        readable = max(seconds, _GLANCE_SECONDS) * self.norms.chars_per_second
        return Sentence(
            id=number,
            text=text,
            cues=tuple(turn.cue.number for turn in turns),
            start_ms=first.cue.start_ms,
            end_ms=turns[-1].cue.end_ms,
            seconds=round(seconds, 1),
            max_chars=max(int(min(readable, sum(self._slot(turn).room for turn in turns))), 1),
            italic=first.cue.italic or any(mark.kind == "i" for mark in first.outer),
            new_speaker=first.dashed,
            speaker=first.speaker[:60],
            sign=first.cue.is_sign,
            repeats=tuple(other.cue.number for turn in turns for other in self._repeats_of(turn)),
        )

    def _seconds(self, turn: Turn) -> float:
        cue = turn.cue
        end_ms = shown_until(cue, self._repeats.get(cue.number, ()))
        shown_ms = max(end_ms, self.latest_ends.get(cue.number, 0), cue.start_ms) - cue.start_ms
        in_cue = sum(len(t.words.text) for t in self._turns[cue.number] if not t.is_foreign)
        return shown_ms / 1000 * len(turn.words.text) / in_cue

    def _slot(self, turn: Turn) -> Slot:
        norms, turns = self.norms, self._turns[turn.cue.number]
        dash = norms.width(norms.dash) * any(other.dashed for other in turns)
        room = norms.line_chars * lines_for(turn, turns, norms) - dash
        return Slot(len(turn.words.text), room, self._seconds(turn) * norms.chars_per_second - dash)


def _shown(turn: Turn) -> Styled:
    """Its words as a model is to see them."""
    return Styled.plain(turn.words.text) if turn.is_lettered else turn.words


def _dressed(piece: Styled, turn: Turn, showing: Turn) -> Styled:
    """A turn's translation in the markup of one of the cues that show it."""
    if showing.is_lettered:
        return lettered_like(showing.words, piece.text)
    if showing is turn:
        return piece
    theirs = to_tagged(showing.words)[1]
    same = {mark: theirs[name] for name, mark in to_tagged(_shown(turn))[1].items()}
    return piece.remarked(lambda stack: tuple(same.get(mark, mark) for mark in stack))
