"""The memory keeper: briefs the troupe on an episode, and decides what is locked in memory."""

from collections.abc import Iterable

from msgspec.structs import replace

from subtroupe.actors.guards.junk import find_fault, tidy
from subtroupe.actors.questions import BriefAnswer, BriefQuestion, Model
from subtroupe.events.assignments import Brief, Remember
from subtroupe.events.stored import Briefed, Remembered
from subtroupe.events.values import Address, Character, Evidence, Memory, Term
from subtroupe.projections.memory import merged
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.terms import mentions, renders

MEMORY_KEEPER = "memory-keeper"
_TRIES = 2
# Entries go into many later requests, so one runaway reply must not make them all dear.
_MAX_TERM_CHARS = 60
_MAX_NOTE_CHARS = 400


class MemoryKeeper:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: Brief | Remember) -> Briefed | Remembered:
        return await self._brief(request) if isinstance(request, Brief) else _remember(request)

    async def _brief(self, request: Brief) -> Briefed:
        causes = request.causes
        for retry in range(_TRIES):
            work = replace(request.work, retry=retry)
            answered = await self._model.ask(BriefQuestion(request.job, work, request.passage))
            causes += answered.calls
            if answered.answer is not None:
                return replace(_read_brief(answered.answer, request), causes=causes)
        return Briefed(request.work, Memory(), (), (), {}, answered.failure, causes=causes)


def _read_brief(answer: BriefAnswer, request: Brief) -> Briefed:
    """Keeps what the dialogue bears out: a term must occur in it, and a note must have its line."""
    work, passage = request.work, request.passage

    def evidence(number: int) -> Evidence:
        return Evidence(work.episode, passage.sentence(number).cues[0], work.role)

    def first_mention(name: str) -> int | None:
        return next((s.id for s in passage.sentences if mentions(untagged(s.text), name)), None)

    people = [c for c in answer.characters if _is_term(c.name)]
    # Terms first: where a name is listed as both, the term has the note.
    renderings = [(term.source, term.target, term.note) for term in answer.terms]
    renderings += [(c.name, c.target, "") for c in people]
    terms = [
        Term(tidy(source), tidy(target), _note(note), evidence(number))
        for source, target, note in renderings
        if _is_term(source) and (number := first_mention(tidy(source)))
    ]
    characters = [
        Character(
            name, c.gender, _note(c.voice), evidence(first_mention(name) or work.sentences[0])
        )
        for c in people
        if (name := tidy(c.name))
    ]
    addresses = [
        Address(tidy(a.speaker), tidy(a.listener), a.form, evidence(a.first))
        for a in sorted(answer.addresses, key=lambda address: address.first)
        if a.first in work.sentences and _is_term(a.speaker) and _is_term(a.listener)
    ]
    proposed = Memory(
        _note(answer.profile),
        _note(answer.summary),
        tuple(terms),
        tuple(characters),
        tuple(addresses),
    )
    scenes = {
        s.first: replace(s, note=_note(s.note)) for s in answer.scenes if s.first in work.sentences
    }
    pointers = [replace(p, note=_note(p.note)) for p in answer.pointers if p.id in work.sentences]
    speakers = {
        number: tidy(speaker.name)
        for speaker in answer.speakers
        for number in speaker.lines
        if number in work.sentences and _is_term(speaker.name)
    }
    in_order = tuple(scenes[first] for first in sorted(scenes))
    return Briefed(work, proposed, in_order, tuple(pointers), speakers)


def _remember(request: Remember) -> Remembered:
    """Settles proposals in story order, against what is locked already."""
    known, proposed = request.passage.memory, merged(*request.proposals)
    locked = {term.source: term for term in known.terms}
    new_terms, overruled = [], []
    terms = (term for proposal in request.proposals for term in proposal.terms)
    for term in sorted(terms, key=lambda term: term.evidence.cue):
        if term.source in locked:
            overruled += [term] if term.target != locked[term.source].target else []
        elif _may_lock(term, request):
            locked[term.source] = term
            new_terms.append(term)
    added = Memory(
        profile="" if known.profile else proposed.profile,
        story=" ".join(proposal.story for proposal in request.proposals if proposal.story),
        terms=tuple(new_terms),
        characters=tuple(
            c for c in merged(known, proposed).characters if c not in known.characters
        ),
        addresses=tuple(
            _changes_of_address(known.addresses, proposed.addresses, request.work.episode)
        ),
    )
    return Remembered(request.work, added, tuple(overruled), causes=request.causes)


def _may_lock(term: Term, request: Remember) -> bool:
    """A translator's term is locked only if the sentence that was accepted uses it."""
    if not _is_term(term.source) or not _is_term(term.target):
        return False
    languages = request.job.source_language, request.work.language
    if term.target != term.source and find_fault(term.source, term.target, *languages):
        return False
    return term.evidence.origin == MEMORY_KEEPER or any(
        renders(request.passage.translations.get(sentence.id, ""), term.target)
        for sentence in request.passage.sentences
        if sentence.cues[0] == term.evidence.cue
    )


def _changes_of_address(
    known: Iterable[Address], proposed: Iterable[Address], episode: str
) -> Iterable[Address]:
    forms = {(a.speaker, a.listener): a.form for a in known}
    settled = {(a.speaker, a.listener) for a in known if a.evidence.episode == episode}
    for address in proposed:
        pair = address.speaker, address.listener
        if pair not in settled and forms.get(pair) != address.form:
            forms[pair] = address.form
            yield address


def _is_term(text: str) -> bool:
    return any(char.isalpha() for char in text) and len(text) <= _MAX_TERM_CHARS


def _note(text: str) -> str:
    return tidy(text)[:_MAX_NOTE_CHARS]
