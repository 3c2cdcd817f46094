"""The workflow that assesses a script: its tropes, and a ledger for each run of episodes."""

from typing import NamedTuple

from subtroupe.actors.asking import even_groups
from subtroupe.actors.room.jury import ARBITER, AUDITOR, SCRIPT_JUDGE, STANCES
from subtroupe.actors.together import together
from subtroupe.events import room
from subtroupe.events.room_orders import FillLedger, FindPatterns, Rate, ReviewLedger
from subtroupe.events.story import Aspect, Remark, Trope
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.room.sitting import RoomTake

_WINDOW_EPISODES = 10


class Window(NamedTuple):
    episodes: tuple[int, ...]
    remarks: tuple[Remark, ...]
    marks: dict[Aspect, float]
    unfounded: int


def windows_of(episodes: int) -> list[tuple[int, ...]]:
    return even_groups(range(1, episodes + 1), _WINDOW_EPISODES)


class Appraisal(RoomTake):
    def __init__(
        self, series: str, take: str, started: room.AppraisalStarted, troupe: Troupe
    ) -> None:
        super().__init__(series, take, started, troupe, 0, started.attempt)
        self._scripts = dict(enumerate(started.scripts, 1))

    async def run(self) -> tuple[list[Trope], list[Window]]:
        try:
            found = await together(
                self.ask(FindPatterns, SCRIPT_JUDGE, f"script {number}", [], {number: text}, ())
                for number, text in self._scripts.items()
            )
            windows = await together(self._window(w, found) for w in windows_of(len(found)))
            self.record(room.AppraisalFinished(self.work("end"), causes=self.cited([])))
        finally:
            await self.save()
        return [trope for each in found for trope in each.tropes], windows

    async def _window(self, episodes: tuple[int, ...], found: list[room.PatternsFound]) -> Window:
        piece, before = f"scripts {episodes[0]}-{episodes[-1]}", found[: episodes[0] - 1]
        given = {n: self._scripts[n] for n in episodes}, tuple(each.summary for each in before)
        judges = range(1, len(STANCES) + 1)
        ledgers = await together(
            self.ask(FillLedger, SCRIPT_JUDGE, piece, before, *given, judge) for judge in judges
        )
        rated = await self.ask(Rate, SCRIPT_JUDGE, piece, before, *given)
        if remarks := tuple(remark for ledger in ledgers for remark in ledger.remarks):
            audit = await self.ask(ReviewLedger, AUDITOR, piece, ledgers, *given, remarks)
            remarks = tuple(remark for remark in audit.remarks if not remark.dispute)
            if disputed := tuple(remark for remark in audit.remarks if remark.dispute):
                remarks += (
                    await self.ask(ReviewLedger, ARBITER, piece, [audit], *given, disputed)
                ).remarks
        return Window(episodes, remarks, rated.marks, sum(each.unfounded for each in ledgers))
