"""What an accepted line depended on, and so which lines a change to memory reaches."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from subtroupe.events.entries import Character, Memory
from subtroupe.events.values import AcceptedLine
from subtroupe.projections.memory import as_of
from subtroupe.projections.relevance import bans_broken, for_episode, terms_in
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.terms import mention_pattern, mentions


def basis_of(source: str, people: Sequence[str], memory: Memory) -> dict[str, str]:
    """The value of each entry, terms aside, that bears on a sentence. `memory` is as of its cue."""
    text, speaker = untagged(source), people[0] if people else ""
    there = [c for c in memory.characters if _is_involved(c, text, people)]
    names = {*people, *(character.name for character in there)}
    basis = {character.key: character.value for character in there}
    basis |= {f"voice:{c.name}": c.voice for c in there if c.voice and speaker in c.names}
    basis |= {
        a.key: a.form for a in memory.addresses if a.speaker == speaker and a.listener in names
    }
    basis |= {fact.key: fact.text for fact in memory.facts if mentions(text, fact.subject)}
    return basis | {
        idiom.key: idiom.target for idiom in memory.idioms if mentions(text, idiom.source)
    }


def outdated(
    lines: Sequence[AcceptedLine], episode: str, users: Memory, whole: Memory
) -> dict[int, str]:
    """By its place, why each line no longer stands now that the user has spoken.

    What a model learns outdates nothing, and nothing outdates the user's own line.
    """
    said = for_episode(users, (line.source for line in lines))
    users = replace(said, characters=users.characters, addresses=users.addresses)
    reasons = {}
    # Most often the user has spoken only of terms, which few lines have.
    terms = [mention_pattern(term.source) for term in users.terms]
    is_wider = len(users.entries) > len(terms)
    for place, line in enumerate(lines if users.entries else ()):
        if not line.corrected and (is_wider or any(t.search(untagged(line.source)) for t in terms)):
            at_cue = as_of(users, episode, line.cue)
            found = [*_changed_terms(line, at_cue, whole), *_changed_basis(line, at_cue)]
            # A line is paid for once for each change, even if that did not bring it into line.
            if any(reason not in line.redone for reason in found):
                reasons[place] = "; ".join(found)
    return reasons


def _changed_terms(line: AcceptedLine, users: Memory, whole: Memory) -> Iterator[str]:
    source, text = untagged(line.source), untagged(line.text)
    if any(mentions(source, term.source) for term in users.terms):
        for term in terms_in(source, whole.terms):
            old = line.terms.get(term.source)
            is_there = term.target in text and (
                old is None or old in term.target or old not in text
            )
            if term.evidence.is_users and old != term.target and not is_there:
                yield f'"{term.source}" is now "{term.target}"' + f', not "{old}"' * bool(old)
    for ban in bans_broken(line.source, line.text, users.bans):
        if ban.key not in line.basis:
            yield f'"{ban.target}" is now forbidden'


def _changed_basis(line: AcceptedLine, users: Memory) -> Iterator[str]:
    for key, value in basis_of(line.source, line.people, users).items():
        if value not in ("unknown", line.basis.get(key)):
            kind, _, subject = key.partition(":")
            is_person = kind in ("character", "address")
            what = subject.replace(">", " to ") if is_person else f"the {kind} for {subject}"
            yield f"{what} is now {value}"


def _is_involved(character: Character, text: str, people: Sequence[str]) -> bool:
    return any(name in people or mentions(text, name) for name in character.names)
