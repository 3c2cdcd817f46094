"""A run: the planned episodes and learning in story order, on one troupe, within one budget."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from functools import partial

from subtroupe.actors.gateway.ledger import Amount, Ledger
from subtroupe.actors.judge import JUDGE
from subtroupe.actors.memory_keeper import MEMORY_KEEPER
from subtroupe.actors.optimizer import OPTIMIZER
from subtroupe.actors.refiner import REFINER
from subtroupe.actors.troupe import ROLES, ROUTER
from subtroupe.errors import Stopped
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.records import to_record
from subtroupe.events.stored import ModelCalled, RunEnded, RunStarted
from subtroupe.projections.spend import Spend
from subtroupe.runners.choosing import new_limits
from subtroupe.runners.code_version import code_version
from subtroupe.runners.episode import translate_episode
from subtroupe.runners.episode_take import EpisodeTake
from subtroupe.runners.estimate import LARGEST_CALL
from subtroupe.runners.hosts.troupe import Cast, Troupe, hosted
from subtroupe.runners.learning.epochs import Learning
from subtroupe.runners.learning.spending import allowance_left
from subtroupe.runners.look_ahead import LookAhead
from subtroupe.runners.outputs import NOT_OURS, may_write, write_result
from subtroupe.runners.plan import Course, Plan
from subtroupe.runners.report import FileReport, LearningReport, Observer, Report
from subtroupe.runners.series_log import append_to, record_doubts
from subtroupe.runners.starting import start_of
from subtroupe.runners.store import IMPORTED_FILE, Origin
from subtroupe.runners.task import Task

_ESTIMATE_MARGIN = 1.25
_STATUS_EVERY_S = 0.5
_MOST_HOPELESS = 2  # Files in a row of which over half failed, before the rest are spared.


class Run:
    def __init__(self, plans: Sequence[Plan], report: Report, observer: Observer) -> None:
        self._plans = plans
        self._limits = new_limits(plans[0].settings)
        self._report = report
        self._observer = observer
        self._estimated = Spend()  # For the episodes finished so far.
        self._first_seq: dict[str, int] = {}
        self._hopeless: Counter[tuple[str, str]] = Counter()  # By model and language.

    def perform(self) -> None:
        needs_model = any(plan.needs_model for plan in self._plans)
        host = self._plans[0].settings.ray if needs_model else "none"
        try:
            for task in self._plans[0].to_translate[:1]:
                self._admit(self._plans[0], task)
            for plan in self._plans:
                self._begin(plan)
            self._observer.starting()
            with hosted(host, self._cast()) as troupe:
                asyncio.run(self._translate_all(troupe))
        except Stopped as stop:
            self._report.stopped = str(stop)
        for plan in self._plans:
            if plan.name in self._first_seq:
                append_to(plan.folder, RunEnded(self._limits.run, self._report.stopped))
                for language in sorted({task.report.language for task in plan.to_translate}):
                    record_doubts(plan.folder, plan.state, language)

    def _begin(self, plan: Plan) -> None:
        connection = plan.connection
        started = RunStarted(
            run=self._limits.run,
            series=plan.title,
            code_version=code_version(),
            model=connection.model,
            base_url=connection.base_url or None,
            preset=plan.preset.name,
            budget_usd=self._limits.budget_usd,
        )
        plan.store.make_folder(plan.name)
        self._first_seq[plan.name] = append_to(plan.folder, started, *filter(None, [plan.redo]))
        plan.state.apply("", started)
        (plan.folder / IMPORTED_FILE).unlink(missing_ok=True)

    def _cast(self) -> Cast:
        only = {plan.preset.only_translator for plan in self._plans}
        needed = {MEMORY_KEEPER, ROUTER, JUDGE, REFINER, *only}
        # The optimizer is started when it is first asked, which in most runs is never.
        cast = [role for role in ROLES if role != OPTIMIZER and (None in only or role in needed)]
        return Cast(
            folders={plan.name: plan.folder for plan in self._plans},
            connections={plan.name: plan.connection for plan in self._plans if plan.needs_model},
            limits=self._limits,
            roles=cast,
        )

    async def _translate_all(self, troupe: Troupe) -> None:
        watching = asyncio.create_task(self._watch(troupe))
        try:
            await troupe.start()
            for plan in self._plans:
                for course in (c for c in plan.courses if c.before is None):
                    await self._learn(plan, course, troupe)
                look_ahead = LookAhead(plan)
                for task in plan.to_translate:
                    model, language = plan.connection.model, task.report.language
                    if self._hopeless[model, language] >= _MOST_HOPELESS:
                        task.end("skipped", f"{model} failed on most of the last files before it")
                        continue
                    for course in (c for c in plan.courses if c.before is task):
                        await self._learn(plan, course, troupe)
                    self._admit(plan, task)
                    if look_ahead.is_due(task):
                        self._observer.reading_ahead(task.report)
                        survey = f"look-ahead/{task.report.episode}"
                        async with self._paying(plan, task.report, survey, troupe):
                            await look_ahead.survey(task, troupe, survey)
                    await self._translate(plan, task, troupe)
                await troupe.log.close()
        finally:
            watching.cancel()
            await troupe.gateway.close()
            await troupe.log.close()

    async def _translate(self, plan: Plan, task: Task, troupe: Troupe) -> None:
        progress = partial(self._observer.progressed, task.report)
        progress(0)
        take = EpisodeTake(plan.name, start_of(plan, task), troupe, progress)
        try:
            async with self._paying(plan, task.report, take.job.take, troupe):
                finished = await translate_episode(take)
        except Exception:
            await take.save()
            raise
        self._estimated += task.report.estimate
        plan.state.apply(take.job.take, finished)
        # Someone may have saved a file there while the episode was being translated.
        if may_write(task, task.output_for(finished), plan.store):
            origin = Origin(plan.folder, take.job.take)
            write_result(task, finished, origin, plan.store, "translated")
            self._observer.finished(task.report)
        else:
            task.end("skipped", NOT_OURS)
        route = plan.connection.model, task.report.language
        self._hopeless[route] = self._hopeless[route] + 1 if finished.failed_share > 0.5 else 0

    async def _learn(self, plan: Plan, course: Course, troupe: Troupe) -> None:
        started, report, state = course.started, course.report, plan.state
        await troupe.log.append(plan.name, [to_record(course.split)])
        state.apply("", course.split)
        learning = Learning(plan.name, started.id, started, troupe, allowance_left(plan, course))
        async with self._paying(plan, report, started.id, troupe):
            decisions = await learning.run(on_epoch=partial(self._observer.learning, report))
        self._estimated += report.estimate
        for decision in decisions:
            state.apply(started.id, decision)
        history = state.policies.of[started.language]
        report.epochs = tuple(e for e in history.epochs if e.number in started.epochs)
        report.is_done, report.version = True, history.in_use(started.model).number

    @asynccontextmanager
    async def _paying(
        self, plan: Plan, payer: FileReport | LearningReport, take: str, troupe: Troupe
    ) -> AsyncIterator[None]:
        """Counts what this run pays for a take, however that ends."""
        try:
            yield
        except Exception:
            # Replies in flight are being paid for, so they are waited for and kept.
            await troupe.gateway.drain()
            raise
        finally:
            with open_log(plan.folder) as log:
                calls = read_events(log, ModelCalled, take=take)
            spend = Spend.of(call.event for call in calls if call.seq > self._first_seq[plan.name])
            payer.spend += spend
            self._report.spend += spend

    def _admit(self, plan: Plan, task: Task) -> None:
        """Starts only an episode that it can finish, going by what the earlier ones really cost."""
        likely, price = task.report.estimate, plan.connection.price
        if not likely.calls or not plan.connection.base_url:
            return
        overrun = self._report.spend.usd / self._estimated.usd if self._estimated.usd else 1
        needed = likely.scaled(_ESTIMATE_MARGIN * max(overrun, 1))
        usd = needed.usd + price.of(LARGEST_CALL)
        tokens = needed.input_tokens + needed.output_tokens + LARGEST_CALL.all_tokens
        with closing(Ledger(self._limits)) as ledger:
            if obstacle := ledger.obstacle(Amount(usd, tokens)):
                amount = f"{tokens:,} tokens" if "token" in obstacle else f"{usd:.2f} USD"
                raise Stopped(
                    f"{task.report.source} may take {amount}, more than is left of {obstacle}"
                )

    async def _watch(self, troupe: Troupe) -> None:
        while True:
            await asyncio.sleep(_STATUS_EVERY_S)
            self._observer.spent(*await troupe.gateway.status())
