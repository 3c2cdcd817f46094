"""How many anchors and events a series has, and which episode gets which."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from subtroupe.events.story import STAGES, Branch, Craft, Leg, Outline

MOST_ANCHORS = 40
EPISODES_A_CALL = 5  # That are outlined together.
_EVENTS_AN_EPISODE = 2  # At most, where a series is short.


class Step(NamedTuple):
    event: str
    anchor: int  # That it is, or leads to.
    branch: Branch | None


def anchors_for(episodes: int, craft: Craft) -> int:
    """Enough for an event in each episode."""
    return min(max(len(STAGES), ceil(episodes / (craft.depth + 1))), MOST_ANCHORS)


def depth_for(episodes: int, anchors: int, craft: Craft) -> int:
    if craft.direct or not craft.search:
        return 0
    return min(craft.depth, ceil(_EVENTS_AN_EPISODE * episodes / anchors) - 1)


def levels_for(episodes: int) -> int:
    """Of the dependency tree, below the ending: about a goal for each episode."""
    return 1 + (episodes > 6) + (episodes > 30)


def steps_of(outline: Outline, legs: Sequence[Leg]) -> list[Step]:
    """Up to the last anchor that has its leg."""
    steps = []
    for number, (anchor, leg) in enumerate(zip(outline.anchors, legs, strict=False)):
        steps += [Step(branch.event, number, branch) for branch in leg.chosen]
        steps.append(Step(anchor.event, number, None))
    return steps


def dealt(steps: Sequence[Step], episodes: int) -> dict[int, Sequence[Step]]:
    """Evenly, and the last to the last. With too few, some episodes have none."""
    ends = [len(steps) * number // episodes for number in range(episodes + 1)]
    return {number: steps[ends[number - 1] : ends[number]] for number in range(1, episodes + 1)}
