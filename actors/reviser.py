"""The consistency reviser: reads accepted sentences in a row, and mends what only shows there."""

from subtroupe.actors.asking import ask_for_each
from subtroupe.actors.checks import LENGTH, TERM, check, new_flaw
from subtroupe.actors.guards.junk import tidy
from subtroupe.actors.guards.replies import read_lines
from subtroupe.actors.questions import Model, ReviseAnswer, ReviseQuestion
from subtroupe.events.assignments import Revise
from subtroupe.events.stored import Revised
from subtroupe.events.values import Change, Finding, Rejection

REVISER = "reviser"
MAX_REWRITES = 2
MAX_GROWTH = 1.3


class Reviser:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: Revise) -> Revised:
        # The refiner has had its one try at length.
        findings = {
            number: tuple(f for f in _check(request, number) if f.kind != LENGTH)
            for number in request.work.sentences
        }
        harvest = await ask_for_each(
            self._model,
            ReviseQuestion(request.job, request.work, request.passage, findings),
            lambda answer, ids: self._read(answer, ids, request),
            retries=(12, 4),
        )
        changes, rejections = [], harvest.rejections
        for number, change in sorted(harvest.items.items()):
            if change is None or change.after == change.before:
                continue
            if objection := _objection(change, findings[number], request):
                rejections.append(Rejection(number, objection, change.after))
            else:
                changes.append(change)
        causes = (*request.causes, *harvest.calls)
        return Revised(request.work, tuple(changes), tuple(rejections), causes=causes)

    async def _read(
        self, answer: ReviseAnswer, ids: tuple[int, ...], request: Revise
    ) -> dict[int, Change | Rejection | None]:
        """A sentence that the answer leaves out needs no change."""
        notes = {line.id: tidy(line.note) for line in answer.changes}
        changed, passage = [number for number in ids if number in notes], request.passage
        texts = await read_lines(answer.changes, changed, passage, request.job, self._model)
        return dict.fromkeys(ids) | {
            n: text
            if isinstance(text, Rejection)
            else Change(n, passage.translations[n], text, notes[n])
            for n, text in texts.items()
        }


def _objection(change: Change, before: tuple[Finding, ...], request: Revise) -> str | None:
    after = _check(request, change.sentence, change.after)
    if flaw := new_flaw(before, after):
        return flaw.detail
    if any(finding.kind == TERM and finding not in after for finding in before):
        return None  # A locked term outranks the limits that guard against taste.
    if request.rewrites.get(change.sentence, 0) >= MAX_REWRITES:
        return f"the sentence has already been rewritten {MAX_REWRITES} times"
    if len(change.after) > MAX_GROWTH * len(
        request.first_accepted.get(change.sentence, change.before)
    ):
        return f"it is over {MAX_GROWTH} times as long"
    return None


def _check(request: Revise, number: int, text: str | None = None) -> tuple[Finding, ...]:
    passage = request.passage
    text = text or passage.translations[number]
    return check(passage.sentence(number), text, passage.memory, request.job.norms)
