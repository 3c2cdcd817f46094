"""A user's own words for a cue, kept so that they find it again in a re-timed or re-cut source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from subtroupe.subtitles.conversion import only_emphasis
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.inline_tags import to_tagged
from subtroupe.subtitles.styled import Marks

TYPED, EDITED, KEPT = "typed", "edited", "kept"  # The last shares a sentence with a corrected cue.
_EMBEDDING = re.compile("[\u202a-\u202e]")
_NEAR_MS = 60_000
_TELLING_WORDS = 4


class Correction(msgspec.Struct, frozen=True, omit_defaults=True):
    source: str
    place: tuple[int, int]  # Which of the cues with these words it is, and of how many.
    start_ms: int
    text: str  # With line feeds, and with <i>, <b> and <u>.
    origin: str  # One of the three above.
    # As it was saved in an editor, for a file in the same format.
    format: str = ""
    runs: tuple[tuple[str, Marks], ...] = ()


def words_of(cue: Cue) -> str:
    return " ".join(_EMBEDDING.sub("", cue.content.text).split())


def text_of(cue: Cue) -> str:
    """As a correction spells it."""
    return _EMBEDDING.sub("", to_tagged(only_emphasis(cue, "srt"))[0])


def cues_by_words(cues: Iterable[Cue]) -> defaultdict[str, list[Cue]]:
    found = defaultdict(list)
    for cue in cues:
        found[words_of(cue)].append(cue)
    return found


def place_corrections(
    corrections: Sequence[Correction], cues: Sequence[Cue]
) -> dict[int, Correction]:
    """By the cue's number. Of two for one cue, the later wins."""
    by_words, placed = cues_by_words(cues if corrections else ()), {}
    for correction in corrections:
        same, (place, count) = by_words[correction.source], correction.place
        if len(same) == count:
            placed[same[place].number] = correction
        elif same:
            distances = {cue.number: abs(cue.start_ms - correction.start_ms) for cue in same}
            nearest = min(distances, key=distances.__getitem__)
            # Some other "Yes." far away is not the one that was meant.
            if distances[nearest] < _NEAR_MS or len(correction.source.split()) >= _TELLING_WORDS:
                placed[nearest] = correction
    return placed
