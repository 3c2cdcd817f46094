"""Seeded paired statistics. They draw with `random()`, whose sequence Python promises to keep."""

from collections.abc import Callable, Sequence
from random import Random

FLIPS = 4000
RESAMPLES = 1000


def chance_of_gain(gains: Sequence[float], seed: int) -> float:
    """How often a total this high would come of swapping each pair at random."""
    draw = Random(seed).random
    hundredths = [whole for gain in gains if (whole := round(100 * gain))]
    # A swap leaves the total as high if and only if the swapped pairs add up to nothing or less.
    as_high = sum(sum(gain for gain in hundredths if draw() < 0.5) <= 0 for _ in range(FLIPS))
    return (as_high + 1) / (FLIPS + 1)


def bootstrap_interval(
    units: int, statistic: Callable[[list[int]], float | None], seed: int
) -> tuple[float, float] | None:
    """The middle 95% of a statistic of the units, drawn with replacement."""
    draw = Random(seed).random
    samples = ([int(draw() * units) for _ in range(units)] for _ in range(RESAMPLES))
    values = sorted(value for sample in samples if (value := statistic(sample)) is not None)
    cut = len(values) // 40
    return (values[cut], values[-1 - cut]) if values else None
