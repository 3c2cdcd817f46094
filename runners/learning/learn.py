"""`learn`: learns a policy now, from a larger sample than `translate` takes by itself."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from subtroupe.errors import BadInput, cause_of
from subtroupe.projections.spend import Spend
from subtroupe.runners.choosing import lacks_pair, made_ready
from subtroupe.runners.gathering import listed, targets_in, tasks_by_series
from subtroupe.runners.learning.course import EPOCHS, course_asked_for
from subtroupe.runners.learning.syllabus import Syllabus
from subtroupe.runners.library import Library
from subtroupe.runners.plan import Plan
from subtroupe.runners.preference import Preference
from subtroupe.runners.report import LearningReport, Observer, Report, SeriesPlan
from subtroupe.runners.run import Run
from subtroupe.runners.series_log import load_series
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import Store
from subtroupe.subtitles.languages import language_tag

MOST_EPOCHS = 20
FROZEN = "its policy is learned and frozen; --redo learns further"


def learn(
    paths: str | Path | Sequence[str | Path],
    to: str | Sequence[str],
    *,
    source_language: str | None = None,
    series: str | None = None,
    epochs: int = EPOCHS,
    redo: bool = False,
    dry_run: bool = False,
    settings: Settings | None = None,
    observer: Observer | None = None,
) -> Report:
    """From these episodes and those in the series' log. It writes no subtitles."""
    began, report = time.monotonic(), Report()
    settings, observer = settings or load_settings(), observer or Observer()
    store, targets = Store(settings.store), targets_in(to)
    if not 1 <= epochs <= MOST_EPOCHS:
        raise BadInput(f"--epochs is from 1 to {MOST_EPOCHS}")
    stated = language_tag(source_language) if source_language else None
    found = Library(Preference(stated, targets), series, store).find(listed(paths))
    # The split is recorded for good, so a file that is at fault stops it.
    given = Report()
    by_series = tasks_by_series(found, targets, series, None, settings, given)
    if refused := next((file for file in given.files if file.status == "refused"), None):
        raise BadInput(f"{refused.source}: {refused.message}")
    named = [(tasks[0].report.series, tasks) for tasks in by_series]
    if not named:
        if not series:
            raise BadInput("name the episodes' sources, or a --series that has been translated")
        store.existing_folder(series)
    with ExitStack() as locks:
        plans = []
        for name, tasks in named or [(series or "", [])]:
            if not dry_run:
                locks.enter_context(store.locked(name, partial(observer.waiting_for, name)))
            plans.append(Plan(name, store, settings, load_series(store.folder(name)), tasks))
            report.plans.append(_planned(plans[-1], targets, epochs, redo=redo))
        for summary in report.plans:
            observer.planned(summary)
        if not dry_run and (busy := [plan for plan in plans if plan.courses]):
            for plan in busy:
                plan.connection = made_ready(plan.connection, settings)
                _require_pairs(plan)
            Run(busy, report, observer).perform()
    report.seconds = round(time.monotonic() - began, 1)
    return report


def _planned(plan: Plan, targets: Sequence[str], epochs: int, *, redo: bool) -> SeriesPlan:
    model, learning = plan.connection.model, []
    for language in targets:
        history = plan.state.policies.of[language]
        if history.is_frozen(model) and not redo:
            version = history.in_use(model).number
            learning.append(LearningReport(plan.title, language, message=FROZEN, version=version))
            continue
        try:
            plan.courses.append(course_asked_for(Syllabus(plan, language), plan, epochs))
        except BadInput as error:
            raise BadInput(f"{plan.title}: {cause_of(error)}") from None
        learning.append(plan.courses[-1].report)
    _require_pairs(plan)
    total = sum((each.estimate for each in learning), Spend())
    return SeriesPlan(plan.title, model, plan.preset.name, 0, total, learning=learning)


def _require_pairs(plan: Plan) -> None:
    for started in (course.started for course in plan.courses):
        if error := lacks_pair(plan.connection, started.source_language, started.language):
            raise error
