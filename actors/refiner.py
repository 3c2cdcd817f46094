"""The refiner: mends what the judge and the checks found in the best candidate."""

from subtroupe.actors.asking import ask_for_each
from subtroupe.actors.checks import check, new_flaw
from subtroupe.actors.guards import read_line
from subtroupe.actors.questions import Model, RefineQuestion
from subtroupe.events.assignments import Refine
from subtroupe.events.stored import Refined
from subtroupe.events.values import Change, Rejection

REFINER = "refiner"


class Refiner:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: Refine) -> Refined:
        job, passage = request.job, request.passage
        harvest = await ask_for_each(
            self._model,
            RefineQuestion(job, request.work, passage, request.best),
            lambda answer, number: read_line(answer.lines, number, passage, job),
        )
        changes, rejections = [], harvest.rejections
        for number, text in sorted(harvest.items.items()):
            best = request.best[number]
            findings = check(passage.sentence(number), text, passage.memory, job.norms)
            if flaw := new_flaw(best.findings, findings):
                rejections.append(Rejection(number, flaw.detail, text))
            elif text != best.text:
                asked = "; ".join(finding.detail for finding in best.findings) or best.critique
                changes.append(Change(number, best.text, text, asked))
        causes = (*request.causes, *harvest.calls)
        return Refined(request.work, tuple(changes), tuple(rejections), causes=causes)
