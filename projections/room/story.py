"""Where a story stands: its plan, and the episodes that are written."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from subtroupe.events.story import (
    Coinage,
    Episode,
    EpisodePlan,
    Goal,
    Leg,
    Memo,
    Outline,
    Person,
    Quote,
)
from subtroupe.projections.memory import firsts


@dataclass
class Story:
    outline: Outline
    legs: list[Leg] = field(default_factory=list)
    plans: dict[int, EpisodePlan] = field(default_factory=dict)
    goals: dict[str, Goal] = field(default_factory=dict)
    episodes: dict[int, Episode] = field(default_factory=dict)

    @property
    def characters(self) -> tuple[Person, ...]:
        later = (person for e in self.episodes.values() for person in e.record.characters)
        return firsts((*self.outline.characters, *later), lambda person: person.name)

    @property
    def terms(self) -> tuple[Coinage, ...]:
        later = (each for episode in self.episodes.values() for each in episode.record.terms)
        return firsts((*self.outline.terms, *later), lambda each: each.term)

    def before(self, number: int) -> list[Episode]:
        return [episode for n, episode in self.episodes.items() if n < number]

    def set_ups(self, before: int) -> Iterator[tuple[Memo, tuple[int, Quote] | None]]:
        """Each with the episode and the words that first pay it off."""
        earlier = self.before(before)
        paid = {
            label: (episode.commission.episode, quote)
            for episode in reversed(earlier)
            for label, quote in episode.record.pay_offs.items()
        }
        memos = (memo for episode in earlier for memo in episode.record.memos)
        return ((memo, paid.get(memo.label)) for memo in memos if memo.is_set_up)

    def open_set_ups(self, before: int) -> list[Memo]:
        return [memo for memo, pay_off in self.set_ups(before) if not pay_off]

    def unmet_goals(self) -> dict[str, Goal]:
        """Those that are due, and that no script bears out."""
        met = {label for episode in self.episodes.values() for label in episode.record.goals_met}
        return {
            label: goal
            for label, goal in self.goals.items()
            if goal.completed_in in self.episodes and not (goal.is_dropped or label in met)
        }
