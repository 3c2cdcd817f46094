"""A user's own words for a cue, kept so that they find it again in a re-timed or re-cut source."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from subtroupe.subtitles.conversion import only_emphasis
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.inline_tags import to_tagged
from subtroupe.subtitles.styled import Marks

TYPED, EDITED, PICKED = "typed", "edited", "picked"
KEPT = "kept"  # Its words are unchanged, as when it shares a sentence with a corrected cue.
_EMBEDDING = re.compile("[\u202a-\u202e]")
_NEAR_MS = 60_000
_TELLING_WORDS = 4


class Correction(msgspec.Struct, frozen=True, omit_defaults=True):
    source: str
    place: tuple[int, int]  # Which of the cues with these words it is, and of how many.
    start_ms: int
    text: str  # With line feeds, and with <i>, <b> and <u>.
    origin: str  # One of the four above.
    neighbours: tuple[str, str] = ("", "")  # The letters of the cues before and after it.
    # As it was saved in an editor, for a file in the same format.
    format: str = ""
    runs: tuple[tuple[str, Marks], ...] = ()


def undirected(text: str) -> str:
    return _EMBEDDING.sub("", text)


def words_of(cue: Cue) -> str:
    return " ".join(undirected(cue.content.text).split())


def shown_lines(cue: Cue) -> list[str]:
    return undirected(cue.content.text).strip().split("\n")


def text_of(cue: Cue) -> str:
    """As a correction spells it."""
    return undirected(to_tagged(only_emphasis(cue, "srt"))[0])


class Anchors:
    """Makes corrections that will find these cues again."""

    def __init__(self, cues: Sequence[Cue]) -> None:
        self._cues = cues
        self._by_words = defaultdict(list)
        for cue in cues:
            self._by_words[words_of(cue)].append(cue.number)

    def at(self, number: int, text: str, origin: str) -> Correction:
        cue = self._cues[number - 1]
        same = self._by_words[words_of(cue)]
        place, neighbours = (same.index(number), len(same)), neighbours_of(cue, self._cues)
        return Correction(words_of(cue), place, cue.start_ms, text, origin, neighbours)


def letters_of(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


def neighbours_of(cue: Cue, cues: Sequence[Cue]) -> tuple[str, str]:
    before, after = cues[max(cue.number - 2, 0) : cue.number - 1], cues[cue.number : cue.number + 1]
    return letters_of("".join(map(words_of, before))), letters_of("".join(map(words_of, after)))


def place_corrections(
    corrections: Sequence[Correction], cues: Sequence[Cue]
) -> dict[int, Correction]:
    """By the cue's number. Of two for one cue the later wins, unless it is clearly another's."""
    placed: dict[int, tuple[int, Correction]] = {}
    for correction, cue, in_common in _found(corrections, cues):
        if cue and (in_common or not placed.get(cue.number, (0,))[0]):
            placed[cue.number] = in_common, correction
    return {number: correction for number, (_, correction) in placed.items()}


def cues_of_corrections(
    corrections: Sequence[Correction], cues: Sequence[Cue]
) -> dict[Correction, int]:
    """Of all that find one, including those that a later one has replaced."""
    return {correction: cue.number for correction, cue, _ in _found(corrections, cues) if cue}


def lapsed(corrections: Sequence[Correction], cues: Sequence[Cue]) -> list[Correction]:
    """Those whose cue is gone."""
    gone = (c for c, cue, _ in _found(corrections, cues) if cue is None and c.origin != KEPT)
    return list({(c.source, c.place): c for c in gone}.values())


def _found(
    corrections: Sequence[Correction], cues: Sequence[Cue]
) -> Iterator[tuple[Correction, Cue | None, int]]:
    """Each with its cue, and with how many of its neighbours that still has."""
    by_letters = defaultdict(list)
    for cue in cues if corrections else ():
        by_letters[letters_of(words_of(cue))].append(cue)
    for correction in corrections:
        yield correction, *_likeliest(correction, by_letters[letters_of(correction.source)], cues)


def _likeliest(
    correction: Correction, alike: Sequence[Cue], cues: Sequence[Cue]
) -> tuple[Cue | None, int]:
    same = [cue for cue in alike if words_of(cue) == correction.source]
    place, count = correction.place
    in_place = same[place] if len(same) == count else None
    if in_place and neighbours_of(in_place, cues) == correction.neighbours:
        return in_place, 2

    def in_common(cue: Cue) -> int:
        return sum(map(str.__eq__, neighbours_of(cue, cues), correction.neighbours))

    def distance(cue: Cue) -> int:
        return abs(cue.start_ms - correction.start_ms)

    # Where only its punctuation has changed, it must still stand where it stood.
    rivals = same or [cue for cue in alike if in_common(cue)]
    best = max(rivals, key=lambda c: (in_common(c), c is in_place, -distance(c)), default=None)
    if best is None:
        return None, 0
    # Some other "Yes." far away is not the one that was meant.
    is_telling = len(correction.source.split()) >= _TELLING_WORDS
    is_it = in_common(best) or in_place or is_telling or distance(best) < _NEAR_MS
    return best if is_it else None, in_common(best)
