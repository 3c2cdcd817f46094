"""What a run tells its caller, as it goes and at its end."""

from typing import Literal

import msgspec

from subtroupe.errors import BadInput, Stopped
from subtroupe.events.values import Finding
from subtroupe.projections.policy import Epoch
from subtroupe.projections.spend import Spend

Status = Literal["translated", "restored", "unchanged", "failed", "skipped", "refused", "pending"]
EXIT_UNTRANSLATED = 3


class LineChange(msgspec.Struct):
    """A sentence that is translated again because the user has changed what it depended on."""

    cues: tuple[int, ...]
    start_ms: int
    source: str
    before: str
    cause: str
    after: str = ""  # Until it has been.


class FileReport(msgspec.Struct):
    source: str
    output: str
    series: str
    episode: str
    language: str
    status: Status = "pending"
    message: str = ""
    cues: int = 0
    untranslated: tuple[int, ...] = ()
    in_second_language: int = 0
    flagged: dict[int, tuple[Finding, ...]] = {}
    changes: tuple[LineChange, ...] = ()
    lapsed: tuple[str, ...] = ()  # Corrections whose cues the source no longer has.
    estimate: Spend = Spend()
    spend: Spend = Spend()


class LearningReport(msgspec.Struct):
    series: str
    language: str
    training: tuple[str, ...] = ()
    sentences: int = 0
    planned_epochs: int = 0
    estimate: Spend = Spend()
    message: str = ""  # Why it does not take place.
    is_done: bool = False
    epochs: tuple[Epoch, ...] = ()  # Fewer than planned if its share of the cost ran out.
    version: int = 0  # Of the policy in use afterwards.
    spend: Spend = Spend()


class SeriesPlan(msgspec.Struct):
    series: str
    model: str
    preset: str
    episodes: int
    estimate: Spend
    web: str = ""  # Who is sent phrases of the script, if anyone is.
    learning: list[LearningReport] = []  # Its estimate is part of the above.
    is_batched: bool = False
    has_dictionary: bool = False
    lacks_dictionary: bool = False  # One was asked for, and no translator can have it.
    videos: int | None = None  # With --video, how many of the episodes have one.


class Report(msgspec.Struct):
    files: list[FileReport] = []
    plans: list[SeriesPlan] = []
    spend: Spend = Spend()
    seconds: float = 0.0
    stopped: str = ""  # Why the run ended early; the same command resumes it.

    @property
    def learning(self) -> list[LearningReport]:
        return [learning for plan in self.plans for learning in plan.learning]

    @property
    def exit_code(self) -> int:
        if self.stopped:
            return Stopped.exit_code
        if any(file.status == "refused" for file in self.files):
            return BadInput.exit_code
        return EXIT_UNTRANSLATED if any(file.untranslated for file in self.files) else 0


class Observer:
    """Override what you want to be told."""

    def waiting_for(self, series: str) -> None:
        """Another run is translating this series."""

    def planned(self, plan: SeriesPlan) -> None:
        """Called before anything is spent."""

    def starting(self) -> None:
        """The model is ready, and the roles are about to start."""

    def reading_ahead(self, file: FileReport) -> None:
        """The episodes around this one are being read and linked."""

    def learning(self, learning: LearningReport, epochs_done: int) -> None:
        """An epoch begins."""

    def progressed(self, file: FileReport, share: float) -> None:
        """`share` is of the file's sentences, from 0 to 1. Revision comes after 1."""

    def spent(self, spend: Spend, trouble: str) -> None:
        """The run's spend so far, and the fault that it is waiting out, if any."""

    def finished(self, file: FileReport) -> None:
        """The file has been written."""
