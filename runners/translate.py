"""`translate`: from paths to a report. Ray starts only if there is something to translate."""

import secrets
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from subtroupe.actors.gateway.ledger import Limits
from subtroupe.errors import BadInput
from subtroupe.projections.series import story_order
from subtroupe.projections.spend import Spend
from subtroupe.runners.choosing import made_ready, require_pairs
from subtroupe.runners.outputs import require_writable, write_output
from subtroupe.runners.planning import Plan, Task, plan_series
from subtroupe.runners.report import FileReport, Observer, Report, SeriesPlan
from subtroupe.runners.run import Run
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.sources import SourceFile, find_sources, read_source
from subtroupe.runners.store import Origin, Store, series_key
from subtroupe.subtitles.languages import language_name, language_tag


def translate(
    paths: str | Path | Sequence[str | Path],
    to: str | Sequence[str],
    *,
    source_language: str | None = None,
    series: str | None = None,
    out: str | Path | None = None,
    dry_run: bool = False,
    redo: bool = False,
    force: bool = False,
    settings: Settings | None = None,
    observer: Observer | None = None,
) -> Report:
    """Translates subtitle files, and those in folders. A stop is reported, not raised."""
    began, report = time.monotonic(), Report()
    settings, observer = settings or load_settings(), observer or Observer()
    store = Store(settings.store)
    targets = list(dict.fromkeys(map(language_tag, to.split(",") if isinstance(to, str) else to)))
    stated = language_tag(source_language) if source_language else None
    named = [Path(path) for path in ([paths] if isinstance(paths, str | Path) else paths)]

    by_series: dict[str, list[Task]] = {}
    sources = find_sources(named, stated, targets, store)
    for source in sorted(
        sources, key=lambda s: (series or s.name.series, story_order(s.name.episode))
    ):
        for task in _tasks(source, stated, targets, series, Path(out) if out else None, report):
            by_series.setdefault(series_key(task.report.series), []).append(task)

    with ExitStack() as locks:
        plans = []
        for _, tasks in sorted(by_series.items()):  # One order for all runs, so none deadlocks.
            name = tasks[0].report.series
            if not dry_run:
                locks.enter_context(store.locked(name, partial(observer.waiting_for, name)))
            plans.append(plan_series(name, tasks, store, settings, redo=redo, force=force))
        busy = [plan for plan in plans if plan.to_translate]
        report.plans = [_announce(plan, observer) for plan in busy]
        if not dry_run:
            for plan in plans:
                _restore(plan, observer)
            for plan in busy:
                plan.connection = made_ready(plan.connection, plan.pairs, settings.cache)
            if busy:
                caps = settings.budget, settings.monthly_cap, settings.token_cap
                limits = Limits(store.ledger, secrets.token_hex(8), *caps)
                Run(busy, limits, report, observer, force=force).perform(settings.ray)
    report.seconds = round(time.monotonic() - began, 1)
    return report


def _tasks(
    source: SourceFile,
    stated_language: str | None,
    targets: Sequence[str],
    series: str | None,
    out: Path | None,
    report: Report,
) -> list[Task]:
    """Adds the file to the report. One that cannot be used is refused there; the rest go on."""
    tasks, read = [], None
    for target in targets:
        output = source.output(target, out)
        name = source.name
        file = FileReport(
            str(source.path), str(output), series or name.series, name.episode, target
        )
        try:
            task = Task(*(read := read or read_source(source, stated_language)), file)
            if task.source_language == target or output.resolve() == source.path.resolve():
                raise BadInput(f"it is in {language_name(target)} already")
            if twin := next((f for f in report.files if f.output == file.output), None):
                raise BadInput(f"its translation would have the same name as that of {twin.source}")
            require_writable(output)
            tasks.append(task)
        except (BadInput, OSError) as error:
            file.status, file.message = "refused", getattr(error, "strerror", None) or str(error)
        report.files.append(file)
    return tasks


def _announce(plan: Plan, observer: Observer) -> SeriesPlan:
    require_pairs(plan.connection, plan.pairs)
    for task in plan.to_translate:
        task.report.estimate = plan.estimate(task)
    total = sum((task.report.estimate for task in plan.to_translate), Spend())
    summary = SeriesPlan(
        plan.title, plan.connection.model, plan.preset, len(plan.to_translate), total
    )
    observer.planned(summary)
    return summary


def _restore(plan: Plan, observer: Observer) -> None:
    for task, take in plan.to_restore:
        write_output(task.output, take.finished.output, Origin(plan.folder, take.id), plan.store)
        task.report.status = "restored"
        task.note_result(take.finished)
        observer.finished(task.report)
