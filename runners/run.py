"""A run: the planned series side by side, on one troupe, within one budget."""

import asyncio
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from subtroupe.actors.judge import JUDGE
from subtroupe.actors.memory_keeper import MEMORY_KEEPER
from subtroupe.actors.refiner import REFINER
from subtroupe.actors.together import together
from subtroupe.actors.troupe import EPISODE_ROLES, ROUTER
from subtroupe.errors import Stopped, disk_is_full
from subtroupe.events.stored import RunEnded, RunStarted
from subtroupe.runners.choosing import new_limits
from subtroupe.runners.code_version import code_version
from subtroupe.runners.hosts.troupe import Cast, Troupe, hosted
from subtroupe.runners.plan import Plan
from subtroupe.runners.purse import Purse
from subtroupe.runners.report import Observer, Report
from subtroupe.runners.series_log import append_to, record_doubts
from subtroupe.runners.series_run import Hopeless, SeriesRun
from subtroupe.runners.store import IMPORTED_FILE

_STATUS_EVERY_S = 0.5
_SERIES_AT_ONCE = 4


class Run:
    def __init__(self, plans: Sequence[Plan], report: Report, observer: Observer) -> None:
        self._plans, self._report, self._observer = plans, report, observer
        self._limits = new_limits(plans[0].settings)
        self._purse = Purse(self._limits, report)
        self._hopeless = Hopeless()
        self._under_way: list[SeriesRun] = []

    def perform(self) -> None:
        needs_model = any(plan.needs_model for plan in self._plans)
        host = self._plans[0].settings.ray if needs_model else "none"
        try:
            for task in self._plans[0].to_translate[:1]:
                self._purse.require_room(self._plans[0], task)
            self._observer.starting()
            with hosted(host, self._cast()) as troupe:
                asyncio.run(self._perform_all(troupe))
        except Stopped as stop:
            self._report.stopped = str(stop)
        except (OSError, sqlite3.Error) as error:
            if not (full := disk_is_full(error)):
                raise
            self._report.stopped = str(full)
        for series in self._under_way[:]:
            with suppress(Stopped, OSError):  # A disk that is full has been reported already.
                self._end(series)

    def _cast(self) -> Cast:
        only = {plan.preset.only_translator for plan in self._plans}
        needed = {MEMORY_KEEPER, ROUTER, JUDGE, REFINER, *only}
        return Cast(
            folders={plan.name: plan.folder for plan in self._plans},
            connections={plan.name: plan.connection for plan in self._plans if plan.needs_model},
            limits=self._limits,
            # The optimizer is started when it is first asked, which in most runs is never.
            roles=[role for role in EPISODE_ROLES if None in only or role in needed],
        )

    async def _perform_all(self, troupe: Troupe) -> None:
        waiting = iter(self._plans)

        async def in_turn() -> None:
            for plan in waiting:
                series = self._begin(plan)
                await series.perform(troupe)
                self._end(series)

        watching = asyncio.create_task(self._watch(troupe))
        try:
            await troupe.start()
            await together(in_turn() for _ in range(_SERIES_AT_ONCE))
        except Exception:
            # Replies in flight are being paid for, so they are waited for and kept.
            await troupe.gateway.drain()
            raise
        finally:
            watching.cancel()
            await troupe.gateway.close()
            await troupe.log.close()

    def _begin(self, plan: Plan) -> SeriesRun:
        started = RunStarted(
            run=self._limits.run,
            series=plan.title,
            code_version=code_version(),
            model=plan.connection.model,
            base_url=plan.connection.base_url or None,
            preset=plan.preset.name,
            budget_usd=self._limits.budget_usd,
        )
        seq = append_to(plan.store.make_folder(plan.name), started, *filter(None, [plan.redo]))
        plan.state.apply("", started)
        (plan.folder / IMPORTED_FILE).unlink(missing_ok=True)
        shared = self._purse, self._hopeless, self._report, self._observer
        self._under_way.append(SeriesRun(plan, self._limits.run, seq, *shared))
        return self._under_way[-1]

    def _end(self, series: SeriesRun) -> None:
        plan = series.plan
        self._under_way.remove(series)
        series.settle()
        append_to(plan.folder, RunEnded(self._limits.run, self._report.stopped))
        for language in sorted({task.report.language for task in plan.to_translate}):
            record_doubts(plan.folder, plan.state, language)
        plan.lock.close()

    async def _watch(self, troupe: Troupe) -> None:
        while True:
            await asyncio.sleep(_STATUS_EVERY_S)
            with suppress(Stopped):  # Whoever asks it for work will report that.
                self._observer.spent(*await troupe.gateway.status())
