"""Tells the user which lines a change to memory reaches."""

from collections.abc import Iterator
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.projections.series import Flags
from subtroupe.runners.flags import approved_cues, flags_on
from subtroupe.runners.outputs import require_writable, write_file
from subtroupe.runners.plan import Plan
from subtroupe.runners.report import FileReport, LineChange, Report
from subtroupe.runners.tables import as_csv
from subtroupe.runners.task import Task
from subtroupe.subtitles.document import clock
from subtroupe.subtitles.reading import parse

_HEADER = ("file", "episode", "language", "cue", "time", "source", "before", "after", "cause")


def changes_elsewhere(plan: Plan, language: str) -> Iterator[FileReport]:
    """Finished episodes that the run was not given, so that it can only point them out."""
    given = {task.key for task in plan.tasks}
    for take in plan.state.current_takes(language):
        finished, episode = take.finished, take.finished.work.episode
        if (language, episode) in given:
            continue
        if causes := plan.outdated_among(finished.lines, language, episode):
            cues, changes = parse(finished.output).cues, []
            for line, cause in ((finished.lines[place], cause) for place, cause in causes.items()):
                if numbers := finished.output_cues(line.cues):
                    changes.append(
                        LineChange(
                            numbers, cues[numbers[0] - 1].start_ms, line.source, line.text, cause
                        )
                    )
            output = plan.store.path_of(take.id) or f"{plan.title} {episode}"
            message = "it has cues to redo; translate its source too"
            yield FileReport(
                "",
                output,
                plan.title,
                episode,
                language,
                "skipped",
                message,
                changes=tuple(changes),
            )


def flags_of(plan: Plan, task: Task) -> Flags:
    """Those that the user has not approved."""
    take = next((t for t in plan.state.takes.get(task.key, ()) if t.id == task.take), None)
    if not take:
        return task.report.flagged
    flags, steps = flags_on(plan.state, take.id, take.finished), plan.state.users.steps[task.key]
    if flags and steps.standing and take in plan.takes_of_source(task):
        cues = parse(task.source.text).cues, parse(take.finished.output).cues
        for cue in approved_cues(steps, take.finished, flags, *cues):
            flags.pop(cue, None)
    return flags


def require_changes_file(path: Path) -> None:
    """It may replace an earlier list of changes, but never a glossary."""
    require_writable(path)
    if path.exists() and not path.read_bytes().startswith(as_csv(_HEADER, []).encode()):
        raise BadInput(f"{path} exists, and is not a list of changes; choose another name")


def write_changes(report: Report, path: Path) -> None:
    rows = (
        (
            file.output,
            file.episode,
            file.language,
            c.cues[0],
            clock(c.start_ms),
            c.source,
            c.before,
            c.after,
            c.cause,
        )
        for file in report.files
        for c in file.changes
        if c.cues
    )
    write_file(path, as_csv(_HEADER, rows))
