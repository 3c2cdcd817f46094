"""Looks a phrase up on the web. Nobody but the model that interprets the pages ever sees them."""

import msgspec
from msgspec.structs import replace

from subtroupe.actors.gateway.calls import Call, Prompt, ToolUse, Unanswered
from subtroupe.actors.gateway.chat.replies import THINKING_TOKENS, answer_in
from subtroupe.actors.gateway.chat.schema import schema_of
from subtroupe.actors.gateway.connection import SEARXNG
from subtroupe.actors.keeping.limits import as_note, is_term
from subtroupe.actors.questions import DraftQuestion
from subtroupe.actors.tools.kit import SEARCH_WEB, Query
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.script import Sentence

_MOST_FOUND_CHARS = 6000


class Sense(msgspec.Struct, frozen=True):
    literal: str
    meaning: str
    rendering: str


async def research(
    phrase: str, said: Sentence, question: DraftQuestion, call: Call
) -> Sense | None:
    if not is_term(phrase):
        return None
    job, prompts = question.job, question.job.policy.prompts
    # Named without the translator, so that all who wonder about the phrase share one search.
    work = replace(question.work, role="researcher", sentences=(said.id,), attempt=1)
    query = msgspec.json.encode(Query(phrase)).decode()
    # Claude's search cites its pages, which rules out a schema, so it takes a call of its own.
    search = (
        ToolUse(SEARCH_WEB, query)
        if job.web == SEARXNG
        else Prompt(
            (prompts["web-searcher"],),
            query,
            "search",
            {},
            800,
            THINKING_TOKENS,
            "low",
            web_searches=1,
        )
    )
    found = await call(work, search)
    if found.failure:
        return None
    asked = {
        "phrase": phrase,
        "line": said.text,
        "profile": question.passage.memory.profile,
        "into": language_name(work.language),
        "found": found.text[:_MOST_FOUND_CHARS],
    }
    user = msgspec.json.encode(asked).decode()
    prompt = Prompt(
        (prompts["web-interpreter"],), user, "sense", schema_of(Sense), 400, THINKING_TOKENS, "low"
    )
    try:
        sense = Sense(
            *map(as_note, msgspec.structs.astuple(answer_in(await call(work, prompt), Sense)))
        )
    except Unanswered:
        return None
    return sense if sense.meaning else None
