"""Drafts with a model that `dictionary train` has made: a line at a time, in its tag format."""

from msgspec.structs import replace

from subtroupe.actors.dictionary import tags
from subtroupe.actors.gateway.aids import look_up_for
from subtroupe.actors.gateway.calls import Call, Prompt
from subtroupe.actors.gateway.chat.replies import THINKING_TOKENS
from subtroupe.actors.questions import DraftAnswer, DraftQuestion, Line
from subtroupe.actors.together import together


async def answer(question: DraftQuestion, call: Call) -> DraftAnswer:
    ids = question.work.sentences
    texts = await together(_translation(number, question, call) for number in ids)
    return DraftAnswer(tuple(Line(n, text) for n, text in zip(ids, texts, strict=True) if text))


async def _translation(number: int, question: DraftQuestion, call: Call) -> str:
    work, text = replace(question.work, sentences=(number,)), question.passage.sentence(number).text
    prompt = Prompt(
        system=(tags.INSTRUCTION,),
        user=tags.request_for(text, question.job.source_language, work.language),
        schema_name="tags",
        schema={},
        reply_tokens=100 + len(text.encode()),
        thinking_tokens=THINKING_TOKENS,
        effort="low",
        stops=tags.STOPS,
    )
    while True:
        reply = await call(work, prompt)
        move = tags.move_in("" if reply.failure else reply.text)
        if move.kind != tags.SEARCH or len(prompt.turns) == tags.MOST_SEARCHES:
            return move.text if move.kind == tags.TRANSLATION else ""
        entries = await look_up_for(number, move.text, question, call)
        told = tags.information(entry.text for entry in entries)
        prompt = replace(prompt, turns=(*prompt.turns, (move.turn, told)))
