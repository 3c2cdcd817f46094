"""The order in which a series' takes overlap, and what each may know of those before it.

A take begins when the one before it has its brief, and the one `overlap` places before that has
finished. Of those in between it knows the briefs alone, even if they happen to be done. So what
it is given depends on its place in the line, and never on timing or on a stop.
"""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field

from subtroupe.events.entries import Memory
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import Briefed, Decision, EpisodeStarted, Remembered
from subtroupe.events.values import Edition
from subtroupe.projections.series import EpisodeRecord, Series
from subtroupe.runners.plan import Plan
from subtroupe.runners.task import Task


@dataclass
class Place:
    edition: Edition
    task: Task | None  # None for one that an earlier run finished.
    brief: Memory = field(default_factory=Memory)
    is_unbriefed: bool = False  # The model could write no part of its brief.
    briefed: asyncio.Event = field(default_factory=asyncio.Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self) -> None:
        self.briefed.set()
        self.ended.set()


class Lineup:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._overlap, state = plan, plan.preset.overlap, plan.state
        tasks = {Edition(*t.key, state.next_edition(*t.key)): t for t in plan.to_translate}
        resumed = [edition for edition in state.last_queue if edition in tasks]
        done = [e for e in state.last_queue if resumed and state.is_finished(e)][::-1]
        self.places = [self._finished(edition) for edition in done[: self._overlap][::-1]]
        self.places += [Place(e, tasks[e]) for e in dict.fromkeys([*resumed, *tasks])]
        self._begun = self._unfinished_starts() if resumed else {}

    async def turn_of(self, index: int) -> None:
        if index:
            await self.places[index - 1].briefed.wait()
        if index > self._overlap:
            await self.places[index - 1 - self._overlap].ended.wait()

    async def all_before(self, index: int) -> None:
        for place in self.places[:index]:
            await place.ended.wait()

    def seen_from(self, index: int) -> tuple[Series, list[Edition]]:
        overlapped = self.places[max(index - self._overlap, 0) : index]
        editions = [place.edition for place in overlapped]
        briefs = [
            (p.edition.language, EpisodeRecord(p.edition.episode, (), p.brief, False))
            for p in overlapped
        ]
        return self._plan.state.without(editions, briefs), editions

    def start_before_the_stop(self, edition: Edition) -> EpisodeStarted | None:
        return self._begun.pop(edition, None)

    def _finished(self, edition: Edition) -> Place:
        take = self._plan.state.takes[edition[:2]][edition.number - 1]
        with open_log(self._plan.folder) as log:
            entries = read_events(log, Briefed, Remembered, take=take.id)
        place = Place(edition, None, brief_in(entry.event for entry in entries))
        place.end()
        return place

    def _unfinished_starts(self) -> dict[Edition, EpisodeStarted]:
        episodes = [place.edition.episode for place in self.places if place.task]
        with open_log(self._plan.folder) as log:
            starts = [e.event for e in read_events(log, EpisodeStarted, episode=episodes)]
        return {Edition(s.language, s.episode, s.edition): s for s in starts}


def brief_in(decisions: Iterable[Decision]) -> Memory:
    """What a take's brief added to memory."""
    is_briefed = False
    for decision in decisions:
        is_briefed |= isinstance(decision, Briefed)
        if is_briefed and isinstance(decision, Remembered):
            return decision.added
    return Memory()
