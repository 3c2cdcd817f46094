"""What a run has to do for one series, worked out from its log before anything is started."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.troupe import default_policy
from subtroupe.errors import BadInput, cause_of
from subtroupe.events.digest import digest_text
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeStarted, ModelCalled, RedoOrdered
from subtroupe.projections.memory import for_episode
from subtroupe.projections.series import FOLDED_KINDS, FinishedTake, Series
from subtroupe.projections.spend import Spend
from subtroupe.projections.transcript import reusable_lines
from subtroupe.runners.choosing import choose_connection, model_for
from subtroupe.runners.code_version import code_version
from subtroupe.runners.estimate import estimate
from subtroupe.runners.outputs import holds, require_writable
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import IMPORTED_FILE, Store
from subtroupe.runners.task import Task

MOST_TRIES = 3  # At the cues that fail, so that cron does not pay for them for ever.


@dataclass
class Plan:
    name: str
    store: Store
    settings: Settings
    state: Series
    redo: RedoOrdered | None = None
    to_translate: list[Task] = field(default_factory=list)
    to_restore: list[tuple[Task, FinishedTake]] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return self.store.folder(self.name)

    @property
    def title(self) -> str:
        """As first spelled, so that another spelling does not change the requests."""
        return self.state.last_run.series if self.state.last_run else self.name

    @cached_property
    def preset(self) -> str:
        remembered = self.state.last_run.preset if self.state.last_run else "standard"
        return self.settings.quality or remembered

    @cached_property
    def connection(self) -> Connection:
        imported = (self.folder / IMPORTED_FILE).exists()
        return choose_connection(self.settings, self.state.last_run, imported)

    @property
    def needs_model(self) -> bool:
        return any(task.report.estimate.calls for task in self.to_translate)

    def finished_take(self, task: Task) -> FinishedTake | None:
        """The take that this task would only repeat."""
        takes = self._takes_of_source(task)
        if not takes or not (same := [t for t in takes if t.finished.delivery == task.delivery]):
            return None
        if not same[0].finished.untranslated:
            return same[0]
        tries = sum(take.model == model_for(self.settings, self.state.last_run) for take in same)
        return same[0] if tries >= MOST_TRIES and same[0] is takes[0] else None

    def has_other_source(self, task: Task) -> bool:
        """A finished file is not bought again when subtitles in another language arrive."""
        return not task.source.preference.stated and any(
            take.finished.source_language not in ("", task.source.language)
            and holds(task.output, take.finished.output)
            for take in self.state.standing_takes(*task.key)
        )

    def _takes_of_source(self, task: Task) -> list[FinishedTake]:
        source_hash = digest_text(task.source.text)
        takes = self.state.standing_takes(*task.key)
        return [take for take in takes if take.finished.source_hash == source_hash]

    def start_of(self, task: Task) -> EpisodeStarted:
        language, episode = task.key
        earlier = self._takes_of_source(task) or self.state.standing_takes(language, episode)
        return EpisodeStarted(
            title=self.title,
            episode=episode,
            edition=self.state.next_edition(language, episode),
            source_language=task.source.language,
            language=language,
            source=task.source.text,
            model=self.connection.model,
            preset=PRESETS[self.preset],
            policy=default_policy(),
            norms=task.norms,
            memory=for_episode(self.state.memory_for(language, episode), task.sentences),
            earlier_lines=earlier[0].finished.lines if earlier else (),
            code_version=code_version(),
            delivery=task.delivery,
        )

    def estimate(self, task: Task) -> Spend:
        """Leaves out sentences that will be reused, and replies that a stopped run paid for."""
        started = self.start_of(task)
        reused = reusable_lines(task.sentences, started.earlier_lines, started.memory)
        wanted = [sentence for sentence in task.sentences if sentence.id not in reused]
        whole = estimate(wanted, self.preset, self.connection.price)
        if not whole.calls:
            return whole
        paid = Spend.of(call for _, call in self.calls_of(started.id))
        # At least one call, since a task with none is done without a model.
        return whole.scaled(max(1 - paid.output_tokens / whole.output_tokens, 1 / whole.calls))

    def calls_of(self, take: str) -> list[tuple[int, ModelCalled]]:
        """With their places in the log."""
        if not self.store.has(self.name):
            return []
        with open_log(self.folder) as log:
            entries = read_events(log, ModelCalled, take=take)
        return [(entry.seq, entry.event) for entry in entries]


def plan_series(
    name: str,
    tasks: Sequence[Task],
    store: Store,
    settings: Settings,
    obstacle: Callable[[Task], str | None],
    *,
    redo: bool,
) -> Plan:
    """`obstacle` says why a task's output is not to be written, if it is not."""
    plan = Plan(name, store, settings, _state(name, store))
    if redo:
        _order_redo(plan, [task for task in tasks if _is_free(task, obstacle)])
    for task in tasks:
        if task.report.status != "pending":
            continue
        done = plan.finished_take(task)
        if done and holds(task.output_for(done.finished), done.finished.output):
            task.end_with(done.finished, "unchanged")
        elif not _is_free(task, obstacle):
            continue
        elif done:
            plan.to_restore.append((task, done))
        elif plan.has_other_source(task):
            task.end("unchanged", "it was translated from another language; --redo starts over")
        else:
            task.report.estimate = plan.estimate(task)
            plan.to_translate.append(task)
    return plan


def _is_free(task: Task, obstacle: Callable[[Task], str | None]) -> bool:
    """Ends a task that is not."""
    try:
        if reason := obstacle(task):
            task.end("skipped", reason)
        else:
            require_writable(task.output)
    except (BadInput, OSError) as error:
        task.end("refused", cause_of(error))
    return task.report.status == "pending"


def _state(name: str, store: Store) -> Series:
    if not store.has(name):
        return Series()
    with open_log(store.folder(name)) as log:
        return Series.of((entry.take, entry.event) for entry in read_events(log, *FOLDED_KINDS))


def _order_redo(plan: Plan, tasks: Sequence[Task]) -> None:
    """A redo that was stopped goes on where it was, and does not start over."""
    state = plan.state
    resumed = state.last_redo if any(state.owes_redo(*task.key) for task in tasks) else {}
    editions: dict[str, dict[str, int]] = {}
    for language, episode in (task.key for task in tasks):
        edition = resumed.get(language, {}).get(episode) or state.next_edition(language, episode)
        editions.setdefault(language, {})[episode] = edition
    plan.redo = RedoOrdered(editions)
    state.apply("", plan.redo)
