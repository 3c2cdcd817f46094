"""From the paths and languages that a user names to tasks, series by series."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from subtroupe.errors import BadInput, cause_of
from subtroupe.projections.story import story_order
from subtroupe.runners.library import Unusable
from subtroupe.runners.report import FileReport, Report, Status
from subtroupe.runners.settings import Settings
from subtroupe.runners.source import Source
from subtroupe.runners.store import series_key
from subtroupe.runners.task import Task
from subtroupe.subtitles.languages import language_tag


def targets_in(to: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(language_tag, to.split(",") if isinstance(to, str) else to)))


def listed(paths: str | Path | Sequence[str | Path]) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]


def tasks_by_series(
    found: Sequence[Source | Unusable],
    targets: Sequence[str],
    series: str | None,
    out: Path | None,
    settings: Settings,
    report: Report,
) -> list[list[Task]]:
    """In one order for all runs, so that none deadlocks when it takes their locks."""
    by_series: dict[str, list[Task]] = {}
    for task in _tasks(found, targets, series, out, settings, report):
        by_series.setdefault(series_key(task.report.series), []).append(task)
    return [by_series[key] for key in sorted(by_series)]


def _tasks(
    found: Sequence[Source | Unusable],
    targets: Sequence[str],
    series: str | None,
    out: Path | None,
    settings: Settings,
    report: Report,
) -> Iterator[Task]:
    """In story order. Every file goes into the report, and one that is refused stops no other."""
    sources = [each for each in found if isinstance(each, Source)]
    sources.sort(key=lambda s: (series_key(series or s.video.place.series), story_order(s.episode)))
    claimed: dict[Path, Source] = {}
    for source, target in ((source, target) for source in sources for target in targets):
        name = series or source.video.place.series
        file = FileReport(str(source.path), "", name, source.episode, target)
        report.files.append(file)
        try:
            output = source.output(target, out, settings.format)
        except (BadInput, OSError) as error:
            file.status, file.message = "refused", cause_of(error)
            continue
        file.output = str(output)
        if (first := claimed.setdefault(output.absolute(), source)) is source:
            yield Task(source, output, settings, file)
        else:
            # Two tracks of one video are a choice, but two videos would lose a translation.
            file.status = "skipped" if first.video is source.video else "refused"
            file.message = f"its translation would have the same name as that of {first.path}"
    for path, reason, is_refusal in (each for each in found if isinstance(each, Unusable)):
        status: Status = "refused" if is_refusal else "skipped"
        report.files.append(FileReport(str(path), "", "", "", "", status, reason))
