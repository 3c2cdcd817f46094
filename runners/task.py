"""One track into one language."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from subtroupe.events.digest import digest
from subtroupe.events.stored import EpisodeFinished
from subtroupe.projections.spend import Spend
from subtroupe.runners.report import FileReport, Status
from subtroupe.runners.settings import Settings
from subtroupe.runners.source import Source
from subtroupe.subtitles.delivery import Delivery
from subtroupe.subtitles.norms import Norms, norms_for
from subtroupe.subtitles.reading import format_of, parse
from subtroupe.subtitles.script import Script, Sentence

MOST_FAILED_SHARE = 0.05
PARTIAL = ".partial"  # Last in the name, so that no player takes the file for subtitles.


@dataclass
class Task:
    source: Source
    output: Path
    settings: Settings
    report: FileReport
    force: bool = False
    expected: Spend = field(default_factory=Spend)  # Its estimate, before calibration.
    take: str = ""  # The one whose result it ends with.

    @property
    def key(self) -> tuple[str, str]:
        return self.report.language, self.report.episode

    @cached_property
    def norms(self) -> Norms:
        return self.settings.norms_for(self.report.language)

    @cached_property
    def delivery(self) -> Delivery:
        settings = self.settings
        is_converted = settings.format not in (None, format_of(self.source.text))
        is_usual = self.norms == norms_for(self.report.language)
        return Delivery(
            settings.format or "" if is_converted else "",
            settings.bilingual,
            settings.retime,
            "" if is_usual else digest(self.norms)[:8],
        )

    def script(self) -> Script:
        """Not kept, since a run may have hundreds of tasks."""
        document, retime = parse(self.source.text), self.delivery.retime
        return Script(document, self.source.language, self.norms, retime=retime)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return self.script().sentences

    @property
    def partial_output(self) -> Path:
        return self.output.with_name(self.output.name + PARTIAL)

    def output_for(self, finished: EpisodeFinished) -> Path:
        return self.partial_output if finished.failed_share > MOST_FAILED_SHARE else self.output

    def anew(self) -> "Task":
        file = self.report
        report = FileReport(file.source, str(self.output), file.series, file.episode, file.language)
        return Task(self.source, self.output, self.settings, report, self.force)

    def end(self, status: Status, message: str = "") -> None:
        self.report.status, self.report.message = status, message

    def end_with(self, take: str, finished: EpisodeFinished, status: Status) -> None:
        self.take = take
        report, path = self.report, self.output_for(finished)
        report.output, report.status = str(path), status if path == self.output else "failed"
        report.cues, report.flagged = finished.cues, finished.flagged
        report.untranslated = finished.untranslated
        report.in_second_language = finished.in_second_language
        if report.changes:
            texts = {(line.source, line.cues): line.text for line in finished.lines}
            report.changes = tuple(
                replace(
                    c,
                    after=texts.get((c.source, c.cues), c.before),
                    cues=finished.output_cues(c.cues),
                )
                for c in report.changes
            )
