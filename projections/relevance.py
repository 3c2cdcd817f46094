"""Which entries of memory bear on a text. A request carries no others, so it does not grow."""

from collections.abc import Container, Iterable, Sequence

from msgspec.structs import replace

from subtroupe.events.entries import (
    TROUPE,
    Address,
    Ban,
    Character,
    Entry,
    Fact,
    Idiom,
    Memory,
    Term,
)
from subtroupe.projections.accepted_lines import most_alike
from subtroupe.projections.memory import as_of, filtered
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import mention_test, mentions, uses
from subtroupe.subtitles.words import has_form_of

_MAIN_CAST = 8
_EXAMPLES_A_PASSAGE = 3
_EXAMPLES_A_BRIEF = 12


def terms_in(text: str, terms: Iterable[Term]) -> tuple[Term, ...]:
    """Leaves out a term that occurs only inside a longer one: York, in New York."""
    plain = untagged(text)
    found = [term for term in terms if mentions(plain, term.source)]

    def stands_alone(term: Term) -> bool:
        rest = plain
        for other in found:
            if len(other.source) > len(term.source):
                rest = rest.replace(other.source, " ")
        # Of two spellings that both match, the user's counts.
        is_outranked = not term.evidence.is_users and any(
            other.evidence.is_users
            and mentions(term.source, other.source)
            and len(other.source) == len(term.source)
            for other in found
        )
        return mentions(rest, term.source) and not is_outranked

    return tuple(filter(stands_alone, found))


def bans_broken(source: str, text: str, bans: Iterable[Ban]) -> list[Ban]:
    source, text = untagged(source), untagged(text)
    applying = (ban for ban in bans if not ban.source or mentions(source, ban.source))
    return [ban for ban in applying if uses(text, ban.target)]


def for_episode(memory: Memory, texts: Iterable[str]) -> Memory:
    text = untagged("\n".join(texts))
    is_said = mention_test(text)
    # People speak in episodes in which nobody says their names.
    cast = set(list(dict.fromkeys(character.name for character in memory.characters))[:_MAIN_CAST])
    cast |= {c.name for c in memory.characters if any(map(is_said, c.names))}
    cast |= {character.name for character in memory.characters if character.evidence.is_users}
    cast |= {n for a in memory.addresses if a.evidence.is_users for n in (a.speaker, a.listener)}
    locked = {term.source for term in memory.terms}
    return replace(
        _bearing(memory, text, cast, cast),
        recurring={
            n: called for n, called in memory.recurring.items() if n not in locked and is_said(n)
        },
    )


def for_brief(memory: Memory, sentences: Sequence[Sentence]) -> Memory:
    """People's lines show the memory keeper which terms and which style the series has."""
    texts = [sentence.text for sentence in sentences]
    by_people = [example for example in memory.examples if example.evidence.origin != TROUPE]
    return replace(
        for_episode(memory, [*texts, *(sentence.speaker for sentence in sentences)]),
        examples=most_alike(by_people, texts, _EXAMPLES_A_BRIEF),
    )


def for_passage(
    memory: Memory,
    episode: str,
    sentences: Sequence[Sentence],
    neighbours: Sequence[Sentence],
    notes: str,
) -> Memory:
    """`notes` are those on its scenes and speakers, which tell who is there."""
    texts = [sentence.text for sentence in sentences]
    text = untagged("\n".join([*texts, *(sentence.text for sentence in neighbours)]))
    is_there = mention_test(f"{text}\n{notes}")
    cast = {c.name for c in memory.characters if any(map(is_there, c.names))}
    memory = as_of(memory, episode, sentences[0].cues[0], sentences[-1].cues[-1])
    return replace(
        _bearing(memory, text, cast),
        story="",
        recurring={},
        examples=most_alike(memory.examples, texts, max(_EXAMPLES_A_PASSAGE, len(texts) // 5)),
    )


def for_lines(memory: Memory, texts: Iterable[str]) -> Memory:
    """Less the entries on words that these lines of a passage do not have."""
    cast = {character.name for character in memory.characters}
    return _bearing(memory, untagged("\n".join(texts)), cast)


def senses_in(text: str, memory: Memory) -> list[Idiom]:
    """Those that were settled by the dictionary, in whatever form the text has their words."""
    return [i for i in memory.idioms if i.cited and has_form_of(text, i.source, i.cited.language)]


def _bearing(memory: Memory, text: str, cast: set[str], as_said: Container[str] = ()) -> Memory:
    is_said, senses = mention_test(text), senses_in(text, memory)

    def bears(entry: Entry) -> bool:
        if isinstance(entry, Character):
            return entry.name in cast
        if isinstance(entry, Address):
            return {entry.speaker, entry.listener} <= cast
        source = entry.subject if isinstance(entry, Fact) else entry.source
        return not source or source in as_said or is_said(source) or entry in senses

    return filtered(memory, bears)
