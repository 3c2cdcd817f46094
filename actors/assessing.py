"""The judge's other task: listing a finished file's errors, with evidence that code can check."""

from subtroupe.actors.asking import ask_whole
from subtroupe.actors.guards.junk import tidy
from subtroupe.actors.questions import AssessmentAnswer, AssessmentQuestion, Model, ReportedError
from subtroupe.events.assignments import Assess, Passage
from subtroupe.events.stored import Assessed
from subtroupe.subtitles.corrections import letters_of
from subtroupe.subtitles.scoring.submqm import MAJOR, MINOR, Error

MARKS = ("accuracy", "naturalness", "vividness")


async def assess(request: Assess, model: Model) -> Assessed:
    passage = request.passage

    def fault_in(answer: AssessmentAnswer) -> str:
        if not all(0 <= getattr(answer, name) <= 100 for name in MARKS):
            return "its marks are not from 0 to 100"
        unfounded = sum(not _is_founded(error, passage) for error in answer.errors)
        return "most of what it quotes is not there" if unfounded > len(answer.errors) / 2 else ""

    told = await ask_whole(model, AssessmentQuestion(request.job, request.work, passage), fault_in)
    causes = request.causes + told.calls
    if told.answer is None:
        return Assessed(request.work, (), {}, failure=told.failure, causes=causes)
    founded = [error for error in told.answer.errors if _is_founded(error, passage)]
    errors = {
        (e.type, e.id, e.quote): Error(
            e.type, MAJOR if e.severity == "major" else MINOR, e.id, tidy(e.quote), tidy(e.note)
        )
        for e in founded
    }
    marks = {name: round(getattr(told.answer, name)) for name in MARKS}
    unfounded = len(told.answer.errors) - len(founded)
    return Assessed(request.work, tuple(errors.values()), marks, unfounded, causes=causes)


def _is_founded(error: ReportedError, passage: Passage) -> bool:
    if not passage.sentences[0].id <= error.id <= passage.sentences[-1].id:
        return False
    texts = passage.sentence(error.id).text, passage.translations.get(error.id, "")
    if letters := letters_of(error.quote):
        return any(letters in letters_of(text) for text in texts)
    return bool(error.quote.strip()) and any(error.quote.strip() in text for text in texts)
