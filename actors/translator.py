"""A translator. The five differ in their prompts, and in what they pick from a beam search."""

from subtroupe.actors.asking import ask_for_each
from subtroupe.actors.checks import check
from subtroupe.actors.guards.junk import tidy
from subtroupe.actors.guards.replies import read_lines
from subtroupe.actors.new_words import exemplify, senses_of
from subtroupe.actors.questions import AidedDraft, DraftQuestion, Model
from subtroupe.events.assignments import Draft, Exemplify
from subtroupe.events.entries import WEB, Evidence, Fact, Term
from subtroupe.events.stored import Drafted, Exemplified
from subtroupe.events.values import Candidate
from subtroupe.subtitles.terms import mentions

FAITHFUL, NATURAL, EXPRESSIVE = "faithful", "natural", "expressive"
LENGTH_AWARE, COLLOQUIAL = "length-aware", "colloquial"
TRANSLATORS = (FAITHFUL, NATURAL, EXPRESSIVE, LENGTH_AWARE, COLLOQUIAL)


class Translator:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, draft: Draft | Exemplify) -> Drafted | Exemplified:
        if isinstance(draft, Exemplify):
            return await exemplify(draft, self._model)
        job, work, passage = draft.job, draft.work, draft.passage
        harvest = await ask_for_each(
            self._model,
            DraftQuestion(job, work, passage, draft.to_beat, draft.tools, draft.flagged),
            lambda answer, ids: read_lines(answer.lines, ids, passage, job, self._model),
        )
        candidates = [
            Candidate(
                sentence=number,
                translator=work.role,
                attempt=work.attempt,
                text=text,
                findings=check(passage.sentence(number), text, passage.memory, job.norms),
            )
            for number, text in sorted(harvest.items.items())
        ]
        terms = [
            Term(source, tidy(term.target), "", Evidence(work.episode, sentence.cues[0], work.role))
            for answer in harvest.answers
            for term in answer.new_terms
            if (source := tidy(term.source))
            for sentence in map(passage.sentence, work.sentences)
            if mentions(sentence.text, source)
        ]
        facts = [
            Fact(fact.subject, fact.text, Evidence(work.episode, sentence.cues[0], WEB))
            for answer in harvest.answers
            if isinstance(answer, AidedDraft)
            for fact in answer.facts
            for sentence in map(passage.sentence, work.sentences)
            if mentions(sentence.text, fact.subject.lower())
        ]
        return Drafted(
            work,
            tuple(candidates),
            tuple(terms),
            tuple(harvest.rejections),
            tuple(facts),
            tuple(sense for answer in harvest.answers for sense in senses_of(answer, draft)),
            causes=(*draft.causes, *harvest.calls),
        )
