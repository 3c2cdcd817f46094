"""What translators and the judge do about new words, keeping only what code can bear out."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from subtroupe.actors.asking import Harvest, ask_for_each, only_item
from subtroupe.actors.guards.junk import find_fault, tidy
from subtroupe.actors.keeping.limits import as_note
from subtroupe.actors.questions import (
    AidedDraft,
    DraftAnswer,
    ExampleAnswer,
    ExampleQuestion,
    Model,
    WeighAnswer,
    WeighQuestion,
)
from subtroupe.events.assignments import Draft, Exemplify, Weigh
from subtroupe.events.entries import DICTIONARY, Evidence, Idiom
from subtroupe.events.stored import Exemplified, Weighed
from subtroupe.events.values import Rejection
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.words import has_form_of


def senses_of(answer: DraftAnswer, draft: Draft) -> Iterator[Idiom]:
    """A sense must cite an entry that the translator was shown, for a word that a line has."""
    if not isinstance(answer, AidedDraft):
        return
    shown, language = {each.entry: each for each in answer.entries}, draft.job.source_language
    for sense in answer.senses:
        source, cited = tidy(sense.source), shown.get(sense.entry)
        for sentence in map(draft.passage.sentence, draft.work.sentences):
            if cited and has_form_of(untagged(sentence.text), source, language):
                yield Idiom(
                    cited.word if has_form_of(source, cited.word, language) else source,
                    tidy(sense.target),
                    as_note(sense.meaning),
                    Evidence(draft.work.episode, sentence.cues[0], DICTIONARY),
                    replace(cited, language=language),
                )


async def exemplify(request: Exemplify, model: Model) -> Exemplified:
    job, items = request.job, request.items

    def read_one(answer: ExampleAnswer, number: int) -> NewWord | Rejection:
        if isinstance(line := only_item(answer.lines, number), Rejection):
            return line
        text, spans = tidy(line.text), tuple(filter(None, map(tidy, line.spans)))
        fault = find_fault(items[number].text, text, job.source_language, job.norms.language)
        if fault or not spans or not all(span in text for span in spans):
            return Rejection(number, fault or "its spans are not in its translation", text)
        return replace(items[number], translation=text, spans=spans, translated_by=job.model)

    async def read(answer: ExampleAnswer, ids: Sequence[int]) -> dict[int, NewWord | Rejection]:
        return {number: read_one(answer, number) for number in ids}

    words = {number: (items[number],) for number in request.work.sentences}
    harvest: Harvest[ExampleAnswer, NewWord] = await ask_for_each(
        model, ExampleQuestion(job, request.work, request.passage, dict(words)), read
    )
    causes, done = (*request.causes, *harvest.calls), dict(sorted(harvest.items.items()))
    return Exemplified(request.work, done, tuple(harvest.rejections), causes=causes)


async def weigh(request: Weigh, model: Model) -> Weighed:
    def read_one(answer: WeighAnswer, number: int) -> int | Rejection:
        if isinstance(line := only_item(answer.lines, number), Rejection):
            return line
        is_sound = 0 <= line.score <= 100
        return (
            round(line.score) if is_sound else Rejection(number, "its score is not from 0 to 100")
        )

    async def read(answer: WeighAnswer, ids: Sequence[int]) -> dict[int, int | Rejection]:
        return {number: read_one(answer, number) for number in ids}

    work = request.work
    translated = tuple(n for n in work.sentences if request.passage.translations.get(n))
    question = WeighQuestion(
        request.job, replace(work, sentences=translated), request.passage, request.new_words
    )
    harvest: Harvest[WeighAnswer, int] = await ask_for_each(model, question, read)
    marks = {number: 0 for number in work.sentences if number not in translated} | harvest.items
    causes = (*request.causes, *harvest.calls)
    return Weighed(work, dict(sorted(marks.items())), tuple(harvest.rejections), causes=causes)
