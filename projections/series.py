"""Where a series stands: its model, its finished episodes, its memory, and what is still owed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from subtroupe.events.entries import TROUPE, Entry, Example, Memory
from subtroupe.events.room import HandedOver
from subtroupe.events.stored import (
    CuesFlagged,
    EpisodeFinished,
    EpisodeRead,
    Event,
    Linked,
    RedoOrdered,
    Reviewed,
    RunStarted,
    Surveyed,
    TakesQueued,
    TranslationImported,
    UsersWord,
)
from subtroupe.events.values import AcceptedLine, Edition, Finding
from subtroupe.projections.accepted_lines import LineIndex, most_alike
from subtroupe.projections.memory import about_source, as_of, filtered, merged, series_memory
from subtroupe.projections.plot import Plot
from subtroupe.projections.policy import POLICY_KINDS, Policies
from subtroupe.projections.story import story_order
from subtroupe.projections.users_word import UsersWords

FOLDED_KINDS: tuple[type[Event], ...] = (
    RunStarted,
    RedoOrdered,
    TakesQueued,
    EpisodeFinished,
    Surveyed,
    UsersWord,
    CuesFlagged,
    HandedOver,
    *POLICY_KINDS,
)
_EXAMPLES_AN_EPISODE = 120

Flags = dict[int, tuple[Finding, ...]]  # By cue.


@dataclass(frozen=True)
class EpisodeRecord:
    """What an episode leaves to the others, whether the troupe translated it or a person did."""

    episode: str
    lines: Sequence[AcceptedLine]
    memory: Memory
    by_human: bool

    @cached_property
    def learned(self) -> Memory:
        """Less the user's entries, which may have changed since."""
        kept = filtered(self.memory, lambda entry: not entry.evidence.is_users)
        return Memory(
            kept.profile,
            kept.story,
            kept.terms,
            kept.characters,
            kept.addresses,
            kept.facts,
            kept.idioms,
        )

    @cached_property
    def index(self) -> LineIndex:
        return LineIndex(self.episode, self.lines, by_human=self.by_human)


@dataclass(frozen=True)
class FinishedTake:
    id: str
    finished: EpisodeFinished
    model: str

    @cached_property
    def record(self) -> EpisodeRecord:
        return EpisodeRecord(
            self.finished.work.episode, self.finished.lines, self.finished.memory, False
        )


@dataclass
class Series:
    identity: str = ""  # Its first event's, which a series of the same name would not share.
    last_run: RunStarted | None = None
    last_redo: dict[str, dict[str, int]] = field(default_factory=dict)
    last_queue: tuple[Edition, ...] = ()
    briefs: Sequence[tuple[str, EpisodeRecord]] = ()  # Of unfinished takes, with their languages.
    users: UsersWords = field(default_factory=UsersWords)
    # By language and episode.
    takes: dict[tuple[str, str], list[FinishedTake]] = field(default_factory=dict)
    imports: dict[tuple[str, str], EpisodeRecord] = field(default_factory=dict)
    first_valid_edition: dict[tuple[str, str], int] = field(default_factory=dict)
    plot: Plot = field(default_factory=Plot)
    written: HandedOver = field(default_factory=lambda: HandedOver(0))
    policies: Policies = field(default_factory=Policies)
    later_flags: dict[str, Flags] = field(default_factory=dict)  # By take.

    @classmethod
    def of(cls, events: Iterable[tuple[str, Event]]) -> "Series":
        series = cls()
        for take, event in events:
            series.apply(take, event)
        return series

    def apply(self, take: str, event: Event) -> None:
        self.identity = self.identity or event.id
        self.policies.apply(take, event)
        if isinstance(event, RunStarted):
            self.last_run = event
        elif isinstance(event, RedoOrdered):
            self.last_redo = event.editions
            for language, editions in event.editions.items():
                self.first_valid_edition |= {(language, e): n for e, n in editions.items()}
        elif isinstance(event, TakesQueued):
            self.last_queue = event.editions
        elif isinstance(event, EpisodeFinished):
            key = event.work.language, event.work.episode
            model = self.last_run.model if self.last_run else ""
            self.takes.setdefault(key, []).append(FinishedTake(take, event, model))
        elif isinstance(event, EpisodeRead):
            self.plot.readings.add(event)
        elif isinstance(event, Linked):
            self.plot.linkings.add(event)
        elif isinstance(event, HandedOver):
            self.written, self.plot.written = event, event.links
        elif isinstance(event, CuesFlagged):
            self.later_flags[event.take] = self.flags_of(event.take, event.flagged)
        elif isinstance(event, UsersWord):
            self.users.apply(event)
            if isinstance(event, Reviewed):
                key = event.language, event.episode
                self.users.steps[key].apply(event, self.next_edition(*key) - 1)
            elif isinstance(event, TranslationImported):
                record = EpisodeRecord(event.episode, event.lines, event.memory, True)
                self.imports[event.language, event.episode] = record

    def without(
        self, editions: Sequence[Edition], briefs: Sequence[tuple[str, EpisodeRecord]] = ()
    ) -> "Series":
        """As if these had not finished, and had left only their briefs. It is only for reading."""
        takes = dict(self.takes)
        for language, episode, number in editions:
            takes[language, episode] = takes.get((language, episode), [])[: number - 1]
        return replace(
            self, takes={key: some for key, some in takes.items() if some}, briefs=briefs
        )

    @property
    def languages(self) -> list[str]:
        return sorted({language for language, _ in (*self.takes, *self.imports, *self.briefs)})

    def is_finished(self, edition: Edition) -> bool:
        return edition.number < self.next_edition(edition.language, edition.episode)

    def next_edition(self, language: str, episode: str) -> int:
        return len(self.takes.get((language, episode), ())) + 1

    def owes_redo(self, language: str, episode: str) -> bool:
        ordered = self.first_valid_edition.get((language, episode), 0)
        return ordered >= self.next_edition(language, episode)

    def standing_takes(self, language: str, episode: str) -> list[FinishedTake]:
        """The finished takes that no redo has set aside, the latest first."""
        first_valid = self.first_valid_edition.get((language, episode), 1)
        return self.takes.get((language, episode), [])[first_valid - 1 :][::-1]

    def locked_take(self, language: str, episode: str) -> FinishedTake | None:
        locked = self.users.locks.get((language, episode))
        return next((t for t in self.takes.get((language, episode), ()) if t.id == locked), None)

    def flags_of(self, take: str, own: Flags) -> Flags:
        later = self.later_flags.get(take, {})
        return {cue: own.get(cue, ()) + later.get(cue, ()) for cue in sorted(own | later)}

    def current_takes(self, language: str) -> list[FinishedTake]:
        """For each finished episode, the take that stands for it."""
        episodes = [episode for theirs, episode in self.takes if theirs == language]
        return [
            self.locked_take(language, episode) or standing[0]
            for episode in episodes
            if (standing := self.standing_takes(language, episode))
        ]

    def records(self, language: str) -> list[EpisodeRecord]:
        """In story order. A person's translation of an episode goes before the troupe's."""
        found = [record for (theirs, _), record in self.imports.items() if theirs == language]
        found += [take.record for take in self.current_takes(language)]
        found += [record for theirs, record in self.briefs if theirs == language]
        return sorted(found, key=lambda record: (story_order(record.episode), record.episode))

    def memory_for(self, language: str, episode: str | None = None) -> Memory:
        """All that an episode can draw on; with none, all that the series has."""
        own = [(record.episode, record.learned) for record in self.records(language)]
        others = (r for other in self.languages if other != language for r in self.records(other))
        shared = [(record.episode, about_source(record.learned)) for record in others]
        ordered = sorted(
            [*self.written.memories.items(), *own, *shared], key=lambda pair: story_order(pair[0])
        )
        if episode is None:
            learned = merged(*(memory for _, memory in ordered))
        else:
            here = story_order(episode)
            learned = series_memory(
                [memory for other, memory in ordered if story_order(other) < here],
                merged(*(memory for other, memory in ordered if story_order(other) == here)),
                [memory for other, memory in own if story_order(other) > here],
            )
        return self.users.laid_over(learned, language, episode)

    def memory_at(self, language: str, episode: str, cue: int) -> Memory:
        """What the story has told by a cue."""

        def is_told(entry: Entry) -> bool:
            return (story_order(entry.evidence.episode), entry.evidence.cue) <= (
                story_order(episode),
                cue,
            )

        return as_of(filtered(self.memory_for(language, episode), is_told), episode, cue)

    def earlier_records(self, language: str, episode: str) -> list[EpisodeRecord]:
        return [r for r in self.records(language) if story_order(r.episode) < story_order(episode)]

    def examples_for(
        self, language: str, episode: str, sources: Sequence[str]
    ) -> tuple[Example, ...]:
        """Earlier lines that return word for word, and people's lines that resemble these."""
        records, wanted = self.earlier_records(language, episode), set(sources)
        found = [example for record in records for example in record.index.same(wanted)]
        by_people = [r for r in records if r.by_human or any(line.corrected for line in r.lines)]
        found += [example for text in sources for example in _resembling(by_people, text)]
        by_source: dict[str, Example] = {}
        for example in sorted(found, key=lambda example: example.evidence.origin == TROUPE):
            by_source.setdefault(example.source, example)
        return tuple(by_source.values())[:_EXAMPLES_AN_EPISODE]


def _resembling(records: Sequence[EpisodeRecord], text: str) -> Iterator[Example]:
    sharing = (e for record in records for e in record.index.sharing_words(text, human_only=True))
    yield from most_alike(sharing, [text], 1)
