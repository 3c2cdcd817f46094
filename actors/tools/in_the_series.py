"""The tools that search all of series memory, as it stood when a take began."""

from subtroupe.actors.tools.kit import LOOK_UP_IDIOM, SEARCH_MEMORY
from subtroupe.events.entries import Character, Entry, Fact, Memory, Term
from subtroupe.events.log import Log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeStarted, LearningStarted
from subtroupe.projections.accepted_lines import likeness, most_alike
from subtroupe.projections.memory import as_of
from subtroupe.projections.series import FOLDED_KINDS, Series
from subtroupe.subtitles.terms import mentions

MOST_RESULTS = 5
_LEAST_LIKENESS = 0.2

Found = list[dict[str, object]]


class SeriesSearch:
    """For one series. A take folds only the events since the take before it."""

    def __init__(self) -> None:
        self._series, self._folded = Series(), 0
        self._take, self._place, self._memory = "", ("", ""), Memory()

    def find(self, log: Log, take: str, tool: str, query: str) -> Found:
        if take != self._take:
            self._turn_to(log, take)
        if tool == SEARCH_MEMORY:
            records = self._series.earlier_records(*self._place)
            lines = (e for r in records for e in r.index.sharing_words(query, human_only=False))
            return [
                {"source": e.source, "translation": e.text, "episode": e.evidence.episode}
                for e in most_alike(lines, [query], MOST_RESULTS, _LEAST_LIKENESS)
            ]
        return (idioms_for if tool == LOOK_UP_IDIOM else entries_on)(query, self._memory)

    def _turn_to(self, log: Log, take: str) -> None:
        [(seq, _, _, started)] = read_events(log, EpisodeStarted, LearningStarted, id=take)
        if isinstance(started, LearningStarted):
            # Series memory holds what was learned from held-out episodes.
            self._series, self._folded = Series(), 0
            self._take, self._memory = take, started.memory
            return
        assert isinstance(started, EpisodeStarted)
        if seq < self._folded:
            self._series, self._folded = Series(), 0
        for entry in read_events(log, *FOLDED_KINDS, between=(self._folded, seq)):
            self._series.apply(entry.take, entry.event)
        self._take, self._folded, self._place = take, seq, (started.language, started.episode)
        self._memory = as_of(self._series.memory_for(*self._place), started.episode, 0)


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
