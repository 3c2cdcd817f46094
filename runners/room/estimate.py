"""What writing or assessing is likely to use, by the sizes of the simulator's replies."""

from collections.abc import Sequence
from math import ceil

from subtroupe.actors.gateway.connection import Price
from subtroupe.events.values import Usage
from subtroupe.projections.room.book import Book
from subtroupe.projections.room.pacing import EPISODES_A_CALL, anchors_for, depth_for, levels_for
from subtroupe.projections.spend import Spend
from subtroupe.runners.estimate import spend_on

_PREREQUISITES = 3
_REPAIRED_SHARE = 0.1


def estimate_writing(book: Book, price: Price) -> Spend:
    """For what the last take that was started still has to do."""
    started, story = book.started, book.story
    assert started
    craft, episodes = started.craft, started.episodes
    anchors = len(story.outline.anchors) if story else anchors_for(episodes, craft)
    kinds: list[tuple[float, float, float]] = [(0 if story else 1, 700, 450 + 70 * anchors)]
    if started.until:
        depth, legs = (
            depth_for(episodes, anchors, craft),
            anchors - len(story.legs if story else ()),
        )
        nodes = legs * sum(min(craft.kept, craft.candidates) ** level for level in range(depth))
        kinds += [(2 * nodes, 1500, 45 * craft.candidates), (2 * nodes * craft.mutation, 1400, 45)]
        kinds += [(legs * bool(depth), 2800, 200)]
    if started.until and not (craft.direct or (story and story.plans)):
        goals = sum(_PREREQUISITES**level for level in range(levels_for(episodes)))
        kinds += [(ceil(episodes / EPISODES_A_CALL), 1400, 600)]
        kinds += [(goals * craft.look_ahead, 900 + 60 * episodes, 130)]
    checked = sum(
        number in book.in_doubt for number in book.owed(started.until) if number not in book.notes
    )
    written, others = len(book.owed(started.until)) - checked, not craft.direct
    kinds += [(written, 2200, 7 * craft.seconds), (checked, 1200, 20)]
    kinds += [(2 * written * others, 2400, 300), (_REPAIRED_SHARE * written * others, 2500, 200)]
    return _total(kinds, price)


def estimate_appraisal(scripts: Sequence[str], windows: int, price: Price) -> Spend:
    tokens = sum(len(script.encode()) for script in scripts) / 4
    reading = (6 * windows, 1200 + tokens / windows, 400)
    return _total([(len(scripts), 800 + tokens / len(scripts), 150), reading], price)


def _total(kinds: Sequence[tuple[float, float, float]], price: Price) -> Spend:
    """Each kind of call has a count, and its tokens in and out."""
    read, written = (round(sum(kind[0] * kind[n] for kind in kinds)) for n in (1, 2))
    return spend_on(ceil(sum(kind[0] for kind in kinds)), Usage(read, written), price)
