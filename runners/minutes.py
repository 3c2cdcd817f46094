"""The record of one take, whichever the workflow."""

import asyncio
from typing import TypeVar

from subtroupe.events.assignments import Job
from subtroupe.events.records import Record, to_record
from subtroupe.events.stored import Decision, Event
from subtroupe.runners.hosts.troupe import Troupe

WORKFLOW = "workflow"

D = TypeVar("D", bound=Decision)


class Minutes:
    def __init__(self, job: Job, troupe: Troupe) -> None:
        self.job = job
        self.troupe = troupe
        self._unsaved: list[Record] = []
        self._saving = asyncio.Lock()

    def note(self, event: Event) -> str:
        """Returns its id."""
        self._unsaved.append(to_record(event, self.job.take))
        return self._unsaved[-1].id

    def record(self, decision: D) -> D:
        self.note(decision)
        return decision

    async def save(self) -> None:
        """Decisions can be derived again from the replies, so they are committed in batches."""
        # One batch at a time, so that a decision is never in the log before its causes.
        async with self._saving:
            if records := self._unsaved[:]:
                await self.troupe.log.append(self.job.series, records)
                del self._unsaved[: len(records)]

    async def conclude(self, decision: D) -> D:
        self.record(decision)
        await self.save()
        return decision
