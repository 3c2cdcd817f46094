"""Goes through the series that a run was given, and plans those that have anything to do."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

from subtroupe.runners.changes import changes_elsewhere, flags_of
from subtroupe.runners.glossaries.files import GlossaryFile
from subtroupe.runners.glossaries.statements import news_for
from subtroupe.runners.library import Library
from subtroupe.runners.outputs import EDITED, NOT_OURS, may_write
from subtroupe.runners.plan import Plan
from subtroupe.runners.planning import fill_plan
from subtroupe.runners.report import (
    Observer,
    Report,
)
from subtroupe.runners.series_log import load_series
from subtroupe.runners.settings import Settings
from subtroupe.runners.settled import Settled
from subtroupe.runners.store import Busy, Store
from subtroupe.runners.task import Task
from subtroupe.subtitles.languages import language_name, serves


@dataclass
class Scan:
    settings: Settings
    library: Library
    targets: Sequence[str]
    glossary: GlossaryFile | None
    instructions: str | None
    web: bool
    is_beside: bool
    options: str  # Names all that was asked for.
    dry_run: bool

    def plan(self, tasks: list[Task], report: Report, *, redo: bool) -> Plan | None:
        """None if there is nothing to do."""
        name, store = tasks[0].report.series, Store(self.settings.store)
        settled = Settled(store.folder(name), tasks, self.options)
        if not redo and settled.recall():
            return None
        plan = Plan(name, store, self.settings, load_series(store.folder(name)), tasks, self.web)
        language = partial(_language_of, tasks)
        plan.edits = list(
            news_for(plan.state, self.targets, self.glossary, self.instructions, language)
        )
        fill_plan(
            plan, partial(_obstacle, self.library, store, is_beside=self.is_beside), redo=redo
        )
        if plan.edits or plan.to_translate or plan.to_restore:
            return plan
        if not self.conclude(plan, report) and not (self.dry_run or redo):
            settled.remember()
        return None

    def conclude(self, plan: Plan, report: Report) -> bool:
        """Returns whether episodes that the run was not given have cues to redo."""
        for task in plan.tasks:
            task.report.flagged = flags_of(plan, task)
        elsewhere = [file for target in self.targets for file in changes_elsewhere(plan, target)]
        report.files += elsewhere
        return bool(elsewhere)

    def spare_the_next(self, plan: Plan) -> None:
        """Plans once more, so that the next scan finds the series settled."""
        if all(task.take for task in plan.to_translate):
            with suppress(Busy), plan.store.locked(plan.name):
                self.plan([task.anew() for task in plan.tasks], Report(), redo=False)


def take_turn(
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


def newest(plans: Sequence[Plan], limit: int) -> list[Plan]:
    """Keeps the newest sources' tasks. Within a series they still go in story order."""
    tasks = [task for plan in plans for task in plan.to_translate]
    saved = {(t.source.path, t.source.episode): t.source.path.stat().st_mtime for t in tasks[::-1]}
    chosen = sorted(saved, key=saved.__getitem__, reverse=True)[:limit]
    ranks = {source: rank for rank, source in enumerate(chosen)}

    def rank(task: Task) -> int:
        return ranks.get((task.source.path, task.source.episode), limit)

    for task in (task for task in tasks if rank(task) == limit):
        task.end("skipped", "it is left for a later run by --limit")
    for plan in plans:
        plan.to_translate = [task for task in plan.to_translate if rank(task) < limit]
    return sorted(plans, key=lambda plan: min(map(rank, plan.to_translate), default=limit))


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
