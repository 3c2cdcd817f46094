"""Gets locked terms into a translation model's lines: each way is cruder than the last."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from subtroupe.actors.checks import broken_terms, with_terms_put_in
from subtroupe.actors.gateway.calls import Call
from subtroupe.actors.gateway.offline.names import around_terms, hide, near_copy, reveal
from subtroupe.actors.gateway.offline.search import BEAMS, WIDE_BEAMS, best_translations, search
from subtroupe.actors.gateway.offline.segments import CLAUSES, PHRASES, SENTENCES
from subtroupe.actors.guards.junk import find_fault
from subtroupe.actors.questions import Question
from subtroupe.events.entries import Term
from subtroupe.events.values import Work
from subtroupe.projections.relevance import terms_in
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.terms import mentions

Texts = dict[int, list[str]]  # By sentence, the likeliest first.


async def with_terms_kept(
    question: Question[Any], call: Call, lines: Mapping[int, str]
) -> dict[int, str]:
    """`lines` are the translations that break a term. Returns those that could be mended."""
    mended: dict[int, str] = {}

    def take(found: Texts) -> list[int]:
        for number, texts in found.items():
            if sound := next((text for text in texts if _is_sound(question, number, text)), None):
                mended[number] = sound
        return [number for number in lines if number not in mended]

    left = take({number: [_in_place(question, number, text)] for number, text in lines.items()})
    for turn in range(2):
        left = take(await _with_stand_ins(question, call, left, turn))
    take(await _spliced(question, call, left))
    return mended


def _in_place(question: Question[Any], number: int, text: str) -> str:
    """Where the model has left a term as it was, or nearly so."""
    source = question.passage.sentence(number).text
    copies = {term.source: near_copy(term.source, text) for term in _terms(question, number)}
    near = {term: copy for term, copy in copies.items() if copy and not mentions(source, copy)}
    return with_terms_put_in(source, text, question.passage.memory, question.work.language, near)


async def _with_stand_ins(
    question: Question[Any], call: Call, ids: Sequence[int], turn: int
) -> Texts:
    hidden = {n: hide(question.passage.sentence(n).text, _terms(question, n), turn) for n in ids}
    sources = {number: source for number, (source, _) in hidden.items()}
    # With no term to hide, it is a forbidden word that some other beam must do without.
    width = BEAMS if all(renderings for _, renderings in hidden.values()) else WIDE_BEAMS
    grain = PHRASES if question.work.retry else CLAUSES if turn else SENTENCES
    beams = await search(
        question,
        call,
        _work(question, f"stand-ins-{turn + 1}", ids),
        sources,
        grain=grain,
        beams=width,
    )
    return {
        number: [text for h in beam if (text := reveal(sources[number], h.text, hidden[number][1]))]
        for number, beam in beams.items()
    }


async def _spliced(question: Question[Any], call: Call, ids: Sequence[int]) -> Texts:
    """Translates what lies between the terms."""
    pieces = {
        n: around_terms(untagged(question.passage.sentence(n).text), _terms(question, n))
        for n in ids
    }
    between = [piece for some in pieces.values() for piece in some[::2]]
    cores = filter(None, map(_core, between))
    translations = await best_translations(question, call, _work(question, "splicer", ids), cores)

    def translated(piece: str) -> str:
        core = _core(piece)
        return piece.replace(core, translations[core]) if core else piece

    return {
        number: [
            "".join(piece if place % 2 else translated(piece) for place, piece in enumerate(some))
        ]
        for number, some in pieces.items()
    }


def _core(piece: str) -> str:
    """From its first word to its last, less the 's of the name before it."""
    found = re.search(r"(?<!['’])\b\w.*\b", piece)
    return found[0].strip() if found else ""


def _is_sound(question: Question[Any], number: int, text: str) -> bool:
    job, sentence = question.job, question.passage.sentence(number)
    language = job.norms.language
    broken = broken_terms(sentence.text, text, question.passage.memory, language)
    return not any(broken) and not find_fault(sentence.text, text, job.source_language, language)


def _terms(question: Question[Any], number: int) -> tuple[Term, ...]:
    return terms_in(question.passage.sentence(number).text, question.passage.memory.terms)


def _work(question: Question[Any], way: str, ids: Sequence[int]) -> Work:
    return replace(question.work, role=f"{question.work.role}-{way}", sentences=tuple(ids))
