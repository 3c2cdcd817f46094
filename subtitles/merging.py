"""Finds the turns that are parts of one sentence."""

import re
from collections.abc import Iterator, Sequence

from subtroupe.subtitles.breaks import ends_clause, ends_sentence
from subtroupe.subtitles.function_words import FunctionWords, function_words
from subtroupe.subtitles.turns import SPEAKER_LABEL, Turn

MAX_CUES = 4
MAX_GAP_MS = 1500
_MAX_OVERLAP_MS = 100  # More than this is two things on screen at once, not loose timing.

LEADING_ELLIPSIS = re.compile(r"^(?:\.{2,3}|…) ?")
TRAILING_ELLIPSIS = re.compile(r" ?(?:\.{2,3}|…)$")
_STANDS_ALONE = re.compile(r"[♪♫#]|^[\[(（].*[\])）]$")


def group_turns(turns: Sequence[Turn], language: str) -> Iterator[Sequence[Turn]]:
    """Groups turns, given in the order in which they are spoken, into sentences."""
    words = function_words(language)
    closed = sum(ends_sentence(_last_word(turn)) for turn in turns)
    is_punctuated = closed >= 0.6 * len(turns)
    start = 0
    for end in range(1, len(turns) + 1):
        runs_on = (
            end < len(turns)
            and _may_join(turns[end - 1], turns[end])
            and _reads_on(turns[end - 1], turns[end], words, is_punctuated)
        )
        if not runs_on:
            yield from _bounded(turns[start:end])
            start = end


def _may_join(left: Turn, right: Turn) -> bool:
    shares_its_cue = "\n" in right.cue.content.text
    return (
        left.cue is not right.cue
        and -_MAX_OVERLAP_MS <= right.cue.start_ms - left.cue.end_ms <= MAX_GAP_MS
        and _look(left) == _look(right)
        and not (right.dashed and not (shares_its_cue and _starts_in_lower_case(right)))
        and not SPEAKER_LABEL.match(right.words.text)
        and not any(_STANDS_ALONE.search(turn.words.text) for turn in (left, right))
    )


def _look(turn: Turn) -> tuple[str, ...]:
    openings = (mark.opening for mark in turn.outer if mark.opening and mark.kind != "timed")
    return turn.cue.style, turn.cue.speaker, *openings


def _reads_on(left: Turn, right: Turn, words: FunctionWords, is_punctuated: bool) -> bool:
    last, following = _last_word(left), right.words.text
    if TRAILING_ELLIPSIS.search(last):
        return bool(LEADING_ELLIPSIS.match(following)) or _starts_in_lower_case(right)
    if ends_sentence(last) or last.endswith(("-", "–", "—")):
        return False
    if ends_clause(last):
        return True
    if LEADING_ELLIPSIS.match(following):
        return False
    # A full stop that ends no sentence is a title's: "Mr."
    if _starts_in_lower_case(right) or words.includes(last) or last.endswith("."):
        return True
    # A sign in capitals has no full stop even in a file where every sentence has one.
    return is_punctuated and left.words.text.isupper() == following.isupper()


def _bounded(chain: Sequence[Turn]) -> Iterator[Sequence[Turn]]:
    """Cuts a run-on where a clause ends, or else as late as allowed without stranding a cue."""
    start = 0
    while len(chain) - start > MAX_CUES:
        end = max(
            range(start + 2, start + MAX_CUES + 1),
            key=lambda end: (ends_clause(_last_word(chain[end - 1])), len(chain) - end > 1, end),
        )
        yield chain[start:end]
        start = end
    yield chain[start:]


def _last_word(turn: Turn) -> str:
    word = turn.words.text.rpartition(" ")[2]
    # "So do I." and "It was 12." end a sentence, though they look like an initial or an ordinal.
    return "end." if re.fullmatch(r"(?:\w|\d+|(?:\w\.)+\w)\.", word) else word


def _starts_in_lower_case(turn: Turn) -> bool:
    return turn.words.text.lstrip(".…\"'“‘«¿¡ ")[:1].islower()
