"""The judge: scores a sentence's candidates blind, picks the best, and says what happens next."""

from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from subtroupe.actors.asking import Harvest, ask_for_each, only_item
from subtroupe.actors.assessing import assess
from subtroupe.actors.checks import LENGTH
from subtroupe.actors.guards.junk import tidy
from subtroupe.actors.new_words import weigh
from subtroupe.actors.questions import JudgeAnswer, JudgeQuestion, Mark, Model, Option
from subtroupe.events.assignments import Assess, Weigh
from subtroupe.events.assignments import Judge as Judging
from subtroupe.events.digest import digest
from subtroupe.events.stored import Assessed, Judged, Weighed
from subtroupe.events.values import Candidate, Rejection, Verdict, Work
from subtroupe.subtitles.inline_tags import untagged

JUDGE = "judge"

Marks = dict[str, Mark]  # By the text that was marked.


class Judge:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: Judging | Assess | Weigh) -> Judged | Assessed | Weighed:
        if isinstance(request, Weigh):
            return await weigh(request, self._model)
        if isinstance(request, Assess):
            return await assess(request, self._model)
        work, preset = request.work, request.job.preset
        rivals = {n: [c for c in request.candidates if c.sentence == n] for n in work.sentences}
        options = {number: _blind(candidates, work) for number, candidates in rivals.items()}
        to_score = tuple(n for n in work.sentences if options[n] and preset.judge_sentences)

        async def read(answer: JudgeAnswer, ids: Sequence[int]) -> dict[int, Marks | Rejection]:
            return {number: _read_marks(answer, number, options[number]) for number in ids}

        harvest: Harvest[JudgeAnswer, Marks] = await ask_for_each(
            self._model,
            JudgeQuestion(request.job, replace(work, sentences=to_score), request.passage, options),
            read,
            group_size=preset.judge_sentences,
        )
        verdicts = tuple(
            _verdict(number, _scored(candidates, harvest.items.get(number, {})), request)
            for number, candidates in rivals.items()
        )
        causes = (*request.causes, *harvest.calls)
        return Judged(work, verdicts, tuple(harvest.rejections), causes=causes)


def _blind(candidates: Sequence[Candidate], work: Work) -> tuple[Option, ...]:
    """Each text that has no score yet, once, in an order that says nothing of its author."""
    scored = {candidate.text for candidate in candidates if candidate.score is not None}
    findings = {c.text: c.findings for c in candidates if c.text not in scored}
    shuffled = sorted(findings, key=lambda text: digest(work.name, text))
    return tuple(
        Option(label, text, findings[text])
        for label, text in zip(ascii_uppercase, shuffled, strict=False)
    )


def _read_marks(answer: JudgeAnswer, number: int, options: Sequence[Option]) -> Marks | Rejection:
    line = only_item(answer.lines, number)
    if isinstance(line, Rejection):
        return line
    if len(line.marks) != len(options) or not all(0 <= mark.score <= 10 for mark in line.marks):
        return Rejection(number, "the reply did not give every candidate a score from 0 to 10")
    return {option.text: mark for option, mark in zip(options, line.marks, strict=True)}


def _scored(candidates: Sequence[Candidate], marks: Marks) -> list[Candidate]:
    known = {c.text: (c.score, c.critique) for c in candidates if c.score is not None}
    known |= {text: (mark.score, tidy(mark.critique)) for text, mark in marks.items()}
    return [
        replace(c, score=known[c.text][0], critique=known[c.text][1]) if c.text in known else c
        for c in candidates
    ]


def _verdict(number: int, candidates: list[Candidate], request: Judging) -> Verdict:
    work, preset = request.work, request.job.preset
    ranked = tuple(
        sorted(candidates, key=lambda c: (c.score is None, -(c.score or 0), len(c.findings)))
    )
    if not ranked:
        return Verdict(number, ranked, "give up")
    best = ranked[0]
    if best.score is not None and best.score < preset.rescue_below and work.attempt == 1:
        return Verdict(number, ranked, "rescue")
    room = (1 + preset.length_slack) * request.passage.sentence(number).max_chars
    is_near = preset.length_slack and request.job.norms.width(untagged(best.text)) <= room
    flaws = [finding for finding in best.findings if not (is_near and finding.kind == LENGTH)]
    if flaws or (best.score is not None and best.score < preset.refine_below):
        return Verdict(number, ranked, "refine")
    return Verdict(number, ranked, "accept")
