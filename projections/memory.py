"""Series memory: how entries add up in story order, and which of them bear on a text."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from subtroupe.events.values import Address, Character, Memory, Term
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import mentions

_MAIN_CAST = 8


def merged(*memories: Memory) -> Memory:
    """Memories in story order. A rendering stays as first locked; other facts may move on."""
    terms: dict[str, Term] = {}
    characters: dict[str, Character] = {}
    addresses: dict[Address, None] = {}
    for memory in memories:
        for term in memory.terms:
            terms.setdefault(term.source, term)
        for character in memory.characters:
            known = characters.get(character.name)
            if not known or known.gender == "unknown" != character.gender:
                characters[character.name] = character
        addresses |= dict.fromkeys(memory.addresses)
    return Memory(
        profile=next((memory.profile for memory in memories if memory.profile), ""),
        story=next((memory.story for memory in reversed(memories) if memory.story), ""),
        terms=tuple(terms.values()),
        characters=tuple(characters.values()),
        addresses=tuple(addresses),
    )


def series_memory(earlier: Sequence[Memory], own: Memory, later: Sequence[Memory]) -> Memory:
    """What an episode starts from. Later episodes lend their renderings, but none of the plot."""
    latest = {(a.speaker, a.listener): a for memory in earlier for a in memory.addresses}
    so_far = replace(merged(*earlier), addresses=tuple(latest.values()))
    renderings = [Memory(terms=tuple(replace(t, note="") for t in m.terms)) for m in later]
    return merged(so_far, replace(own, story=""), *renderings)


def terms_in(text: str, terms: Iterable[Term]) -> tuple[Term, ...]:
    """Leaves out a term that occurs only inside a longer one: York, in New York."""
    plain = untagged(text)
    found = [term for term in terms if mentions(plain, term.source)]

    def stands_alone(term: Term) -> bool:
        rest = plain
        for other in found:
            if len(other.source) > len(term.source):
                rest = rest.replace(other.source, " ")
        return mentions(rest, term.source)

    return tuple(filter(stands_alone, found))


def for_episode(memory: Memory, sentences: Sequence[Sentence]) -> Memory:
    text = _text(sentences)
    # People speak in episodes in which nobody says their names.
    cast = {character.name for character in memory.characters[:_MAIN_CAST]}
    cast |= {c.name for c in memory.characters if mentions(text, c.name)}
    terms = [term for term in memory.terms if term.source in cast or mentions(text, term.source)]
    return _limited(memory, terms, cast)


def for_passage(memory: Memory, episode: str, sentences: Sequence[Sentence], notes: str) -> Memory:
    """The entries that these sentences, or the notes on their scenes and speakers, call for."""
    text = _text(sentences)
    cast = {c.name for c in memory.characters if mentions(f"{text}\n{notes}", c.name)}
    memory = _limited(memory, [t for t in memory.terms if mentions(text, t.source)], cast)
    first, last = sentences[0].cues[0], sentences[-1].cues[-1]
    in_force: dict[tuple[str, str], Address] = {}
    changes = []
    for address in memory.addresses:
        if address.evidence.episode != episode or address.evidence.cue <= first:
            in_force[address.speaker, address.listener] = address
        elif address.evidence.cue <= last:
            changes.append(address)
    return replace(memory, story="", addresses=(*in_force.values(), *changes))


def _limited(memory: Memory, terms: Iterable[Term], cast: set[str]) -> Memory:
    return replace(
        memory,
        terms=tuple(terms),
        characters=tuple(c for c in memory.characters if c.name in cast),
        addresses=tuple(a for a in memory.addresses if {a.speaker, a.listener} <= cast),
    )


def _text(sentences: Iterable[Sentence]) -> str:
    return untagged("\n".join(sentence.text for sentence in sentences))
