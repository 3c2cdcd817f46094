"""From the paths and languages that a user names to tasks, series by series."""

from collections.abc import Sequence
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
    """Series come in one order for all runs, so that none deadlocks when it takes their locks.

    Tasks are in story order. Every file goes into the report, and a refused one stops no other.
    """
    by_series: dict[str, list[Task]] = {}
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
            by_series.setdefault(series_key(name), []).append(Task(source, output, settings, file))
        else:
            # Two tracks of one video are a choice, but two videos would lose a translation.
            file.status = "skipped" if first.video is source.video else "refused"
            file.message = f"its translation would have the same name as that of {first.path}"
    for path, reason, is_refusal in (each for each in found if isinstance(each, Unusable)):
        status: Status = "refused" if is_refusal else "skipped"
        report.files.append(FileReport(str(path), "", "", "", "", status, reason))
    return list(by_series.values())
