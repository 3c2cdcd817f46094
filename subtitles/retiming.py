"""Keeps a cue up for longer, where it is too fast to read and nothing follows it at once."""

from bisect import bisect_right
from collections.abc import Sequence
from math import ceil

from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.norms import Norms

MOST_EXTENSION_MS = 1000  # Any longer and it hangs on after its speaker has stopped.
GAP_MS = 84  # Two frames, so that the eye notices the next cue.
_STEP_MS = 10  # ASS counts in hundredths.


def latest_ends(cues: Sequence[Cue], norms: Norms) -> dict[int, int]:
    """By number, for each cue that has room after it. A sign goes when its picture does."""
    spoken = [cue for cue in cues if not cue.is_sign and not cue.copied_as]
    starts = sorted({cue.start_ms for cue in spoken})
    ends = {}
    for cue in spoken:
        following = bisect_right(starts, cue.start_ms)
        latest = min(
            cue.end_ms + MOST_EXTENSION_MS,
            cue.start_ms + int(norms.longest_seconds * 1000),
            *(start - GAP_MS for start in starts[following : following + 1]),
        )
        if cue.end_span and latest - latest % _STEP_MS > cue.end_ms:
            ends[cue.number] = latest - latest % _STEP_MS
    return ends


def needed_end(cue: Cue, latest_ms: int, norms: Norms) -> int:
    seconds = max(norms.width(cue.content.text) / norms.chars_per_second, norms.shortest_seconds)
    needed = cue.start_ms + seconds * 1000
    return min(ceil(needed / _STEP_MS) * _STEP_MS, latest_ms) if needed > cue.end_ms else cue.end_ms
