"""The learning workflow. Each epoch: translate, gather the marks, propose, and prove it."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from subtroupe.actors.gateway.allowance import AllowanceSpent
from subtroupe.actors.learning.gate import compare, ruling
from subtroupe.actors.optimizer import OPTIMIZER
from subtroupe.events.assignments import Job, Passage, Propose
from subtroupe.events.entries import Memory
from subtroupe.events.stored import (
    Event,
    Gated,
    LearningFinished,
    LearningStarted,
    Proposed,
    SplitRecorded,
)
from subtroupe.projections.policy import taught
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.learning.contest import contest
from subtroupe.runners.learning.sampling import LEARNING
from subtroupe.runners.learning.trials import study
from subtroupe.runners.minutes import WORKFLOW
from subtroupe.runners.take import Take


class Learning:
    def __init__(
        self,
        series: str,
        take: str,
        started: LearningStarted,
        troupe: Troupe,
        allowance_usd: float | None = None,
    ) -> None:
        self._started, self._troupe = started, troupe
        policy = taught(started.policy, started.lessons)
        job = replace(Job.of(series, take, started), policy=policy, allowance_usd=allowance_usd)
        self._take = Take.over(job, LEARNING, (), Memory(), troupe)
        self._rejected: list[str] = []

    async def run(
        self,
        split: SplitRecorded | None = None,
        epochs: int | None = None,
        on_epoch: Callable[[int], None] = lambda _: None,
    ) -> list[Event]:
        """`epochs` is for replay, which stops where the allowance once ran out."""
        take, rulings = self._take, list[Gated]()
        take.note(self._started)
        await take.save()
        with suppress(AllowanceSpent):
            for epoch in self._started.epochs[:epochs]:
                on_epoch(len(rulings))
                rulings.append(await self._epoch(epoch))
        causes = tuple(gated.id for gated in rulings) or (take.job.take,)
        work = take.work(WORKFLOW, [])
        # It holds for good, so a run that was given up, or had only one episode, records none.
        splits = [split] if split and split.held_out else []
        for each in splits:
            take.note(each)
        await take.conclude(LearningFinished(work, take.job.model, len(rulings), causes=causes))
        return [*splits, *take.decisions]

    async def _epoch(self, epoch: int) -> Gated:
        started, take = self._started, self._take
        found = await study(started, take.job, self._troupe)
        studied = {case.sentence.text for case in found.cases if case.corrected}
        memory = Memory(found.profile, instructions=started.memory.instructions)
        proposed = await take.assign(
            Propose,
            OPTIMIZER,
            Passage((), (), (), {}, memory),
            causes=found.judgements,
            attempt=epoch,
            cases=found.cases,
            corrections=tuple(c for c in started.corrections if c.source not in studied),
            tool_uses=found.tool_uses,
            rejected=tuple(self._rejected),
        )
        await take.save()
        gated = await take.conclude(await self._gate(proposed))
        if gated.adopted:
            take.job = replace(take.job, policy=taught(started.policy, proposed.lessons))
        else:
            self._rejected += proposed.changes
        return gated

    async def _gate(self, proposed: Proposed) -> Gated:
        started, job = self._started, self._take.job
        work = replace(proposed.work, role=WORKFLOW)
        causes: tuple[str, ...] = (proposed.id,)
        if not proposed.changes:
            return Gated(work, False, proposed.failure or "nothing was proposed", causes=causes)
        if started.gate is None:
            return Gated(work, True, "this preset has no gate", causes=causes)
        policy = taught(started.policy, proposed.lessons)
        outcome = await contest(started, started.gate, job, policy, self._troupe)
        cost_ratio = outcome.proposed_cost / outcome.current_cost if outcome.current_cost else 1
        comparison = compare(outcome.gains, cost_ratio, seed=work.attempt)
        causes += tuple(judged.id for judged in outcome.judgements)
        return Gated(work, *ruling(comparison), comparison, causes=causes)
