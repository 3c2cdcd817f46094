"""A score as tallies for each window, from which come its value and any paired interval."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from subtroupe.subtitles.scoring.significance import bootstrap_interval

Tally = Sequence[float]

LEAST_WINDOWS = 5  # For an interval.
SEED = 1


def ratio(sums: Tally) -> float | None:
    return sums[0] / sums[1] if sums[1] else None


def percentage(sums: Tally) -> float | None:
    return 100 * sums[0] / sums[1] if sums[1] else None


class Measure(NamedTuple):
    name: str
    signature: str  # All that the figure depends on but the files.
    lower_is_better: bool
    tallies: Sequence[Tally | None]  # None for a window that could not be scored.
    value_of: Callable[[Tally], float | None]

    @property
    def value(self) -> float | None:
        known = [tally for tally in self.tallies if tally is not None]
        return self.value_of(np.sum(known, axis=0).tolist()) if known else None


class Gap(NamedTuple):
    difference: float  # The first less the second.
    interval: tuple[float, float] | None


def gap_between(first: Measure, second: Measure) -> Gap | None:
    """Over the windows that both have, which are resampled in pairs."""
    pairs = [pair for pair in zip(first.tallies, second.tallies, strict=True) if None not in pair]
    ours, theirs = (np.array([pair[side] for pair in pairs]) for side in (0, 1))

    def difference(windows: Iterable[int]) -> float | None:
        drawn = list(windows)
        one, other = (first.value_of(side[drawn].sum(axis=0).tolist()) for side in (ours, theirs))
        return None if one is None or other is None else one - other

    if not pairs or (whole := difference(range(len(pairs)))) is None:
        return None
    is_enough = len(pairs) >= LEAST_WINDOWS
    return Gap(whole, bootstrap_interval(len(pairs), difference, SEED) if is_enough else None)
