"""Settles proposals in story order against what memory has, and records each conflict."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from subtroupe.actors.guards.junk import find_fault
from subtroupe.actors.keeping.limits import is_term
from subtroupe.events.assignments import Remember
from subtroupe.events.entries import Conflict, Entry, Memory, Term
from subtroupe.events.stored import Remembered
from subtroupe.projections.memory import Changing, merged
from subtroupe.subtitles.terms import renders

T = TypeVar("T", bound=Term)


def settle(request: Remember) -> Remembered:
    known, proposals = request.passage.memory, request.proposals
    conflicts: list[Conflict] = []
    terms = [term for p in proposals for term in p.terms]
    idioms = [idiom for p in proposals for idiom in p.idioms]
    people = [character for p in proposals for character in p.characters]
    addresses = [address for p in proposals for address in p.addresses]
    facts = [fact for p in proposals for fact in p.facts]
    _superseding(known.characters, people, conflicts)
    described = merged(known, Memory(characters=tuple(people))).characters
    added = Memory(
        profile="" if known.profile else merged(*proposals).profile,
        story=" ".join(proposal.story for proposal in proposals if proposal.story),
        terms=_locking(known.terms, terms, request, conflicts),
        characters=tuple(character for character in described if character not in known.characters),
        addresses=_superseding(known.addresses, addresses, conflicts),
        facts=_superseding(known.facts, facts, conflicts),
        idioms=_locking(known.idioms, idioms, request, conflicts),
    )
    conflicts.sort(key=lambda conflict: conflict.evidence.cue)
    return Remembered(request.work, added, tuple(dict.fromkeys(conflicts)), causes=request.causes)


def _locking(
    known: Sequence[T], proposed: Iterable[T], request: Remember, conflicts: list[Conflict]
) -> tuple[T, ...]:
    locked, added = {term.key: term for term in known}, []
    for term in sorted(proposed, key=lambda term: term.evidence.cue):
        if first := locked.get(term.key):
            conflicts += _conflict(first, term, may_change=False)
        elif _may_lock(term, request):
            locked[term.key] = term
            added.append(term)
    return tuple(added)


def _superseding(
    known: Sequence[Changing], proposed: Iterable[Changing], conflicts: list[Conflict]
) -> tuple[Changing, ...]:
    holding: dict[str, Changing] = {}
    for entry in known:
        if entry.value != "unknown":
            holding[entry.key] = entry
    added = []
    for entry in sorted(proposed, key=lambda entry: entry.evidence.cue):
        earlier = holding.get(entry.key)
        # An earlier edition of this episode has settled it, in this language or another.
        is_settled = any(
            old.key == entry.key
            and old.evidence.episode == entry.evidence.episode
            and not old.evidence.is_users
            for old in known
        )
        if is_settled or entry.value in ("unknown", earlier and earlier.value):
            continue
        conflicts += _conflict(earlier, entry, may_change=True) if earlier else []
        if not (earlier and earlier.evidence.is_users):
            holding[entry.key] = entry
            added.append(entry)
    return tuple(added)


def _conflict(earlier: Entry, later: Entry, *, may_change: bool) -> list[Conflict]:
    key, old, new, evidence = later.key, earlier.value, later.value, later.evidence
    if old == new:
        return []
    if earlier.evidence.is_users:
        return [Conflict(key, old, new, "the user's word wins", evidence)]
    if may_change:
        return [Conflict(key, new, old, "the later one holds", evidence)]
    return [Conflict(key, old, new, "the first rendering wins", evidence)]


def _may_lock(term: Term, request: Remember) -> bool:
    """A translator's term is locked only if the sentence that was accepted uses it."""
    work, passage = request.work, request.passage
    if not is_term(term.source) or not is_term(term.target):
        return False
    if any(ban.forbids(term) for ban in passage.memory.bans):
        return False
    languages = request.job.source_language, work.language
    if term.target != term.source and find_fault(term.source, term.target, *languages):
        return False
    return term.evidence.origin == work.role or any(
        renders(passage.translations.get(sentence.id, ""), term.target, work.language)
        for sentence in passage.sentences
        if sentence.cues[0] == term.evidence.cue
    )
