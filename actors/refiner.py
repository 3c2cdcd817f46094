"""The refiner: mends what the judge and the checks found, and shortens what is too long."""

from subtroupe.actors.asking import ask_for_each
from subtroupe.actors.checks import LENGTH, check, new_flaw, with_terms_put_in
from subtroupe.actors.guards.junk import tidy
from subtroupe.actors.guards.replies import read_lines
from subtroupe.actors.questions import Model, RefineQuestion
from subtroupe.actors.shortening import harm_of
from subtroupe.events.assignments import Refine
from subtroupe.events.stored import Refined
from subtroupe.events.values import Change, Rejection

REFINER = "refiner"
_NOTHING = ("", "-", "n/a", "none", "nothing")


class Refiner:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: Refine) -> Refined:
        job, passage = request.job, request.passage
        harvest = await ask_for_each(
            self._model,
            RefineQuestion(job, request.work, passage, request.best),
            lambda answer, ids: read_lines(answer.lines, ids, passage, job, self._model),
        )
        lost = {line.id: tidy(line.text) for answer in harvest.answers for line in answer.losses}
        changes, rejections = [], harvest.rejections
        for number, text in sorted(harvest.items.items()):
            best = request.best[number]
            if text == best.text:
                continue
            if objection := _objection(request, number, text, lost.get(number, "")):
                rejections.append(Rejection(number, objection, text))
            else:
                asked = "; ".join(finding.detail for finding in best.findings) or best.critique
                changes.append(Change(number, best.text, text, asked))
        changes += _repairs(request, changes)
        causes = (*request.causes, *harvest.calls)
        return Refined(request.work, tuple(changes), tuple(rejections), causes=causes)


def _repairs(request: Refine, changes: list[Change]) -> list[Change]:
    """Code has the last word on a term that the model has twice left as it was."""
    passage, repairs = request.passage, []
    texts = {n: best.text for n, best in request.best.items()} | {
        c.sentence: c.after for c in changes
    }
    for number, text in sorted(texts.items()):
        source = passage.sentence(number).text
        repaired = with_terms_put_in(source, text, passage.memory, request.work.language)
        if repaired != text:
            repairs.append(Change(number, text, repaired, "a locked term, put in by code"))
    return repairs


def _objection(request: Refine, number: int, text: str, lost: str) -> str | None:
    best, sentence, job = request.best[number], request.passage.sentence(number), request.job
    findings = check(sentence, text, request.passage.memory, job.norms)
    if flaw := new_flaw(best.findings, findings):
        return flaw.detail
    kinds = {finding.kind for finding in best.findings}
    if LENGTH not in kinds:
        return None
    if len(text) < len(best.text):
        if lost.lower().rstrip(".") not in _NOTHING:
            return f"shortening it lost meaning: {lost[:120]}"
        return harm_of(best.text, text, sentence, job.norms)
    was_only_long = kinds == {LENGTH} and (
        best.score is None or best.score >= job.preset.refine_below
    )
    return "it is no shorter" if was_only_long and findings else None
