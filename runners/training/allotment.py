"""How many rollouts each item of a batch gets, by how hard the model finds it."""

from collections.abc import Sequence
from math import exp

LEAST_ROLLOUTS, MOST_ROLLOUTS = 4, 8
_WHEN_WORSE, _WHEN_BETTER = 10, -5


def allot(difficulties: Sequence[float], budget: int) -> list[int]:
    """A difficulty is the reference's quality less that of the model's own translation.

    As the paper's formula has it, a negative one adds rollouts too, though its prose says fewer.
    What is left of the budget goes to the positive ones, in proportion, up to the most.
    """
    wanted = (
        LEAST_ROLLOUTS * exp(v * (_WHEN_WORSE if v > 0 else _WHEN_BETTER)) for v in difficulties
    )
    counts, spares = [min(round(n), MOST_ROLLOUTS) for n in wanted], [0] * len(difficulties)
    for _ in range(budget - sum(counts)):
        open_to = [n for n, v in enumerate(difficulties) if v > 0 and counts[n] < MOST_ROLLOUTS]
        if not open_to:
            break
        # Sainte-Laguë's method.
        chosen = max(open_to, key=lambda n: difficulties[n] / (spares[n] + 0.5))
        counts[chosen] += 1
        spares[chosen] += 1
    return counts
