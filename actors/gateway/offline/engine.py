"""Answers the roles' questions with a translation model's beams and scores, and checks in code."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from subtroupe.actors import questions as q
from subtroupe.actors.checks import LENGTH, TERM, check
from subtroupe.actors.gateway.calls import Call, Scoring
from subtroupe.actors.gateway.offline.casting import propose_routes
from subtroupe.actors.gateway.offline.condensing import condensed
from subtroupe.actors.gateway.offline.names import is_name
from subtroupe.actors.gateway.offline.repair import with_terms_kept
from subtroupe.actors.gateway.offline.search import (
    BEAMS,
    WIDE_BEAMS,
    Hypothesis,
    best_translations,
    copied_share,
    fetch,
    search,
)
from subtroupe.actors.gateway.offline.segments import CLAUSES, PHRASES, SENTENCES
from subtroupe.actors.guards.junk import find_fault
from subtroupe.actors.shortening import harm_of
from subtroupe.actors.translator import COLLOQUIAL, EXPRESSIVE, FAITHFUL, LENGTH_AWARE, NATURAL
from subtroupe.events.entries import Memory
from subtroupe.events.values import Finding, Wish
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import mentions

_FORMAL_YOU = re.compile(r"\b(?:Sie|Ihnen|Ihre?[mnrs]?|[Vv]ous|[Vv]otre|[Uu]sted|dumneavoastră)\b")
# What each translator counts against a hypothesis, in the units of its log probability.
_DISLIKES: dict[str, Callable[[Sentence, str], float]] = {
    FAITHFUL: lambda source, text: max(0.0, 1 - len(text) / len(source.text)),
    NATURAL: lambda source, text: 0,
    EXPRESSIVE: lambda source, text: 0.2 * sum(source.text.count(c) != text.count(c) for c in "!?"),
    LENGTH_AWARE: lambda source, text: 2 * max(0.0, len(text) / source.max_chars - 1),
    COLLOQUIAL: lambda source, text: 0.2 * len(_FORMAL_YOU.findall(text)),
}
_MENTIONS_TRIED = 3
_SHORTENING_DOUBT = 0.25  # How much less likely each of its tokens may be, as a logarithm.
_LEAST_SHARE_OF_SOURCE = 0.7  # Anything shorter has left a clause out.


async def answer(question: q.Question[Any], call: Call) -> object:
    answerers: dict[type, Callable[..., Any]] = {
        q.BriefQuestion: _brief,
        q.DraftQuestion: _draft,
        q.JudgeQuestion: _judge,
        q.RefineQuestion: _refine,
        q.ReviseQuestion: _revise,
        q.ProposalQuestion: propose_routes,
    }
    return await answerers[type(question)](question, call)


async def _brief(question: q.BriefQuestion, call: Call) -> q.BriefAnswer:
    """Locks a recurring name as it is, unless the model takes it for a word, as it does Monday."""
    names, sentences = question.passage.memory.recurring, question.passage.sentences
    texts = sorted((sentence.text for sentence in sentences), key=len)
    trials = {
        name: [name, *[t for t in texts if mentions(t, name)][:_MENTIONS_TRIED]] for name in names
    }
    sources = (text for tried in trials.values() for text in tried)
    translations = await best_translations(question, call, question.work, sources, beams=1)
    return q.BriefAnswer(
        terms=tuple(
            q.ProposedTerm(name, name, "a name")
            for name, tried in trials.items()
            if is_name(
                name, question.job.source_language, names[name], [translations[t] for t in tried]
            )
        )
    )


async def _draft(question: q.DraftQuestion, call: Call) -> q.DraftAnswer:
    """The first draft searches the whole passage, under a name that all translators share."""
    work, passage = question.work, question.passage
    is_first = work.attempt == 1 and not work.retry
    if is_first:
        ids = tuple(s.id for s in passage.sentences if s.id not in passage.translations)
    else:
        ids = work.sentences if work.retry else tuple(question.to_beat)
    beams = await search(
        question,
        call,
        replace(work, role="translators", sentences=ids),
        {number: passage.sentence(number).text for number in ids},
        beams=BEAMS * (1 + work.retry),
        grain=SENTENCES if is_first else PHRASES if work.retry > 1 else CLAUSES,
    )
    tastes = (
        list(_DISLIKES.values()) if question.job.preset.merged_prompt else [_DISLIKES[work.role]]
    )
    lines = []
    for sentence in map(passage.sentence, work.sentences):
        best = max(
            _usable(question, sentence, beams[sentence.id]) or beams[sentence.id],
            key=lambda h: (
                h.log_probability - sum(dislike(sentence, untagged(h.text)) for dislike in tastes)
            ),
        )
        lines.append(q.Line(sentence.id, best.text))
    return q.DraftAnswer(tuple(lines))


async def _judge(question: q.JudgeQuestion, call: Call) -> q.JudgeAnswer:
    sentences = [question.passage.sentence(number) for number in question.work.sentences]
    pairs = tuple(
        (untagged(sentence.text), untagged(option.text))
        for sentence in sentences
        for option in question.options[sentence.id]
    )
    request = Scoring(question.job.source_language, question.work.language, pairs)
    scores = iter(await fetch(call, question.work, request, list[float]))
    return q.JudgeAnswer(
        tuple(
            q.MarkedLine(s.id, tuple(_mark(s, o, next(scores)) for o in question.options[s.id]))
            for s in sentences
        )
    )


def _mark(sentence: Sentence, option: q.Option, log_probability: float) -> q.Mark:
    source, text = untagged(sentence.text), untagged(option.text)
    copied = copied_share(source, text)
    missing = max(0.0, 0.9 - len(text.encode()) / len(source.encode()))
    over = max(0.0, len(text) / sentence.max_chars - 1)
    flaws = [finding for finding in option.findings if finding.kind != LENGTH]
    score = 10 + 2 * log_probability - 3 * copied - 3 * missing - min(over, 1) - 0.5 * len(flaws)
    remarks = [
        f"the model gives each token {2.718**log_probability:.0%} on average",
        *["words are left untranslated"] * (copied > 0.25),
        *["much shorter than its source"] * (missing > 0.2),
    ]
    return q.Mark("; ".join(remarks), round(max(score, 0), 2))


async def _refine(question: q.RefineQuestion, call: Call) -> q.RefineAnswer:
    findings = {number: question.best[number].findings for number in question.work.sentences}
    broken = {number: question.best[number].text for number in _breaking_terms(findings)}
    mended = await with_terms_kept(question, call, broken)
    too_long = [
        n for n in findings if n not in mended and any(f.kind == LENGTH for f in findings[n])
    ]
    mended |= await _shortened(question, call, too_long)
    return q.RefineAnswer(tuple(q.Line(n, mended.get(n, question.best[n].text)) for n in findings))


async def _shortened(question: q.RefineQuestion, call: Call, ids: list[int]) -> dict[int, str]:
    """The likeliest wording that fits, from a wider search, if the model believes in it."""
    passage, job = question.passage, question.job
    sources = {n: condensed(passage.sentence(n).text, job.source_language) for n in ids}
    # The wide search is the dearest step, so it is not made where nothing that it finds could do.
    sources = {
        n: text
        for n, text in sources.items()
        if _LEAST_SHARE_OF_SOURCE * job.norms.width(text) <= passage.sentence(n).max_chars
    }
    work = replace(question.work, role="shortener", sentences=tuple(sources))
    shortened = {}
    for number, beam in (await search(question, call, work, sources, beams=WIDE_BEAMS)).items():
        sentence, before = passage.sentence(number), question.best[number].text
        least = beam[0].log_probability - _SHORTENING_DOUBT
        fitting = (
            h.text
            for h in _usable(question, sentence, beam)
            if h.log_probability >= least
            and len(h.text) >= _LEAST_SHARE_OF_SOURCE * len(sources[number])
            and not any(f.kind == LENGTH for f in check(sentence, h.text, Memory(), job.norms))
            and not harm_of(before, h.text, sentence, job.norms)
        )
        if text := next(fitting, None):
            shortened[number] = text
    return shortened


async def _revise(question: q.ReviseQuestion, call: Call) -> q.ReviseAnswer:
    findings = {number: question.findings[number] for number in question.work.sentences}
    broken = {number: question.passage.translations[number] for number in _breaking_terms(findings)}
    mended = await with_terms_kept(question, call, broken)
    changes = [
        q.RevisedLine(number, text, "restores a locked term") for number, text in mended.items()
    ]
    passage, first_said = question.passage, dict[str, str]()
    for sentence in (*passage.before, *passage.sentences):
        if text := mended.get(sentence.id) or passage.translations.get(sentence.id):
            earlier = first_said.setdefault(sentence.text, text)
            if earlier != text and sentence.id in findings and sentence.id not in mended:
                changes.append(
                    q.RevisedLine(sentence.id, earlier, "the same words were said before")
                )
    return q.ReviseAnswer(tuple(changes))


def _breaking_terms(findings: Mapping[int, Sequence[Finding]]) -> list[int]:
    return [number for number, found in findings.items() if any(f.kind == TERM for f in found)]


def _usable(
    question: q.Question[Any], sentence: Sentence, beam: Sequence[Hypothesis]
) -> list[Hypothesis]:
    """Those that pass the guards, and of them the ones that lose the fewest terms."""
    job, memory = question.job, question.passage.memory
    turned_down = question.passage.wishes.get(sentence.id, Wish()).turned_down
    flaws = {
        hypothesis: sum(
            f.kind != LENGTH for f in check(sentence, hypothesis.text, memory, job.norms)
        )
        for hypothesis in beam
        if hypothesis.text not in turned_down
        and not find_fault(sentence.text, hypothesis.text, job.source_language, job.norms.language)
    }
    return [hypothesis for hypothesis, count in flaws.items() if count == min(flaws.values())]
