"""What `score` tells its caller."""

import msgspec

from subtroupe.errors import Stopped
from subtroupe.projections.spend import Spend
from subtroupe.subtitles.scoring.submqm import OVERALL


class Score(msgspec.Struct):
    value: float
    signature: str  # Two figures can be compared only if this is the same.
    lower_is_better: bool


class Evidence(msgspec.Struct):
    file: str
    cue: int  # 0 where the translation has none.
    start_ms: int
    type: str
    penalty: int
    quote: str
    note: str
    source: str
    by_code: bool


class SystemReport(msgspec.Struct):
    path: str
    translated_by: tuple[str, ...]  # Models, where the log knows them.
    is_judged_by_itself: bool
    windows: int
    unjudged: dict[str, int]  # Windows, by why the judge's answer could not be used.
    unfounded: int  # Errors that were dropped, since the words that they quote are not there.
    scores: dict[str, Score]
    errors: list[Evidence]
    unsteady_terms: dict[
        str, tuple[str, int, int]
    ]  # Its commonest rendering, in so many of so many.


class Difference(msgspec.Struct):
    value: float  # The first system's score less the second's.
    interval: tuple[float, float] | None  # 95%, by paired bootstrap. None with too few windows.
    better: str = ""  # A system's path, if the interval leaves out 0.


class ScoreReport(msgspec.Struct):
    language: str
    judge: str  # Empty if code alone has scored.
    estimate: Spend = Spend()
    spend: Spend = Spend()
    systems: list[SystemReport] = []
    differences: dict[str, Difference] = {}
    stopped: str = ""

    @property
    def exit_code(self) -> int:
        if self.stopped:
            return Stopped.exit_code
        return int(bool(self.judge) and any(OVERALL not in s.scores for s in self.systems))
