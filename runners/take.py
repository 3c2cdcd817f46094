"""One take of an episode: hands assignments to the troupe, and records what it decides."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeVar

from subtroupe.events.assignments import Assignment, Job, Passage, Result
from subtroupe.events.records import Record, to_record
from subtroupe.events.stored import Decision, EpisodeStarted, Remembered, Segmented
from subtroupe.events.values import Work
from subtroupe.projections.reuse import reuse_in
from subtroupe.projections.transcript import Transcript
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.script import Script, Sentence

WORKFLOW = "workflow"

D = TypeVar("D", bound=Decision)


def script_of(started: EpisodeStarted) -> Script:
    document, retime = parse(started.source), started.delivery.retime
    return Script(document, started.source_language, started.norms, retime=retime)


class Take:
    def __init__(
        self,
        series: str,
        started: EpisodeStarted,
        troupe: Troupe,
        on_progress: Callable[[float], None] = lambda share: None,
        take_id: str | None = None,
    ) -> None:
        """`take_id` is for replay, where an upgrade on read may have changed the event's hash."""
        self.started = started
        self.job = Job(
            series=series,
            take=take_id or started.id,
            title=started.title,
            source_language=started.source_language,
            model=started.model,
            preset=started.preset,
            policy=started.policy,
            norms=started.norms,
            web=started.web,
        )
        self.script = script_of(started)
        self._troupe = troupe
        self._on_progress = on_progress
        self._unsaved: list[Record] = [to_record(started, self.job.take)]
        self._saving = asyncio.Lock()
        self._latest_on: dict[int, str] = {}
        self._done = 0
        self.rememberings = count(1)  # Tells apart two that concern the same sentences.
        reused, self.outdated = reuse_in(
            self.script, started.earlier_lines, started.outdated, started.corrections
        )
        redone = {number: line.redone for number, line in self.outdated.items()}
        segmented = Segmented(
            self.work(WORKFLOW, []), self.script.sentences, reused, redone, causes=(self.job.take,)
        )
        self.transcript = Transcript(segmented, started)
        self._latest_memory = segmented.id
        self.record(segmented)

    def work(self, role: str, ids: Sequence[int], attempt: int = 1) -> Work:
        started = self.started
        return Work(started.episode, started.language, started.edition, role, tuple(ids), attempt)

    def passage(self, sentences: Sequence[Sentence]) -> Passage:
        return self.transcript.passage(sentences, self.job.preset.context_sentences)

    def causes_of(self, ids: Sequence[int]) -> tuple[str, ...]:
        """The last change to memory, and the last decision on each of these sentences."""
        latest = (self._latest_on[number] for number in ids if number in self._latest_on)
        return tuple(dict.fromkeys([self._latest_memory, *latest]))

    async def assign(
        self,
        kind: Callable[..., Assignment[Result]],
        role: str,
        passage: Passage,
        ids: Sequence[int] | None = None,
        causes: Sequence[Decision] = (),
        attempt: int = 1,
        **details: Any,
    ) -> Result:
        """By default for the whole passage, and caused by whatever was last decided about it."""
        ids = [sentence.id for sentence in passage.sentences] if ids is None else ids
        cited = tuple(cause.id for cause in causes) or self.causes_of(ids)
        assignment = kind(self.job, self.work(role, ids, attempt), passage, cited, **details)
        return self.record(await self._troupe.assign(assignment))

    def record(self, decision: D) -> D:
        record = to_record(decision, self.job.take)
        self._unsaved.append(record)
        self.transcript.apply(decision)
        if isinstance(decision, Remembered):
            self._latest_memory = record.id
        else:
            self._latest_on |= dict.fromkeys(decision.work.sentences, record.id)
        return decision

    async def save(self) -> None:
        """Decisions can be derived again from the replies, so they are committed in batches."""
        # One batch at a time, so that a decision is never in the log before its causes.
        async with self._saving:
            if records := self._unsaved[:]:
                await self._troupe.log.append(self.job.series, records)
                del self._unsaved[: len(records)]

    async def passage_done(self, sentences: int) -> None:
        self._done += sentences
        self._on_progress(self._done / (len(self.script.sentences) - len(self.transcript.reused)))
        await self.save()

    async def conclude(self, decision: D) -> D:
        self.record(decision)
        await self.save()
        return decision
