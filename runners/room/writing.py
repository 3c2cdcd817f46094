"""DraMaze, top to bottom. Each stage that an earlier take has settled is passed over."""

from collections.abc import Callable

from subtroupe.actors.room.archivist import ARCHIVIST
from subtroupe.actors.room.dramaturg import DRAMATURG, departures
from subtroupe.actors.room.outliner import OUTLINER
from subtroupe.actors.room.scene_planner import SCENE_PLANNER
from subtroupe.actors.room.scriptwriter import SCRIPTWRITER
from subtroupe.events import room
from subtroupe.events import room_orders as orders
from subtroupe.events.story import Commission, Episode, Record, Repair
from subtroupe.projections.room.book import Book
from subtroupe.projections.room.goals import open_at
from subtroupe.projections.room.handover import episode_name
from subtroupe.projections.room.pacing import anchors_for, depth_for
from subtroupe.projections.room.retrieval import commission_for, set_ups_to_watch
from subtroupe.projections.room.story import Story
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.room.planning import plan_series
from subtroupe.runners.room.search import search_leg
from subtroupe.runners.room.sitting import RoomTake, Stuck
from subtroupe.subtitles.formats import srt
from subtroupe.subtitles.screenplay import fountain
from subtroupe.subtitles.spotting import spotted

_REPAIRED_EPISODES = 8


class Writing(RoomTake):
    def __init__(
        self,
        series: str,
        take: str,
        started: room.WritingStarted,
        book: Book,
        troupe: Troupe,
        on_milestone: Callable[[room.Milestone], None] = lambda milestone: None,
    ) -> None:
        """`book` is as the earlier takes left it, and is kept up to date."""
        super().__init__(series, take, started, troupe, started.edition, started.attempt)
        self._started, self._book, self._on_milestone = started, book, on_milestone
        book.apply(started)

    async def run(self) -> None:
        await self.save()
        try:
            await self._stages()
        except Stuck as stuck:
            await self._settle(
                room.WritingEnded(self.work("end"), str(stuck), causes=self.cited([]))
            )
            raise
        await self._settle(room.WritingEnded(self.work("end"), causes=self.cited([])))

    async def _stages(self) -> None:
        started, book, craft = self._started, self._book, self._started.craft
        if not book.story:
            wanted = started.premise, started.episodes, anchors_for(started.episodes, craft)
            await self._pass(await self.ask(orders.WriteOutline, OUTLINER, "outline", [], *wanted))
        if not ((story := book.story) and started.until):
            return
        depth = depth_for(started.episodes, len(story.outline.anchors), craft)
        while len(story.legs) < len(story.outline.anchors):
            await self._settle(await search_leg(self, story, depth, craft))
        if not story.plans:
            await self._settle(await plan_series(self, story, started.episodes, craft))
        for number in range(1, started.until + 1):
            if number in book.notes or number not in story.episodes:
                await self._write(story, number, note=book.notes.get(number, ""))
            elif number in book.in_doubt:
                await self._reconsider(story, number)

    async def _write(self, story: Story, number: int, note: str = "", cause: str = "") -> None:
        craft, piece, norms = self._started.craft, episode_name(number), self.job.norms
        commission = commission_for(number, story, craft)
        given = story.outline, commission, self._started.episodes
        brief = *given, craft.seconds, story.episodes.get(number), note, cause
        if craft.direct:
            script = await self.ask(orders.WriteScript, SCRIPTWRITER, piece, [], *brief, ())
            record, repair, last = Record(), None, script.id
        else:
            plan = await self.ask(orders.PlanScenes, SCENE_PLANNER, piece, [], *brief)
            script = await self.ask(
                orders.WriteScript, SCRIPTWRITER, piece, [plan], *brief, plan.scenes
            )
            record, repair, last = await self._archive(story, commission, script)
        cues = [cue for _, cue in spotted(script.scenes, norms)]
        texts = (
            fountain(story.outline.title, commission.heading, script.scenes),
            srt.compose(cues, norms.language),
        )
        episode = Episode(commission, script.scenes, record, *texts, note, cause, repair)
        await self._settle(room.EpisodeFiled(self.work(piece), episode, causes=(last,)))

    async def _archive(
        self, story: Story, commission: Commission, script: room.Scripted
    ) -> tuple[Record, Repair | None, str]:
        """Also returns the id of the last decision."""
        number, piece = commission.episode, script.work.episode
        given, earlier = (
            (story.outline, commission, self._started.episodes),
            story.episodes.get(number),
        )
        archived = await self.ask(
            orders.Archive,
            ARCHIVIST,
            piece,
            [script],
            *given,
            script.scenes,
            open_at(number, story.goals),
            set_ups_to_watch(commission, story),
            earlier and earlier.record,
            self._book.memos_made.get(number, 0) + 1,
        )
        record = archived.record
        has_departed = any(departures(commission, record, story.goals))
        if not (story.goals and has_departed and number < self._started.episodes):
            return record, None, archived.id
        plans = {n: p for n, p in story.plans.items() if 0 < n - number <= _REPAIRED_EPISODES}
        repaired = await self.ask(
            orders.RepairTree,
            DRAMATURG,
            piece,
            [archived],
            *given,
            record,
            dict(story.goals),
            plans,
        )
        return record, repaired.repair, repaired.id

    async def _reconsider(self, story: Story, number: int) -> None:
        """After the rewrite of an earlier episode. The model is asked only if code cannot tell."""
        cause, no_longer, now = self._book.changes_for(number)
        piece, causes = episode_name(number), []
        if not cause and (no_longer or now):
            details = story.episodes[number].scenes, no_longer, now
            causes = [await self.ask(orders.CheckContinuity, ARCHIVIST, piece, [], *details)]
            cause = causes[0].conflict
        if cause:
            await self._write(story, number, cause=cause)
        else:
            await self._settle(
                room.EpisodeKept(self.work(piece), number, causes=self.cited(causes))
            )

    async def _settle(self, milestone: room.Milestone) -> None:
        await self._pass(self.record(milestone))

    async def _pass(self, milestone: room.Milestone) -> None:
        await self.save()
        self._book.apply(milestone)
        self._on_milestone(milestone)
