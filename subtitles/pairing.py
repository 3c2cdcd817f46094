"""Joins a person's translation to its source by their timings."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.script import Script
from subtroupe.subtitles.styled import Styled

_SAME_START_MS = 400
_LEAST_SHARE_IN_STEP = 0.45


def paired_sentences(script: Script, translation: Sequence[Cue]) -> dict[int, str]:
    """By sentence. A cue that straddles two of the source's is left out, and so are they."""
    cues = sorted(
        (cue for cue in script.document.cues if cue.content.text), key=lambda c: c.start_ms
    )
    starts = [cue.start_ms for cue in cues]
    shares: defaultdict[int, list[Styled]] = defaultdict(list)
    unsure, in_step = set(), 0
    for theirs in sorted(translation, key=lambda cue: cue.start_ms):
        first = bisect_left(starts, theirs.start_ms - _SAME_START_MS)
        in_step += first < len(starts) and starts[first] <= theirs.start_ms + _SAME_START_MS
        near = cues[max(first - 2, 0) : min(bisect_right(starts, theirs.end_ms), first + 8)]
        same = [c for c in near if (c.start_ms, c.end_ms) == (theirs.start_ms, theirs.end_ms)]
        met = [cue for cue in same or near if _overlap(cue, theirs) > 0.4]
        if len(met) == 1:
            shares[met[0].number].append(theirs.content)
        else:
            unsure |= {cue.number for cue in met}
    if in_step < _LEAST_SHARE_IN_STEP * len(translation):
        raise BadInput("its timings are not those of its source; sync the two first")
    return script.read_back(
        {n: Styled.join("\n", parts) for n, parts in shares.items() if n not in unsure}
    )


def _overlap(one: Cue, other: Cue) -> float:
    """As a share of the shorter."""
    shared = min(one.end_ms, other.end_ms) - max(one.start_ms, other.start_ms)
    return shared / max(min(cue.end_ms - cue.start_ms for cue in (one, other)), 1)
