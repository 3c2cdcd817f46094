"""The tools that search all of series memory, as it stood when a take began."""

from typing import NamedTuple

from subtroupe.actors.tools.kit import LOOK_UP_IDIOM, SEARCH_MEMORY
from subtroupe.events.entries import Character, Entry, Fact, Memory, Term
from subtroupe.events.log import Log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeStarted, LearningStarted
from subtroupe.projections.accepted_lines import likeness, most_alike
from subtroupe.projections.memory import as_of, merged
from subtroupe.projections.series import FOLDED_KINDS, EpisodeRecord, Series
from subtroupe.subtitles.terms import mentions

MOST_RESULTS = 5
_LEAST_LIKENESS = 0.2
_MOST_SHELVES = 10

Found = list[dict[str, object]]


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
            lines = (
                e for r in shelf.records for e in r.index.sharing_words(query, human_only=False)
            )
            return [
                {"source": e.source, "translation": e.text, "episode": e.evidence.episode}
                for e in most_alike(lines, [query], MOST_RESULTS, _LEAST_LIKENESS)
            ]
        return (idioms_for if tool == LOOK_UP_IDIOM else entries_on)(query, shelf.memory)

    def _shelf_for(self, log: Log, take: str) -> _Shelf:
        [(seq, _, _, started)] = read_events(log, EpisodeStarted, LearningStarted, id=take)
        if isinstance(started, LearningStarted):
            # Series memory holds what was learned from held-out episodes.
            return _Shelf([], started.memory)
        assert isinstance(started, EpisodeStarted)
        for entry in read_events(log, *FOLDED_KINDS, between=(self._folded, seq)):
            self._series.apply(entry.take, entry.event)
        self._folded = max(self._folded, seq)
        # Whether those that it overlaps have finished is a matter of timing.
        seen, place = self._series.without(started.overlapped), (started.language, started.episode)
        memory = merged(Memory(terms=started.memory.terms), seen.memory_for(*place))
        return _Shelf(seen.earlier_records(*place), as_of(memory, started.episode, 0))


def entries_on(query: str, memory: Memory) -> Found:
    """The closest first."""

    def closeness(entry: Entry) -> float:
        pairs = ((name.lower(), query.lower()) for name in _names(entry))
        near = (likeness(a, b) + 0.01 for a, b in pairs if mentions(a, b) or mentions(b, a))
        return max(near, default=0)

    entries: list[Entry] = [*memory.terms, *memory.characters, *memory.facts]
    ranked = sorted(filter(closeness, entries), key=closeness, reverse=True)
    return [_shown(entry) for entry in ranked[:MOST_RESULTS]]


def idioms_for(query: str, memory: Memory) -> Found:
    def closeness(idiom: Term) -> float:
        return max(likeness(query, idiom.source), likeness(query, idiom.note))

    ranked = sorted(memory.idioms, key=closeness, reverse=True)[:MOST_RESULTS]
    return [_shown(idiom) for idiom in ranked if closeness(idiom) >= _LEAST_LIKENESS]


def _names(entry: Entry) -> tuple[str, ...]:
    if isinstance(entry, Character):
        return entry.names
    return (entry.key.partition(":")[2],)


def _shown(entry: Entry) -> dict[str, object]:
    if isinstance(entry, Term):
        return {"source": entry.source, "target": entry.target, "note": entry.note}
    if isinstance(entry, Character):
        return {"name": entry.name, "gender": entry.gender, "voice": entry.voice}
    assert isinstance(entry, Fact)
    return {"subject": entry.subject, "fact": entry.text}
