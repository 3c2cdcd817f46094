"""One take: hands assignments to the troupe, and records what it decides."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from subtroupe.events.assignments import Assignment, Job, Passage, Result
from subtroupe.events.entries import Memory
from subtroupe.events.stored import CaughtUp, Decision, Remembered, Segmented
from subtroupe.events.values import Work
from subtroupe.projections.transcript import Transcript
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.minutes import WORKFLOW, D, Minutes
from subtroupe.subtitles.script import Sentence


class Take(Minutes):
    def __init__(
        self,
        job: Job,
        place: Work,
        transcript: Transcript,
        troupe: Troupe,
        on_progress: Callable[[float], None] = lambda share: None,
    ) -> None:
        """`place` gives the episode, language and edition of all its work."""
        super().__init__(job, troupe)
        self.transcript = transcript
        self.rememberings = count(1)  # Tells apart two that concern the same sentences.
        self.briefed = asyncio.Event()
        self.decisions: list[Decision] = []
        self._place = place
        self._on_progress = on_progress
        self._latest_memory = job.take
        self._latest_on: dict[int, str] = {}
        self._done = 0

    @classmethod
    def over(
        cls, job: Job, name: str, sentences: tuple[Sentence, ...], memory: Memory, troupe: Troupe
    ) -> "Take":
        """One that delivers nothing."""
        place = Work(name, job.norms.language, 0, WORKFLOW, ())
        return Take(job, place, Transcript(Segmented(place, sentences, {}), memory), troupe)

    def work(self, role: str, ids: Sequence[int], attempt: int = 1) -> Work:
        return replace(self._place, role=role, sentences=tuple(ids), attempt=attempt)

    def passage(self, sentences: Sequence[Sentence]) -> Passage:
        passage = self.transcript.passage(sentences, self.job.preset.context_sentences)
        if self.job.preset.retrieval:
            return passage
        return replace(passage, memory=replace(passage.memory, examples=(), idioms=()))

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
        return self.record(await self.troupe.assign(assignment))

    def record(self, decision: D) -> D:
        name = self.note(decision)
        self.decisions.append(decision)
        self.transcript.apply(decision)
        if isinstance(decision, Segmented | Remembered | CaughtUp):
            self._latest_memory = name
        else:
            self._latest_on |= dict.fromkeys(decision.work.sentences, name)
        return decision

    async def passage_done(self, sentences: int) -> None:
        self._done += sentences
        self._on_progress(
            self._done / (len(self.transcript.sentences) - len(self.transcript.reused))
        )
        await self.save()
