"""Series memory: how entries add up in story order, and which of them hold at a place in it."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from subtroupe.events.entries import Address, Character, Entry, Fact, Memory

T = TypeVar("T")
Changing = TypeVar("Changing", Character, Address, Fact)


def merged(*memories: Memory) -> Memory:
    """Memories in story order. A rendering stays as first locked; other facts may move on."""
    return Memory(
        profile=next((memory.profile for memory in memories if memory.profile), ""),
        story=next((memory.story for memory in reversed(memories) if memory.story), ""),
        terms=firsts(term for memory in memories for term in memory.terms),
        characters=_biographies(c for memory in memories for c in memory.characters),
        addresses=tuple(dict.fromkeys(a for memory in memories for a in memory.addresses)),
        facts=tuple(dict.fromkeys(fact for memory in memories for fact in memory.facts)),
        idioms=firsts(idiom for memory in memories for idiom in memory.idioms),
        bans=firsts(ban for memory in memories for ban in memory.bans),
        instructions=next((memory.instructions for memory in memories if memory.instructions), ""),
        examples=tuple(example for memory in memories for example in memory.examples),
        recurring={
            name: called for memory in memories for name, called in memory.recurring.items()
        },
    )


def series_memory(earlier: Sequence[Memory], own: Memory, later: Sequence[Memory]) -> Memory:
    """What an episode starts from. Later episodes lend their renderings, but none of the plot."""
    renderings = [Memory(terms=tuple(replace(t, note="") for t in m.terms)) for m in later]
    return merged(as_of(merged(*earlier), None, 0), replace(own, story=""), *renderings)


def about_source(memory: Memory) -> Memory:
    """What holds whatever the target language."""
    return Memory(memory.profile, memory.story, characters=memory.characters, facts=memory.facts)


def as_of(memory: Memory, episode: str | None, cue: int, until_cue: int = 0) -> Memory:
    """For each thing, the entry that holds at this cue, and any that take over until the other."""
    return replace(
        memory,
        characters=_in_force(memory.characters, episode, cue, until_cue, from_start=True),
        addresses=_in_force(memory.addresses, episode, cue, until_cue, from_start=False),
        facts=_in_force(memory.facts, episode, cue, until_cue, from_start=False),
    )


def filtered(memory: Memory, keep: Callable[[Entry], bool]) -> Memory:
    return replace(
        memory,
        terms=tuple(filter(keep, memory.terms)),
        characters=tuple(filter(keep, memory.characters)),
        addresses=tuple(filter(keep, memory.addresses)),
        facts=tuple(filter(keep, memory.facts)),
        idioms=tuple(filter(keep, memory.idioms)),
        bans=tuple(filter(keep, memory.bans)),
    )


def firsts(items: Iterable[T], key: Callable[[T], str] = attrgetter("key")) -> tuple[T, ...]:
    found: dict[str, T] = {}
    for item in items:
        found.setdefault(key(item), item)
    return tuple(found.values())


def _biographies(characters: Iterable[Character]) -> tuple[Character, ...]:
    """A gender that is learned fills the gap, and one that is contradicted starts a new entry."""
    entries: dict[str, list[Character]] = {}
    for new in characters:
        known = entries.setdefault(new.name, [new])
        last = known[-1]
        is_old = any((old.evidence, old.gender) == (new.evidence, new.gender) for old in known)
        first, second = (
            (last, new) if is_old or new.gender in ("unknown", last.gender) else (new, last)
        )
        told = replace(
            first,
            voice=first.voice or second.voice,
            aliases=tuple(dict.fromkeys([*last.aliases, *new.aliases])),
        )
        if last.gender in ("unknown", told.gender):
            known.pop()
        known.append(told)
    return tuple(character for known in entries.values() for character in known)


def _in_force(
    entries: Sequence[Changing], episode: str | None, cue: int, until_cue: int, *, from_start: bool
) -> tuple[Changing, ...]:
    """`from_start` lets the first entry hold before its evidence too, as a gender does."""
    holding: dict[str, Changing] = {}
    changes: list[Changing] = []
    for entry in entries:
        earlier, at = holding.get(entry.key), entry.evidence
        if earlier and earlier.evidence.is_users and not at.is_users:
            continue
        if (
            at.episode != episode
            or at.cue <= cue
            or (from_start and not earlier and not at.is_users)
        ):
            holding[entry.key] = entry
        elif at.cue <= until_cue:
            changes.append(entry)
    return tuple(holding.values()) + tuple(changes)
