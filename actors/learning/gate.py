"""Whether a proposal has proved itself, from paired marks on lines that it was not made for."""

from collections.abc import Sequence
from math import comb

from subtroupe.events.lessons import Comparison
from subtroupe.subtitles.scoring.significance import chance_of_gain

LEVEL = 0.05
MOST_LOST = 0.1  # The share of lines that a tie may lose.
MOST_COST_RATIO = 0.97


def compare(gains: Sequence[float], cost_ratio: float, seed: int) -> Comparison:
    """Each gain is the proposal's mark for a line, less the current policy's."""
    lost = sum(gain < 0 for gain in gains)
    return Comparison(
        lines=len(gains),
        won=sum(gain > 0 for gain in gains),
        lost=lost,
        gain=round(sum(gains) / (len(gains) or 1), 2),
        p_value=round(chance_of_gain(gains, seed), 4),
        most_lost=_upper_bound(lost, len(gains)),
        cost_ratio=round(cost_ratio, 3),
    )


def ruling(comparison: Comparison) -> tuple[bool, str]:
    """A tie has to be shown too: marks that are merely noisy lose too many lines for one."""
    c = comparison
    if not c.lines:
        return False, "it affects none of the gate's lines, so it could not be tested"
    tally = f"won {c.won} and lost {c.lost} of {c.lines} lines"
    if c.p_value < LEVEL:
        return True, f"it {tally}, gaining {c.gain:.2f} a line (p = {c.p_value:.2g})"
    if c.most_lost <= MOST_LOST and c.cost_ratio <= MOST_COST_RATIO:
        return True, f"it {tally}, which is a tie, at {c.cost_ratio:.0%} of the cost"
    return False, f"it {tally}, which shows no gain ({c.gain:+.2f} a line, p = {c.p_value:.2f})"


def _upper_bound(hits: int, tries: int) -> float:
    """Clopper and Pearson's, to the next whole percent."""
    for percent in range(1, 100):
        p = percent / 100
        if sum(comb(tries, k) * p**k * (1 - p) ** (tries - k) for k in range(hits + 1)) < LEVEL:
            return p
    return 1.0
