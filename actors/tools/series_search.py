"""Searches all of series memory, as it stood when a take began."""

from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.actors.tools.in_the_series import Found, entries_on, idioms_for, lines_like
from subtroupe.actors.tools.kit import LOOK_UP_IDIOM, SEARCH_MEMORY
from subtroupe.events.entries import Memory
from subtroupe.events.log import Log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeFinished, EpisodeStarted, LearningStarted
from subtroupe.projections.memory import as_of, merged
from subtroupe.projections.series import FOLDED_KINDS, EpisodeRecord, Series

_MOST_SHELVES = 10


class _Shelf(NamedTuple):
    records: list[EpisodeRecord]
    memory: Memory


class SeriesSearch:
    """For one series. A take folds only the events since the takes before it."""

    def __init__(self) -> None:
        self._series, self._folded = Series(), 0
        self._shelves: dict[str, _Shelf] = {}

    def find(self, log: Log, take: str, tool: str, query: str) -> Found:
        shelf = self._shelves.get(take) or self._shelf_for(log, take)
        self._shelves = dict([*self._shelves.items(), (take, shelf)][-_MOST_SHELVES:])
        if tool == SEARCH_MEMORY:
            return lines_like(query, shelf.records)
        return (idioms_for if tool == LOOK_UP_IDIOM else entries_on)(query, shelf.memory)

    def _shelf_for(self, log: Log, take: str) -> _Shelf:
        [(seq, _, _, started)] = read_events(log, EpisodeStarted, LearningStarted, id=take)
        if isinstance(started, LearningStarted):
            # Series memory holds what was learned from held-out episodes.
            return _Shelf([], started.memory)
        assert isinstance(started, EpisodeStarted)
        for _, _, theirs, event in read_events(log, *FOLDED_KINDS, between=(self._folded, seq)):
            if isinstance(event, EpisodeFinished):
                event = replace(event, output="", flagged={}, notes=None)  # Half of its size.
            self._series.apply(theirs, event)
        self._folded = max(self._folded, seq)
        # Whether those that it overlaps have finished is a matter of timing.
        seen, place = self._series.without(started.overlapped), (started.language, started.episode)
        memory = merged(Memory(terms=started.memory.terms), seen.memory_for(*place))
        return _Shelf(seen.earlier_records(*place), as_of(memory, started.episode, 0))
