"""What the tools that search series memory find in it."""

from collections.abc import Sequence

from subtroupe.events.entries import Character, Entry, Fact, Memory, Term
from subtroupe.projections.accepted_lines import likeness, most_alike
from subtroupe.projections.series import EpisodeRecord
from subtroupe.subtitles.terms import mentions

MOST_RESULTS = 5
_LEAST_LIKENESS = 0.2

Found = list[dict[str, object]]


def lines_like(query: str, records: Sequence[EpisodeRecord]) -> Found:
    lines = (e for r in records for e in r.index.sharing_words(query, human_only=False))
    return [
        {"source": e.source, "translation": e.text, "episode": e.evidence.episode}
        for e in most_alike(lines, [query], MOST_RESULTS, _LEAST_LIKENESS)
    ]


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
