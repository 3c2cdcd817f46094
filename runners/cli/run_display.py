"""How a run looks: progress on standard error, and the summary on standard output."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn

from subtroupe.actors.gateway.connection import OFFLINE
from subtroupe.events.values import ranges
from subtroupe.projections.spend import Spend
from subtroupe.runners.cli.policy_display import epoch_lines
from subtroupe.runners.cli.stages import logger
from subtroupe.runners.cli.terminal import FINDINGS, count, printable, usage
from subtroupe.runners.presets import PAPER_DEPARTURES
from subtroupe.runners.report import FileReport, LearningReport, Observer, Report, SeriesPlan
from subtroupe.subtitles.languages import language_name

_LITERAL = (
    "The offline model is literal: it misses idioms, jokes and tone. For subtitles fit to air, "
    "set ANTHROPIC_API_KEY and use --model anthropic, or name another chat model."
)
_BATCHED = "Each step waits for a batch, for up to a day. You may stop; the same command goes on."
_DICTIONARY = "The translators have the dictionary. The estimate leaves out their searches."
_NO_DICTIONARY = "No dictionary is used: none has this language, or the translators cannot search."
_VIDEOS = "(MKV, MP4, MOV, WebM or AVI) will be translated from the text alone."
_LOGGED_STEPS = 4


class RunDisplay(Observer):
    """A progress bar on a terminal, and log lines anywhere else."""

    def __init__(self, budget_usd: float) -> None:
        self._budget_usd = budget_usd
        self._console = Console(
            stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True
        )
        self._log = logger()
        self._bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=24),
            TimeElapsedColumn(),
            TextColumn("{task.fields[stage]} {task.fields[spend]}", markup=False, style="dim"),
            console=self._console,
            transient=True,
        )
        self._row: TaskID | None = None
        self._files: dict[str, TaskID] = {}  # A row for each that is under way.
        self._logged: dict[str, int] = {}
        self._trouble = ""
        self._said: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._row is not None:
            self._bar.stop()
        if kind is KeyboardInterrupt:
            self._say("Interrupted. The same command resumes.")

    def waiting_for(self, series: str) -> None:
        self._say(f"Waiting for another run on {series} to end.")

    def planned(self, plan: SeriesPlan) -> None:
        is_offline = plan.model.startswith(f"{OFFLINE}:")
        cost = (
            "no cost"
            if is_offline or not plan.estimate.calls
            else f"about {usage(plan.estimate)}; budget {self._budget_usd:g} USD"
        )
        if plan.episodes or plan.estimate.calls:
            work = count(plan.episodes, "file") if plan.episodes else "learning"
            self._say(f"{plan.series}: {work} with {plan.model}, {plan.preset}: {cost}")
        for learning in plan.learning:
            self._say(
                _planned_learning(
                    learning,
                    is_automatic=plan.episodes > 0,
                    has_no_price=is_offline or not plan.episodes,
                )
            )
        notes = [_LITERAL] * is_offline + [PAPER_DEPARTURES] * (plan.preset == "paper")
        notes += [_BATCHED] * plan.is_batched + [_DICTIONARY] * plan.has_dictionary
        notes += [_NO_DICTIONARY] * plan.lacks_dictionary
        notes += ["Frames of the video may be sent to the model."] * bool(plan.videos)
        if plan.videos is not None and (lacking := plan.episodes - plan.videos):
            files = f"{plan.series}: {count(lacking, 'file')}"
            notes.append(f"{files} with no readable video of the same name {_VIDEOS}")
        for note in notes + [
            f"Phrases of the script may be sent to {plan.web}'s web search."
        ] * bool(plan.web):
            if note not in self._said:
                self._said.add(note)
                self._say(note)

    def starting(self) -> None:
        if self._console.is_terminal:
            self._bar.start()
            self._row = self._bar.add_task("Starting the troupe", total=None, stage="", spend="")

    def reading_ahead(self, file: FileReport) -> None:
        if self._row is not None:
            self._bar.update(
                self._row, description=printable(file.series), completed=0, stage="reading ahead"
            )
        else:
            self._log.info("reading ahead", episode=printable(file.episode))

    def learning(self, learning: LearningReport, epochs_done: int) -> None:
        series, epoch = (
            printable(learning.series),
            f"{epochs_done + 1} of {learning.planned_epochs}",
        )
        if self._row is not None:
            total, stage = learning.planned_epochs, f"learning, epoch {epoch}"
            self._bar.update(
                self._row, description=series, total=total, completed=epochs_done, stage=stage
            )
        else:
            self._log.info("learning", series=series, language=learning.language, epoch=epoch)

    def progressed(self, file: FileReport, share: float) -> None:
        name, step = printable(Path(file.output).name), int(share * _LOGGED_STEPS)
        stage = "briefing, drafting" if share == 0 else "revising" if share == 1 else f"{share:.0%}"
        if self._row is not None:
            # A little is kept back for the revision, and so that the spinner goes on turning.
            if file.source + file.language not in self._files:
                row = self._bar.add_task(name, total=1.05, stage="", spend="")
                self._files[file.source + file.language] = row
            self._bar.update(self._files[file.source + file.language], completed=share, stage=stage)
            self._bar.update(self._row, description="Translating", total=None, stage="")
        elif self._logged.get(file.output) != step:
            self._logged[file.output] = step
            self._log.info("translating", file=name, done=f"{share:.0%}")

    def spent(self, spend: Spend, trouble: str) -> None:
        if self._row is not None:
            so_far = f"· {spend.usd:.2f} USD" if spend.usd else ""
            self._bar.update(
                self._row, spend=f"· retrying: {printable(trouble)}" if trouble else so_far
            )
        elif trouble and trouble != self._trouble:
            self._log.warning("retrying", reason=printable(trouble))
        self._trouble = trouble

    def finished(self, file: FileReport) -> None:
        if (row := self._files.pop(file.source + file.language, None)) is not None:
            self._bar.remove_task(row)
        if not self._console.is_terminal:
            self._log.info("written", file=printable(file.output), calls=file.spend.calls)

    def _say(self, text: str) -> None:
        self._console.print(printable(text))


def print_summary(report: Report, *, dry_run: bool, problems_only: bool) -> None:
    for file in report.files:
        if file.status != "refused" and not problems_only:
            print(printable(f"{file.status:<10} {file.output or file.source}{_details(file)}"))
            for line in _notes_on_cues(file):
                print(printable(f"{'':<10} {line}"))
    # A file is refused once, however many languages it was wanted in.
    for problem in dict.fromkeys(filter(None, map(_problem, report.files))):
        print(printable(f"subtroupe: {problem}"), file=sys.stderr)
    for learning in (each for each in report.learning if each.is_done and not problems_only):
        for line in _learned(learning):
            print(printable(line))
    done = [file for file in report.files if file.status == "translated"]
    if not problems_only and dry_run and report.plans:
        print(f"Estimate: {usage(sum((plan.estimate for plan in report.plans), Spend()))}")
    elif not problems_only and report.files and (done or report.spend.calls):
        spend = usage(report.spend) if report.spend.input_tokens else "no cost"
        print(f"Translated {count(len(done), 'file')} in {report.seconds:.0f} s: {spend}")
        if done:
            print(printable(f"Ask about any line: subtroupe why {shlex.quote(done[0].output)} 1"))
    if report.stopped:
        print(
            printable(f"subtroupe: stopped: {report.stopped}. The same command resumes."),
            file=sys.stderr,
        )


def _planned_learning(learning: LearningReport, *, is_automatic: bool, has_no_price: bool) -> str:
    name = f"{learning.series}, {language_name(learning.language)}"
    if learning.message:
        return f"{name}: nothing is learned now, as {learning.message}."
    first, last = learning.training[0], learning.training[-1]
    return (
        f"{name}: learns its policy {'once ' * is_automatic}from {learning.sentences:,} sentences "
        f"of {first}{f' to {last}' * (first != last)}, in {count(learning.planned_epochs, 'epoch')}"
        + f", for about {learning.estimate.usd:.2f} USD" * (not has_no_price)
        + "; --no-learn turns this off" * is_automatic
        + "."
    )


def _learned(learning: LearningReport) -> Iterator[str]:
    for epoch in learning.epochs:
        yield from epoch_lines(epoch)
    if len(learning.epochs) < learning.planned_epochs:
        yield "Learning ended early, to keep within its share of the cost."
    spend = usage(learning.spend) if learning.spend.input_tokens else "no cost"
    policy = f"policy version {learning.version}" if learning.version else "the built-in policy"
    yield f"{learning.series}, {language_name(learning.language)}: {policy} is frozen; {spend}"


def _notes_on_cues(file: FileReport) -> list[str]:
    by_cause: dict[str, list[int]] = {}
    for change in file.changes:
        by_cause.setdefault(change.cause, []).extend(change.cues)
    for cue, findings in file.flagged.items():
        for finding in (finding for finding in findings if finding.kind in ("term", "doubt")):
            by_cause.setdefault(f"flagged: {finding.detail}", []).append(cue)
    lines = [
        f"cue{'s' * (len(cues) > 1)} {ranges(cues)}: {cause}" for cause, cues in by_cause.items()
    ]
    return lines + [
        f"the source no longer has the cue that you corrected to: {t}" for t in file.lapsed
    ]


def _problem(file: FileReport) -> str | None:
    if file.status == "failed":
        share = f"{len(file.untranslated):,} of {count(file.cues, 'cue')}"
        why = f"subtroupe why {shlex.quote(file.output)} {file.untranslated[0]}"
        return f"{file.source}: the translation failed in {share}; to see how: {why}"
    return f"{file.source}: {file.message}" if file.status == "refused" else None


def _details(file: FileReport) -> str:
    if file.message or not file.cues:
        return f": {file.message}" if file.message else ""
    details = [count(file.cues, "cue")]
    flags = Counter(kind for found in file.flagged.values() for kind in {f.kind for f in found})
    details += [f"{flags[kind]} {words}" for kind, words in FINDINGS.items() if flags[kind]]
    if file.in_second_language:
        details.append(f"{file.in_second_language} with a second language, which was copied")
    if file.untranslated:
        details.append(f"left untranslated: {ranges(file.untranslated)}")
    return f" ({', '.join(details)})"
