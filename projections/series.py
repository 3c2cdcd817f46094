"""Where a series stands: its model, its finished episodes, and the redos that are still owed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from subtroupe.events.stored import EpisodeFinished, Event, RedoOrdered, RunStarted
from subtroupe.events.values import Memory
from subtroupe.projections.memory import series_memory

FOLDED_KINDS = (RunStarted, RedoOrdered, EpisodeFinished)


def story_order(episode: str) -> tuple[tuple[int, str], ...]:
    """Sorts S01E09 before S01E10 before S01E100."""
    parts = re.findall(r"(\d*)(\D*)", episode)
    return tuple((int(number or -1), rest.casefold()) for number, rest in parts)


@dataclass(frozen=True)
class FinishedTake:
    id: str
    finished: EpisodeFinished
    model: str


@dataclass
class Series:
    last_run: RunStarted | None = None
    last_redo: dict[str, dict[str, int]] = field(default_factory=dict)
    # By language and episode.
    takes: dict[tuple[str, str], list[FinishedTake]] = field(default_factory=dict)
    first_valid_edition: dict[tuple[str, str], int] = field(default_factory=dict)

    @classmethod
    def of(cls, events: Iterable[tuple[str, Event]]) -> "Series":
        series = cls()
        for take, event in events:
            series.apply(take, event)
        return series

    def apply(self, take: str, event: Event) -> None:
        if isinstance(event, RunStarted):
            self.last_run = event
        elif isinstance(event, RedoOrdered):
            self.last_redo = event.editions
            for language, editions in event.editions.items():
                self.first_valid_edition |= {(language, e): n for e, n in editions.items()}
        elif isinstance(event, EpisodeFinished):
            key = event.work.language, event.work.episode
            model = self.last_run.model if self.last_run else ""
            self.takes.setdefault(key, []).append(FinishedTake(take, event, model))

    def next_edition(self, language: str, episode: str) -> int:
        return len(self.takes.get((language, episode), ())) + 1

    def owes_redo(self, language: str, episode: str) -> bool:
        ordered = self.first_valid_edition.get((language, episode), 0)
        return ordered >= self.next_edition(language, episode)

    def standing_takes(self, language: str, episode: str) -> list[FinishedTake]:
        """The finished takes that no redo has set aside, the latest first."""
        first_valid = self.first_valid_edition.get((language, episode), 1)
        return self.takes.get((language, episode), [])[first_valid - 1 :][::-1]

    def memory_for(self, language: str, episode: str) -> Memory:
        episodes = {other for in_language, other in self.takes if in_language == language}
        order = sorted(episodes | {episode}, key=lambda other: (story_order(other), other))
        standing = [self.standing_takes(language, other) for other in order]
        memories = [takes[0].finished.memory if takes else Memory() for takes in standing]
        place = order.index(episode)
        return series_memory(memories[:place], memories[place], memories[place + 1 :])
