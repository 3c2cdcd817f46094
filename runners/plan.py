"""What a run knows of one series, and what it has to do for it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from subtroupe.actors.dictionary.entry import filed_under
from subtroupe.actors.dictionary.volume import volumes_in
from subtroupe.actors.gateway.connection import NEOAMT, OFFLINE, Connection, Price
from subtroupe.actors.gateway.local.models import require_video_extra
from subtroupe.errors import BadInput
from subtroupe.events.digest import digest_text
from subtroupe.events.entries import Memory
from subtroupe.events.stored import LearningStarted, RedoOrdered, SplitRecorded, UsersWord
from subtroupe.events.values import AcceptedLine, DictionaryUse, Preset
from subtroupe.projections.dependencies import outdated
from subtroupe.projections.series import FinishedTake, Series
from subtroupe.runners.choosing import (
    choose_connection,
    role_efforts,
    role_models,
    searcher_for,
    with_role_models,
)
from subtroupe.runners.estimate import ROLE_SHARES
from subtroupe.runners.presets import PRESETS, adjusted, for_offline
from subtroupe.runners.report import LearningReport
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import IMPORTED_FILE, Store
from subtroupe.runners.task import Task
from subtroupe.subtitles.corrections import Correction
from subtroupe.subtitles.recurring import recurring_names
from subtroupe.subtitles.video import FOOTAGE_SUFFIXES, opened


@dataclass
class Course:
    """Learning that a run is to do, for one language."""

    split: SplitRecorded
    started: LearningStarted
    report: LearningReport
    before: Task | None = None  # The first to gain by it.
    # If it is limited: its share of the estimates, and each training episode's estimate.
    allowance_usd: float | None = None
    training_usd: dict[str, float] = field(default_factory=dict)


@dataclass
class Plan:
    name: str
    store: Store
    settings: Settings
    state: Series
    tasks: list[Task]
    may_search_web: bool = False
    edits: list[UsersWord] = field(default_factory=list)  # In the state, but not yet in the log.
    redo: RedoOrdered | None = None
    to_translate: list[Task] = field(default_factory=list)
    to_restore: list[tuple[Task, FinishedTake]] = field(default_factory=list)
    courses: list[Course] = field(default_factory=list)
    lock: ExitStack = field(default_factory=ExitStack)  # Closed when nothing more is to be done.
    _videos: dict[Path, str] = field(default_factory=dict)
    _whole_memory: dict[str, Memory] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.store.folder(self.name)

    @property
    def title(self) -> str:
        """As first spelled, so that another spelling does not change the requests."""
        return self.state.last_run.series if self.state.last_run else self.name

    @cached_property
    def preset(self) -> Preset:
        remembered = self.state.last_run.preset if self.state.last_run else "standard"
        preset = adjusted(PRESETS[self.settings.quality or remembered], self.settings)
        preset = replace(preset, models=role_models(self.settings, self.connection.model))
        if self.connection.provider == OFFLINE:
            return for_offline(preset)
        return replace(preset, efforts=role_efforts(self.settings))

    @cached_property
    def connection(self) -> Connection:
        imported = (self.folder / IMPORTED_FILE).exists()
        own = choose_connection(self.settings, self.state.last_run, imported)
        return with_role_models(own, self.settings)

    @cached_property
    def price(self) -> Price:
        """For estimates: the roles' prices, by their usual shares of the work."""
        models = self.preset.models
        prices = {
            role: self.connection.for_model(models.get(role, "")).price for role in ROLE_SHARES
        }
        rates = ([ROLE_SHARES[role] * rate for rate in p.rates] for role, p in prices.items())
        return Price(*map(sum, zip(*rates, strict=True))) if models else self.connection.price

    @cached_property
    def web(self) -> str:
        return searcher_for(self.connection, self.preset) if self.may_search_web else ""

    def dictionary(self, source_language: str) -> DictionaryUse:
        """How it is used, if it has the language and any translator can use it."""
        use, connection = self.settings.dictionary, self.connection
        can_use = connection.provider != OFFLINE and (self.preset.tools or use == "pasted")
        has_trained = any(other.provider == NEOAMT for other in connection.others)
        if use == "off" or not self.preset.retrieval or not (can_use or has_trained):
            return "off"
        return use if self._dictionary_languages & {filed_under(source_language), ""} else "off"

    def video(self, task: Task) -> str:
        """The one that its translators may see and hear."""
        if self.settings.video and (self.connection.provider == OFFLINE or not self.preset.tools):
            raise BadInput(
                "--video needs translators with tools: a chat model, and not --quality draft"
            )
        file = task.source.video.file
        if not (self.settings.video and file and file.suffix.lower() in FOOTAGE_SUFFIXES):
            return ""
        require_video_extra()
        if file not in self._videos:
            self._videos[file] = ""
            with suppress(BadInput), opened(file):
                self._videos[file] = str(file.absolute())
        return self._videos[file]

    @cached_property
    def _dictionary_languages(self) -> set[str]:
        return {name for v in volumes_in(self.store.dictionary) for name in v.colophon.languages}

    @property
    def needs_model(self) -> bool:
        return bool(self.courses) or any(task.report.estimate.calls for task in self.to_translate)

    @cached_property
    def recurring(self) -> dict[str, float]:
        """In the episodes that are finished and those that will be, so the same after a stop."""
        records = (r for language in self.state.languages for r in self.state.records(language))
        texts = {line.source for record in records for line in record.lines}
        texts |= {sentence.text for task in self.to_translate for sentence in task.sentences}
        return recurring_names(sorted(texts), self.to_translate[0].source.language)

    def takes_of_source(self, task: Task) -> list[FinishedTake]:
        """The latest first."""
        source_hash = digest_text(task.source.text)
        takes = self.state.standing_takes(*task.key)
        return [take for take in takes if take.finished.source_hash == source_hash]

    def earlier_take(self, task: Task) -> FinishedTake | None:
        """The one whose lines a new take starts from."""
        takes = self.takes_of_source(task) or self.state.standing_takes(*task.key)
        return self.state.locked_take(*task.key) or next(iter(takes), None)

    def earlier_lines(self, task: Task) -> tuple[AcceptedLine, ...]:
        """Of a translation that a redo has set aside, only the user's lines are left."""
        if earlier := self.earlier_take(task):
            return earlier.finished.lines
        lines = [a for take in self.state.takes.get(task.key, [])[-1:] for a in take.finished.lines]
        said = Counter(line.source for line in lines)
        # Without its neighbours, a line that is said twice would be taken for the other.
        return tuple(line for line in lines if line.corrected and said[line.source] == 1)

    def corrections(self, task: Task) -> tuple[Correction, ...]:
        return self.state.users.steps[task.key].corrections

    def outdated(self, task: Task) -> dict[int, str]:
        return self.outdated_among(self.earlier_lines(task), *task.key)

    def outdated_among(
        self, lines: Sequence[AcceptedLine], language: str, episode: str
    ) -> dict[int, str]:
        users = self.state.users.memory(language, episode)
        if self.state.locked_take(language, episode):
            return {}
        sent_back = self.state.users.steps[language, episode].sent_back(lines)
        if not users.entries:
            return sent_back
        if language not in self._whole_memory:
            self._whole_memory[language] = self.state.memory_for(language)
        return outdated(lines, episode, users, self._whole_memory[language]) | sent_back
