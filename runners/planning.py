"""What a run has to do for one series, worked out from its log before anything is started."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.troupe import default_policy
from subtroupe.events.digest import digest_text
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeFinished, EpisodeStarted, ModelCalled, RedoOrdered
from subtroupe.projections.memory import for_episode
from subtroupe.projections.series import FOLDED_KINDS, FinishedTake, Series
from subtroupe.projections.spend import Spend
from subtroupe.projections.transcript import reusable_lines
from subtroupe.runners.choosing import choose_connection
from subtroupe.runners.code_version import code_version
from subtroupe.runners.estimate import estimate
from subtroupe.runners.outputs import NOT_OURS, holds, may_overwrite
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.report import FileReport
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import IMPORTED_FILE, Store
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.script import Script, Sentence


@dataclass
class Task:
    """One source file into one language."""

    text: str
    source_language: str
    report: FileReport

    @property
    def output(self) -> Path:
        return Path(self.report.output)

    @property
    def key(self) -> tuple[str, str]:
        return self.report.language, self.report.episode

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        norms = norms_for(self.report.language)
        return Script(parse(self.text), self.source_language, norms).sentences

    def note_result(self, finished: EpisodeFinished) -> None:
        self.report.cues, self.report.flagged = finished.cues, finished.flagged
        self.report.untranslated = finished.untranslated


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
    def pairs(self) -> list[tuple[str, str]]:
        return sorted({(task.source_language, task.report.language) for task in self.to_translate})

    def start_of(self, task: Task) -> EpisodeStarted:
        language, episode = task.key
        earlier = self.state.standing_take(language, episode)
        return EpisodeStarted(
            title=self.title,
            episode=episode,
            edition=self.state.next_edition(language, episode),
            source_language=task.source_language,
            language=language,
            source=task.text,
            model=self.connection.model,
            preset=PRESETS[self.preset],
            policy=default_policy(),
            norms=norms_for(language),
            memory=for_episode(self.state.memory_for(language, episode), task.sentences),
            earlier_lines=earlier.finished.lines if earlier else (),
            code_version=code_version(),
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
        return whole.scaled(max(1 - paid.output_tokens / whole.output_tokens, 0.05))

    def calls_of(self, take: str) -> list[tuple[int, ModelCalled]]:
        """With their places in the log."""
        if not self.store.has(self.name):
            return []
        with open_log(self.folder) as log:
            entries = read_events(log, ModelCalled, take=take)
        return [(entry.seq, entry.event) for entry in entries]


def plan_series(
    name: str, tasks: Sequence[Task], store: Store, settings: Settings, *, redo: bool, force: bool
) -> Plan:
    plan = Plan(name, store, settings, _state(name, store))
    writable = []
    for task in tasks:
        if force or may_overwrite(task.output, store):
            writable.append(task)
        else:
            task.report.status, task.report.message = "skipped", NOT_OURS
    if redo:
        _order_redo(plan, writable)
    for task in writable:
        take = plan.state.standing_take(*task.key, digest_text(task.text))
        if take is None or take.finished.untranslated:
            plan.to_translate.append(task)
        elif holds(task.output, take.finished.output):
            task.report.status = "unchanged"
            task.note_result(take.finished)
        else:
            plan.to_restore.append((task, take))
    return plan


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
