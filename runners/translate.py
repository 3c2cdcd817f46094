"""`translate`: from paths to a report. Ray starts only if there is something to translate."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.events.digest import digest_bytes
from subtroupe.runners.choosing import lacks_pair, made_ready
from subtroupe.runners.gathering import listed, targets_in, tasks_by_series
from subtroupe.runners.glossaries.files import read_glossary
from subtroupe.runners.glossaries.statements import checked_instructions
from subtroupe.runners.learning.course import course_due
from subtroupe.runners.library import Library
from subtroupe.runners.look_ahead import LookAhead
from subtroupe.runners.outputs import write_result
from subtroupe.runners.plan import Course, Plan
from subtroupe.runners.preference import Preference
from subtroupe.runners.report import (
    LearningReport,
    Observer,
    Report,
    SeriesPlan,
)
from subtroupe.runners.run import Run
from subtroupe.runners.scan import Scan, newest, take_turn
from subtroupe.runners.series_log import append_to
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import Origin, Store
from subtroupe.subtitles.languages import language_tag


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

    glossary_hash = digest_bytes(Path(glossary).read_bytes()) if glossary else ""
    options = repr((settings, stated, glossary_hash, wishes, force, bool(out)))
    scan = Scan(settings, library, targets, terms, wishes, web, not out, options, dry_run)
    with ExitStack() as locks:
        plans = []
        for tasks in by_series:
            lock = locks.enter_context(ExitStack())
            is_ours = dry_run or take_turn(store, tasks, lock, observer, wait=wait)
            if is_ours and (plan := scan.plan(tasks, report, redo=redo)):
                plan.lock = lock
                plans.append(plan)
            else:
                lock.close()
        plans = newest(plans, limit) if limit else plans
        carry_out(plans, report, observer, dry_run=dry_run)
    for plan in plans:
        scan.conclude(plan, report)
        if not dry_run and not report.stopped:
            scan.spare_the_next(plan)
    report.seconds = round(time.monotonic() - began, 1)
    return report


def carry_out(plans: Sequence[Plan], report: Report, observer: Observer, *, dry_run: bool) -> None:
    report.plans = [_announce(plan, observer) for plan in _able(plans, report)]
    if dry_run:
        return
    for plan in plans:
        if plan.edits:
            append_to(plan.store.make_folder(plan.name), *plan.edits)
        _restore(plan, observer)
        if plan.needs_model:
            hears = any(map(plan.video, plan.to_translate))
            plan.connection = made_ready(plan.connection, plan.settings, hears=hears)
    if busy := _able(plans, report):
        Run(busy, report, observer).perform()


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
    has_dictionary = any(plan.dictionary(t.source.language) != "off" for t in plan.to_translate)
    is_asked_for = (
        "dictionary" in plan.settings.model_fields_set and plan.settings.dictionary != "off"
    )
    summary = SeriesPlan(
        plan.title,
        plan.connection.model,
        plan.preset.name,
        episodes,
        total,
        plan.web,
        learning,
        plan.connection.batch,
        has_dictionary,
        is_asked_for and bool(episodes) and not has_dictionary,
        sum(bool(plan.video(task)) for task in plan.to_translate) if plan.settings.video else None,
    )
    observer.planned(summary)
    return summary


def _restore(plan: Plan, observer: Observer) -> None:
    for task, take in plan.to_restore:
        write_result(task, take.finished, Origin(plan.folder, take.id), plan.store, "restored")
        observer.finished(task.report)
