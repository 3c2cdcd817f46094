"""`translate`: from paths to a report. Ray starts only if there is something to translate."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.runners.changes import changes_elsewhere, flags_of
from subtroupe.runners.choosing import lacks_pair, made_ready
from subtroupe.runners.gathering import listed, targets_in, tasks_by_series
from subtroupe.runners.glossaries.files import read_glossary
from subtroupe.runners.glossaries.statements import checked_instructions, news_for
from subtroupe.runners.learning.course import course_due
from subtroupe.runners.library import Library
from subtroupe.runners.look_ahead import LookAhead
from subtroupe.runners.outputs import EDITED, NOT_OURS, may_write, write_result
from subtroupe.runners.plan import Course, Plan
from subtroupe.runners.planning import fill_plan
from subtroupe.runners.preference import Preference
from subtroupe.runners.report import (
    LearningReport,
    Observer,
    Report,
    SeriesPlan,
)
from subtroupe.runners.run import Run
from subtroupe.runners.series_log import append_to, load_series
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import Busy, Origin, Store
from subtroupe.runners.task import Task
from subtroupe.subtitles.languages import language_name, language_tag, serves


def translate(
    paths: str | Path | Sequence[str | Path],
    to: str | Sequence[str],
    *,
    source_language: str | None = None,
    series: str | None = None,
    out: str | Path | None = None,
    glossary: str | Path | None = None,
    instructions: str | None = None,
    web: bool = False,
    dry_run: bool = False,
    redo: bool = False,
    force: bool = False,
    limit: int | None = None,
    wait: bool = True,
    settings: Settings | None = None,
    observer: Observer | None = None,
) -> Report:
    """Translates subtitle files, videos, and those in folders. A stop is reported, not raised.

    Without `wait`, a series that another run has is skipped.
    """
    if limit is not None and limit < 1:
        raise BadInput("--limit is a count of files, from 1")
    began, report = time.monotonic(), Report()
    settings, observer = settings or load_settings(), observer or Observer()
    store = Store(settings.store)
    targets = targets_in(to)
    stated = language_tag(source_language) if source_language else None
    terms = read_glossary(Path(glossary)) if glossary else None
    wishes = checked_instructions(instructions)
    library = Library(Preference(stated, targets), series, store)
    found, folder = library.find(listed(paths)), Path(out) if out else None
    by_series = tasks_by_series(found, targets, series, folder, settings, report)
    for task in (task for tasks in by_series for task in tasks):
        task.force = force

    obstacle = partial(_obstacle, library, store, is_beside=not out)
    with ExitStack() as locks:
        plans = []
        for tasks in by_series:
            name, lock = tasks[0].report.series, locks.enter_context(ExitStack())
            if not dry_run and not _take_turn(store, tasks, lock, observer, wait=wait):
                continue
            state = load_series(store.folder(name))
            plan = Plan(name, store, settings, state, tasks, web, lock=lock)
            plan.edits = list(
                news_for(plan.state, targets, terms, wishes, partial(_language_of, tasks))
            )
            fill_plan(plan, obstacle, redo=redo)
            if plan.edits or plan.to_translate or plan.to_restore:
                plans.append(plan)
            else:
                _conclude(plan, targets, report)
        plans = _newest(plans, limit) if limit else plans
        report.plans = [_announce(plan, observer) for plan in _able(plans, report)]
        if not dry_run:
            for plan in plans:
                if plan.edits:
                    append_to(store.make_folder(plan.name), *plan.edits)
                _restore(plan, observer)
                if plan.needs_model:
                    plan.connection = made_ready(plan.connection, settings.cache)
            if busy := _able(plans, report):
                Run(busy, report, observer).perform()
        for plan in plans:
            _conclude(plan, targets, report)
    report.seconds = round(time.monotonic() - began, 1)
    return report


def _take_turn(
    store: Store, tasks: Sequence[Task], lock: ExitStack, observer: Observer, *, wait: bool
) -> bool:
    name = tasks[0].report.series
    try:
        lock.enter_context(
            store.locked(name, partial(observer.waiting_for, name) if wait else None)
        )
    except Busy:
        for task in tasks:
            task.end("skipped", "another run has this series; --wait waits for it")
        return False
    return True


def _newest(plans: Sequence[Plan], limit: int) -> list[Plan]:
    """Keeps the newest sources' tasks. Within a series they still go in story order."""
    tasks = [task for plan in plans for task in plan.to_translate]
    saved = {(t.source.path, t.source.episode): t.source.path.stat().st_mtime for t in tasks[::-1]}
    newest = sorted(saved, key=saved.__getitem__, reverse=True)[:limit]
    ranks = {source: rank for rank, source in enumerate(newest)}

    def rank(task: Task) -> int:
        return ranks.get((task.source.path, task.source.episode), limit)

    for task in (task for task in tasks if rank(task) == limit):
        task.end("skipped", "it is left for a later run by --limit")
    for plan in plans:
        plan.to_translate = [task for task in plan.to_translate if rank(task) < limit]
    return sorted(plans, key=lambda plan: min(map(rank, plan.to_translate), default=limit))


def _conclude(plan: Plan, targets: Sequence[str], report: Report) -> None:
    for task in plan.tasks:
        task.report.flagged = flags_of(plan, task)
    report.files += [file for target in targets for file in changes_elsewhere(plan, target)]
    plan.lock.close()


def _language_of(tasks: Sequence[Task]) -> str:
    return tasks[0].source.name.language or tasks[0].source.language


def _obstacle(library: Library, store: Store, task: Task, *, is_beside: bool) -> str | None:
    source, target = task.source, task.report.language
    if task.output.resolve() == source.path.resolve() or serves(source.language, target):
        return f"{source.path.name} is in {language_name(target)} already"
    if task.force:
        return None
    if not may_write(task, task.output, store):
        is_edited = task.output.is_file() and store.is_translation(task.output)
        return EDITED if is_edited else NOT_OURS
    if supplier := library.supplier(source, target, task.output, is_beside=is_beside):
        return f"{supplier.name} has {language_name(target)} already; --force translates it anyway"
    return None


def _able(plans: Sequence[Plan], report: Report) -> list[Plan]:
    """Those with work left, once the files in languages that their model lacks are refused."""
    errors = []
    for plan in plans:
        for task in [task for task in plan.to_translate if task.report.estimate.calls]:
            if error := lacks_pair(plan.connection, task.source.language, task.report.language):
                task.end("refused", str(error))
                plan.to_translate.remove(task)
                errors.append(error)
    if errors and len(errors) == len(report.files):
        raise errors[0]
    return [plan for plan in plans if plan.to_translate]


def _announce(plan: Plan, observer: Observer) -> SeriesPlan:
    learning = []
    for language in sorted({task.report.language for task in plan.to_translate}):
        if isinstance(course := course_due(plan, language), Course):
            plan.courses.append(course)
            learning.append(course.report)
        elif course:
            learning.append(LearningReport(plan.title, language, message=course))
    estimates = [task.report.estimate for task in plan.to_translate] + [
        a.estimate for a in learning
    ]
    total, episodes = sum(estimates, LookAhead(plan).estimate()), len(plan.to_translate)
    summary = SeriesPlan(
        plan.title, plan.connection.model, plan.preset.name, episodes, total, plan.web, learning
    )
    observer.planned(summary)
    return summary


def _restore(plan: Plan, observer: Observer) -> None:
    for task, take in plan.to_restore:
        write_result(task, take.finished, Origin(plan.folder, take.id), plan.store, "restored")
        observer.finished(task.report)
