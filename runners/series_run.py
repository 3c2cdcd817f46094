"""One series' part of a run: its learning, its look-ahead and its overlapping takes."""

import asyncio
from collections import Counter
from functools import partial

from msgspec.structs import replace

from subtroupe.actors.gateway.ledger import Amount
from subtroupe.actors.together import as_a_group
from subtroupe.events.records import to_record
from subtroupe.events.stored import Briefed, EpisodeFinished, EpisodeStarted, TakesQueued
from subtroupe.runners.calibration import calibrate
from subtroupe.runners.episode import translate_episode
from subtroupe.runners.episode_take import EpisodeTake, News
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.learning.epochs import Learning
from subtroupe.runners.learning.spending import allowance_left
from subtroupe.runners.lineup import Lineup, Place, brief_in
from subtroupe.runners.look_ahead import LookAhead
from subtroupe.runners.outputs import NOT_OURS, may_write, write_result
from subtroupe.runners.plan import Course, Plan
from subtroupe.runners.purse import Purse, spend_of
from subtroupe.runners.report import FileReport, LearningReport, Observer, Report
from subtroupe.runners.starting import news_for, start_of
from subtroupe.runners.store import Origin
from subtroupe.runners.task import Task

_MOST_HOPELESS = 2  # Files in a row of which over half failed, before the rest are spared.

Hopeless = Counter[tuple[str, str]]  # By model and language.


class SeriesRun:
    def __init__(
        self,
        plan: Plan,
        run: str,
        first_seq: int,
        purse: Purse,
        hopeless: Hopeless,
        report: Report,
        observer: Observer,
    ) -> None:
        self.plan, self._run, self._first_seq = plan, run, first_seq
        self._purse, self._hopeless = purse, hopeless
        self._report, self._observer = report, observer
        self._unsettled: dict[str, FileReport | LearningReport] = {}  # By take.

    async def perform(self, troupe: Troupe) -> None:
        plan = self.plan
        self._publish_docket()
        for course in (course for course in plan.courses if course.before is None):
            await self._learn(course, troupe)
        lineup, look_ahead = Lineup(plan), LookAhead(plan)
        if len(lineup.places) > 1 and plan.preset.overlap:
            queued = TakesQueued(self._run, tuple(place.edition for place in lineup.places))
            await troupe.log.append(plan.name, [to_record(queued)])
        async with as_a_group() as takes:
            for index, place in enumerate(lineup.places):
                if place.task and await self._prepare(lineup, index, look_ahead, troupe):
                    promised = await self._purse.admit(plan, place.task)
                    started = _start(plan, lineup, index, place.task)
                    takes.create_task(self._translate(lineup, index, started, promised, troupe))
                else:
                    place.end()
        await troupe.log.close(plan.name)

    def settle(self) -> None:
        """Counts what was paid for takes that did not finish."""
        for take in list(self._unsettled):
            self._settle(take)

    async def _prepare(
        self, lineup: Lineup, index: int, look_ahead: LookAhead, troupe: Troupe
    ) -> bool:
        """Waits for a take's turn, and says whether it is still worth making."""
        plan, task = self.plan, lineup.places[index].task
        assert task
        route = plan.connection.model, task.report.language
        for course in (course for course in plan.courses if course.before is task):
            await lineup.all_before(index)
            await self._learn(course, troupe)
        # It is read while the one before it is being briefed.
        if self._hopeless[route] < _MOST_HOPELESS and look_ahead.is_due(task):
            self._purse.release(await self._purse.admit(plan, task))
            self._observer.reading_ahead(task.report)
            survey = f"look-ahead/{task.report.episode}"
            self._unsettled[survey] = task.report
            await look_ahead.survey(task, troupe, survey)
            self._settle(survey)
        await lineup.turn_of(index)
        if self._hopeless[route] or any(p.is_unbriefed for p in lineup.places[:index][-1:]):
            await lineup.all_before(index)  # A model that is failing gets one file at a time.
        if self._hopeless[route] >= _MOST_HOPELESS:
            task.end("skipped", f"{route[0]} failed on most of the last files before it")
        return task.report.status == "pending"

    async def _translate(
        self, lineup: Lineup, index: int, started: EpisodeStarted, promised: Amount, troupe: Troupe
    ) -> None:
        plan, place = self.plan, lineup.places[index]
        task = place.task
        assert task

        async def news() -> News | None:
            await lineup.all_before(index)
            return news_for(plan, task, started) if started.overlapped else None

        progress = partial(self._observer.progressed, task.report)
        progress(0)
        take = EpisodeTake(plan.name, started, troupe, progress, news=news)
        self._unsettled[take.job.take] = task.report
        handing_over = asyncio.create_task(_hand_over(take, place))
        try:
            finished = await translate_episode(take)
        except Exception:
            await take.save()
            raise
        finally:
            handing_over.cancel()
        place.brief = brief_in(take.decisions)
        self._deliver(task, take.job.take, finished)
        self._purse.release(promised)
        place.end()

    def _deliver(self, task: Task, take: str, finished: EpisodeFinished) -> None:
        plan = self.plan
        self._settle(take)
        self._purse.estimated += task.report.estimate
        plan.state.apply(take, finished)
        # Someone may have saved a file there while the episode was being translated.
        if may_write(task, task.output_for(finished), plan.store):
            write_result(task, finished, Origin(plan.folder, take), plan.store, "translated")
            self._observer.finished(task.report)
        else:
            task.end("skipped", NOT_OURS)
        self._publish_docket()
        route = plan.connection.model, task.report.language
        self._hopeless[route] = self._hopeless[route] + 1 if finished.failed_share > 0.5 else 0
        if not finished.untranslated and plan.connection.base_url:
            calibrate(plan, task, spend_of(plan.folder, take))

    async def _learn(self, course: Course, troupe: Troupe) -> None:
        plan, started, report = self.plan, course.started, course.report
        learning = Learning(plan.name, started.id, started, troupe, allowance_left(plan, course))
        self._unsettled[started.id] = report
        on_epoch = partial(self._observer.learning, report)
        for decision in await learning.run(course.split, on_epoch=on_epoch):
            plan.state.apply(started.id, decision)
        self._settle(started.id)
        self._purse.estimated += report.estimate
        history = plan.state.policies.of[started.language]
        report.epochs = tuple(e for e in history.epochs if e.number in started.epochs)
        report.is_done, report.version = True, history.in_use(started.model).number

    def _publish_docket(self) -> None:
        pending = (task.key for task in self.plan.to_translate if task.report.status == "pending")
        self.plan.store.docket(self.plan.folder).publish(pending)

    def _settle(self, take: str) -> None:
        spend = spend_of(self.plan.folder, take, self._first_seq)
        self._unsettled.pop(take).spend += spend
        self._report.spend += spend


def _start(plan: Plan, lineup: Lineup, index: int, task: Task) -> EpisodeStarted:
    started = start_of(plan, task, *lineup.seen_from(index))
    earlier = lineup.start_before_the_stop(lineup.places[index].edition)
    if earlier and (earlier.source, earlier.preset) == (started.source, started.preset):
        # Later episodes may have been linked to it since it began.
        return replace(started, links=earlier.links)
    return started


async def _hand_over(take: EpisodeTake, place: Place) -> None:
    await take.briefed.wait()
    place.brief = brief_in(take.decisions)
    briefs = [each for each in take.decisions if isinstance(each, Briefed)]
    place.is_unbriefed = bool(briefs) and all(each.failure for each in briefs)
    place.briefed.set()
