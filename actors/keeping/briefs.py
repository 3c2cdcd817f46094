"""Keeps what the dialogue bears out: a term must occur in it, and a note must have its line."""

from msgspec.structs import replace

from subtroupe.actors.guards.junk import tidy
from subtroupe.actors.keeping.limits import as_note, is_term
from subtroupe.actors.questions import BriefAnswer
from subtroupe.events.assignments import Brief
from subtroupe.events.entries import Address, Character, Evidence, Fact, Idiom, Memory, Term
from subtroupe.events.stored import Briefed
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.terms import mentions

_MOST_ALIASES = 6


def read_brief(answer: BriefAnswer, request: Brief) -> Briefed:
    ids = request.work.sentences
    scenes = {s.first: replace(s, note=as_note(s.note)) for s in answer.scenes if s.first in ids}
    pointers = [replace(p, note=as_note(p.note)) for p in answer.pointers if p.id in ids]
    speakers = {
        number: tidy(speaker.name)
        for speaker in answer.speakers
        for number in speaker.lines
        if number in ids and is_term(speaker.name)
    }
    in_order = tuple(scenes[first] for first in sorted(scenes))
    return Briefed(request.work, _proposed(answer, request), in_order, tuple(pointers), speakers)


def _proposed(answer: BriefAnswer, request: Brief) -> Memory:
    work, passage = request.work, request.passage

    def at(number: int) -> Evidence:
        return Evidence(work.episode, passage.sentence(number).cues[0], work.role)

    def first_mention(name: str) -> Evidence | None:
        found = (s.id for s in passage.sentences if mentions(untagged(s.text), tidy(name)))
        return next(map(at, found), None) if is_term(name) else None

    people = [character for character in answer.characters if is_term(character.name)]
    # Terms first: where a name is listed as both, the term has the note.
    renderings = [(term.source, term.target, term.note) for term in answer.terms]
    renderings += [(character.name, character.target, "") for character in people]
    return Memory(
        profile=as_note(answer.profile),
        story=as_note(answer.summary),
        terms=tuple(
            Term(tidy(source), tidy(target), as_note(note), evidence)
            for source, target, note in renderings
            if (evidence := first_mention(source))
        ),
        characters=tuple(
            Character(
                tidy(c.name),
                c.gender,
                as_note(c.voice),
                at(c.first)
                if c.first in work.sentences
                else first_mention(c.name) or at(work.sentences[0]),
                tuple(
                    tidy(a) for a in c.aliases[:_MOST_ALIASES] if a != c.name and first_mention(a)
                ),
            )
            for c in people
        ),
        addresses=tuple(
            Address(tidy(a.speaker), tidy(a.listener), a.form, at(a.first))
            for a in sorted(answer.addresses, key=lambda address: address.first)
            if a.first in work.sentences and is_term(a.speaker) and is_term(a.listener)
        ),
        facts=tuple(
            Fact(
                tidy(fact.subject),
                as_note(fact.text),
                at(fact.first) if fact.first in work.sentences else evidence,
            )
            for fact in answer.facts
            if (evidence := first_mention(fact.subject)) and as_note(fact.text)
        ),
        idioms=tuple(
            Idiom(tidy(idiom.source), tidy(idiom.target), as_note(idiom.note), evidence)
            for idiom in answer.idioms
            if (evidence := first_mention(idiom.source)) and is_term(idiom.target)
        ),
    )
