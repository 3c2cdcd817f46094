"""Finds the cues that show the same words again: further layers, or the frames of a moving sign."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby

from subtroupe.subtitles.document import Cue

SEAM_MS = 50  # About a frame.
_LEAST_RUN = 3  # Two people may well say the same thing, one after the other.


def find_repeats(
    by_time: Sequence[Cue], words_of: Callable[[Cue], Hashable]
) -> dict[int, list[Cue]]:
    """The repeats of each cue that has any, by its number."""
    words = {cue.number: (words_of(cue), cue.speaker) for cue in by_time}
    runs = (list(run) for _, run in groupby(by_time, lambda cue: words[cue.number]))
    in_long_run = {cue.number for run in runs if len(run) >= _LEAST_RUN for cue in run[1:]}
    repeats = defaultdict(list)
    latest: dict[Hashable, tuple[Cue, int]] = {}  # The first cue, and the last end so far.
    for cue in by_time:
        first, end_ms = latest.get(words[cue.number], (cue, 0))
        goes_on = cue.start_ms <= end_ms + SEAM_MS or cue.number in in_long_run
        if first is not cue and (goes_on or (cue.is_sign and first.is_sign)):
            repeats[first.number].append(cue)
        else:
            first, end_ms = cue, 0
        latest[words[cue.number]] = first, max(end_ms, cue.end_ms)
    return dict(repeats)


def shown_until(first: Cue, repeats: Sequence[Cue]) -> int:
    """When its words leave the screen."""
    end_ms = first.end_ms
    for cue in repeats:
        if cue.start_ms <= end_ms + SEAM_MS:
            end_ms = max(end_ms, cue.end_ms)
    return end_ms
