"""The critic: names each event's trope, and marks events and chains. Novelty is left to code."""

from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct

from subtroupe.actors.room.consulting import Member, Unusable, as_mark
from subtroupe.actors.room.plotter import situation_at
from subtroupe.events.room import BranchesMarked, ChainsMarked
from subtroupe.events.room_orders import MarkChains, MarkEvents
from subtroupe.events.stored import Decision
from subtroupe.events.story import Branch, Chain, Trope
from subtroupe.projections.room.tropes import novelty

CRITIC = "critic"


class EventMark(Struct):
    id: int
    trope: Trope
    logic: float
    drive: float
    appeal: float


class EventMarks(Struct):
    marks: tuple[EventMark, ...]


class ChainMark(Struct):
    id: int
    coherence: float
    feasibility: float


class ChainMarks(Struct):
    marks: tuple[ChainMark, ...]


class Critic(Member):
    async def handle(self, order: MarkEvents | MarkChains) -> Decision:
        fields = situation_at(order.fork)
        if isinstance(order, MarkEvents):
            fields["candidates"] = [{"id": n, "event": text} for n, text in order.events.items()]
            tokens = 150 * len(order.events)
            return await self._consult(
                order, "marks", fields, EventMarks, lambda told: _branches(told, order), tokens
            )
        ways = [order.leg.way_to(end) for end in order.ends]
        labels = {b: f"E{n}" for n, b in enumerate(dict.fromkeys(b for w in ways for b in w), 1)}
        fields["events"] = [{"label": label, "event": b.event} for b, label in labels.items()]
        fields["chains"] = [
            {"id": n, "events": [labels[b] for b in way]} for n, way in enumerate(ways, 1)
        ]
        return await self._consult(
            order, "chains", fields, ChainMarks, lambda told: _chains(told, order), 60 * len(ways)
        )


def _branches(told: EventMarks, order: MarkEvents) -> BranchesMarked:
    fork, marks, branches = order.fork, {mark.id: mark for mark in told.marks}, []
    bank, path = [*fork.bank, *(b.trope for b in fork.way)], fork.way[-1].path if fork.way else ()
    for place, event in order.events.items():
        if not (mark := marks.get(place)):
            raise Unusable(f"candidate {place} has no marks")
        own = (
            as_mark(mark.logic),
            as_mark(mark.drive),
            novelty(mark.trope, bank),
            as_mark(mark.appeal),
        )
        score = _weighted(own, fork.craft.step_weights)
        branches.append(Branch((*path, place), event, mark.trope, *own, score, order.are_mutants))
    return BranchesMarked(order.work, tuple(branches))


def _chains(told: ChainMarks, order: MarkChains) -> ChainsMarked:
    marks, chains = {mark.id: mark for mark in told.marks}, []
    for number, end in enumerate(order.ends, 1):
        if not (mark := marks.get(number)):
            raise Unusable(f"chain {number} has no marks")
        newness = round(fmean(branch.novelty for branch in order.leg.way_to(end)), 4)
        own = as_mark(mark.coherence), newness, as_mark(mark.feasibility)
        chains.append(Chain(end, *own, _weighted(own, order.fork.craft.chain_weights)))
    return ChainsMarked(order.work, tuple(sorted(chains, key=lambda chain: -chain.score)))


def _weighted(marks: Sequence[float], weights: Sequence[float]) -> float:
    return round(fmean(marks, weights), 4)
