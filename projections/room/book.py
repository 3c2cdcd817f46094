"""The fold of the room's milestones, and what a rewrite leaves to be looked at."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from subtroupe.events import room
from subtroupe.events.story import Commission, Episode
from subtroupe.projections.room.retrieval import commission_for
from subtroupe.projections.room.story import Story

FOLDED_KINDS = room.WritingStarted, room.Milestone
Folded = room.WritingStarted | room.Milestone


class Changes(NamedTuple):
    """Between what an episode agreed with and what holds now."""

    fatal: str  # Why it cannot stand, if code can tell.
    no_longer: tuple[str, ...]
    now: tuple[str, ...]


@dataclass
class Book:
    started: room.WritingStarted | None = None  # The last take's.
    ended: room.WritingEnded | None = None
    story: Story | None = None
    notes: dict[int, str] = field(default_factory=dict)  # Not yet acted on.
    in_doubt: dict[int, Commission] = field(default_factory=dict)  # With what each agreed with.
    memos_made: dict[int, int] = field(default_factory=dict)  # So that no label is used twice.

    @classmethod
    def of(cls, events: Iterable[Folded]) -> "Book":
        book = cls()
        for event in events:
            book.apply(event)
        return book

    @property
    def is_at_rest(self) -> bool:
        return bool(self.started and self.story and not self.owed(self.started.until))

    def owed(self, until: int) -> list[int]:
        """The episodes that are yet to be written, rewritten or looked at."""
        done = (self.story.episodes.keys() if self.story else set()) - {*self.notes, *self.in_doubt}
        return [number for number in range(1, until + 1) if number not in done]

    def apply(self, event: Folded) -> None:
        if isinstance(event, room.WritingStarted):
            self._begin(event)
        elif isinstance(event, room.WritingEnded):
            self.ended = event
        elif isinstance(event, room.Outlined):
            self.story = Story(event.outline)
        elif self.story:
            self._advance(self.story, event)

    def changes_for(self, number: int) -> Changes:
        assert self.story and self.started
        then, now = self.in_doubt[number], commission_for(number, self.story, self.started.craft)
        memos = {m.label: m for e in self.story.before(number) for m in e.record.memos}
        fatal = ""
        if (then.plan, _goals(then)) != (now.plan, _goals(now)):
            fatal = "its plan was repaired"
        episode = self.story.episodes[number]
        given = {each.memo.label: each.memo.text for each in episode.commission.memories}
        for label, quote in episode.record.pay_offs.items():
            if label not in memos:
                fatal = f"it pays off what is no longer set up: {given.get(label, quote.text)}"
        old, new = _statements(then), _statements(now)
        # One that has only lost its place among the ten is still true.
        still = {memo.text for memo in memos.values()}
        gone = tuple(text for text in old if text not in new and text not in still)
        return Changes(fatal, gone, tuple(text for text in new if text not in old))

    def _begin(self, started: room.WritingStarted) -> None:
        if not self.started or started.edition != self.started.edition:
            self.story = Story(started.outline) if started.outline else None
            self.notes, self.in_doubt, self.memos_made = {}, {}, {}
        self.started, self.ended = started, None
        self.notes |= started.notes
        for number in self.story.episodes if self.story and started.notes else ():
            if self.story and number > min(started.notes) and number not in self.in_doubt:
                self.in_doubt[number] = commission_for(number, self.story, started.craft)

    def _advance(self, story: Story, event: room.Milestone) -> None:
        if isinstance(event, room.LegChosen):
            story.legs.append(event.leg)
        elif isinstance(event, room.SeriesPlanned):
            story.plans, story.goals = dict(event.plans), dict(event.goals)
        elif isinstance(event, room.EpisodeKept):
            del self.in_doubt[event.number]
        elif isinstance(event, room.EpisodeFiled):
            self._file(story, event.episode)

    def _file(self, story: Story, episode: Episode) -> None:
        number = episode.commission.episode
        story.episodes[number] = episode
        if episode.repair:
            story.goals |= episode.repair.goals
            story.plans |= episode.repair.plans
        self.notes.pop(number, None)
        self.in_doubt.pop(number, None)
        self.memos_made[number] = self.memos_made.get(number, 0) + len(episode.record.memos)


def _goals(commission: Commission) -> list[tuple[str, str]]:
    return [(duty, commission.goals[label].text) for label, duty in commission.duties.items()]


def _statements(commission: Commission) -> list[str]:
    return [
        *(each.memo.text for each in commission.memories),
        *(f"{state.subject}, {state.aspect}: {state.value}" for state in commission.world),
        *commission.previously,
    ]
