"""The plotter: proposes what could happen next, and mutates an event to another mechanism."""

from msgspec import Struct

from subtroupe.actors.room.consulting import Fields, Member, Unusable, clean, setting_of
from subtroupe.events.room import Branched
from subtroupe.events.room_orders import Fork, ProposeEvents
from subtroupe.events.stored import Decision
from subtroupe.projections.room.tropes import worn

PLOTTER = "plotter"


class Events(Struct):
    events: tuple[str, ...]


class Plotter(Member):
    async def handle(self, order: ProposeEvents) -> Decision:
        fork, best = order.fork, order.to_mutate
        count = 1 if best else fork.craft.candidates

        def read(told: Events) -> Branched:
            events = [e for e in map(clean, told.events) if e and not (best and e == best.event)]
            if not events:
                raise Unusable("it has no new event")
            return Branched(order.work, tuple(dict.fromkeys(events))[:count])

        fields = situation_at(fork) | {"worn": worn([*fork.bank, *(b.trope for b in fork.way)])}
        fields |= {"mutate": {"event": best.event, "trope": best.trope}} if best else {}
        return await self._consult(
            order, "events", fields | {"count": count}, Events, read, 300 * count
        )


def situation_at(fork: Fork) -> Fields:
    anchors = [anchor.event for anchor in fork.outline.anchors]
    return setting_of(fork.outline) | {
        "earlier_anchors": anchors[: max(fork.anchor - 1, 0)],
        "so_far": [*fork.so_far, *(branch.event for branch in fork.way)],
        "anchor": anchors[fork.anchor],
        "later_anchors": anchors[fork.anchor + 1 : fork.anchor + 3],
        "steps_left": fork.steps_left,
    }
