"""What the user has said about a series. It is laid over all that the models have learned."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import reduce

from msgspec.structs import replace

from subtroupe.events.entries import (
    GLOSSARY,
    Address,
    Ban,
    Character,
    Entry,
    Evidence,
    Fact,
    Idiom,
    Memory,
    Term,
)
from subtroupe.events.stored import EpisodeLocked, MemoryEdited, UsersWord
from subtroupe.projections.memory import filtered
from subtroupe.projections.steps import Steps
from subtroupe.projections.story import StoryOrder, story_order

INSTRUCTIONS = "instructions"
_ANY_LANGUAGE = ""


@dataclass
class UsersWords:
    count: int = 0
    # By language and episode.
    steps: defaultdict[tuple[str, str], Steps] = field(default_factory=lambda: defaultdict(Steps))
    locks: dict[tuple[str, str], str] = field(default_factory=dict)
    # By language and key; and for an entry, by the place from which it holds.
    _entries: defaultdict[tuple[str, str], dict[tuple[str, int], Entry]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    _removed: set[tuple[str, str]] = field(default_factory=set)
    _from_glossary: dict[tuple[str, str], Entry] = field(default_factory=dict)
    _instructions: dict[str, str] = field(default_factory=dict)

    def apply(self, event: UsersWord) -> None:
        self.count += 1
        if isinstance(event, EpisodeLocked):
            self.locks[event.language, event.episode] = event.take
        elif isinstance(event, MemoryEdited):
            self._edit(event)

    def news_in(self, glossary: Memory, language: str) -> Memory:
        """What it did not say last time, so that it does not undo a later `memory set`."""
        return filtered(glossary, lambda e: self._from_glossary.get(_scoped(language, e.key)) != e)

    def memory(self, language: str, episode: str | None = None) -> Memory:
        """What holds by the end of an episode, or of the series."""
        entries = [
            entry
            for (scope, _), by_place in self._entries.items()
            if scope in (language, _ANY_LANGUAGE)
            for entry in sorted(by_place.values(), key=lambda entry: _place(entry.evidence))
            if episode is None or _place(entry.evidence)[0] <= story_order(episode)
        ]
        return replace(memory_of(entries), instructions=self._instructions.get(language, ""))

    def laid_over(self, learned: Memory, language: str, episode: str | None) -> Memory:
        users = self.memory(language, episode)
        renderings = {entry.key for entry in (*users.terms, *users.idioms)}
        learned = filtered(
            learned,
            lambda entry: (
                not (
                    entry.key in renderings
                    or _scoped(language, entry.key) in self._removed
                    or (isinstance(entry, Term) and any(ban.forbids(entry) for ban in users.bans))
                )
            ),
        )
        named = {name for a in users.addresses for name in (a.speaker, a.listener)}
        named -= {character.name for character in (*learned.characters, *users.characters)}
        strangers = [Character(name, "unknown", "", Evidence("", 0, "")) for name in sorted(named)]
        return replace(
            learned,
            terms=users.terms + learned.terms,
            idioms=users.idioms + learned.idioms,
            characters=reduce(_told, users.characters, (*learned.characters, *strangers)),
            addresses=learned.addresses + users.addresses,
            facts=learned.facts + users.facts,
            bans=users.bans,
            instructions=users.instructions,
        )

    def _edit(self, event: MemoryEdited) -> None:
        language = event.language
        for key in (_scoped(language, name) for name in event.removed):
            self._entries.pop(key, None)
            self._removed.add(key)
        for entry in event.stated.entries:
            key, at = _scoped(language, entry.key), entry.evidence
            self._entries[key][at.episode, at.cue] = entry
            if at.origin == GLOSSARY:
                self._from_glossary[key] = entry
        if event.stated.instructions or INSTRUCTIONS in event.removed:
            self._instructions[language] = event.stated.instructions


def memory_of(entries: list[Entry]) -> Memory:
    return Memory(
        terms=tuple(entry for entry in entries if type(entry) is Term),
        characters=tuple(entry for entry in entries if isinstance(entry, Character)),
        addresses=tuple(entry for entry in entries if isinstance(entry, Address)),
        facts=tuple(entry for entry in entries if isinstance(entry, Fact)),
        idioms=tuple(entry for entry in entries if isinstance(entry, Idiom)),
        bans=tuple(entry for entry in entries if isinstance(entry, Ban)),
    )


def _told(known: tuple[Character, ...], stated: Character) -> tuple[Character, ...]:
    """The user may give only a voice or an alias, and leave the rest as it was learned."""

    def described(entry: Character, by: Character) -> Character:
        aliases = tuple(dict.fromkeys([*entry.aliases, *by.aliases]))
        return replace(entry, voice=stated.voice or by.voice or entry.voice, aliases=aliases)

    same = [entry for entry in known if entry.name == stated.name]
    if same and stated.gender == "unknown":
        return tuple(described(e, stated) if e.name == stated.name else e for e in known)
    return *known, described(stated, same[-1]) if same else stated


def _scoped(language: str, key: str) -> tuple[str, str]:
    return _ANY_LANGUAGE if key.startswith(("character:", "fact:")) else language, key


def _place(evidence: Evidence) -> tuple[StoryOrder, int]:
    return story_order(evidence.episode), evidence.cue
