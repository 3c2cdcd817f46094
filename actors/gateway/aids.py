"""How an engine asks for the dictionary or the video. Results are logged, so replay needs neither.

The work is named without the translator, so that all who ask the same share one result.
"""

from typing import Any

import msgspec
from msgspec.structs import replace

from subtroupe.actors.gateway.calls import Call, ToolUse
from subtroupe.actors.questions import DraftQuestion, Question, Spot, SpotAnswer, SpotQuestion
from subtroupe.actors.tools import kit
from subtroupe.events.entries import DICTIONARY, Citation
from subtroupe.events.values import FOOTAGE, Reply, Work
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.script import Sentence

SPOT_WORDS = "spot_words"
TOOLS = (SPOT_WORDS, *kit.AIDS)


class Search(msgspec.Struct, omit_defaults=True):
    query: str
    language: str
    into: str
    idioms: bool = False


class Lines(msgspec.Struct):
    texts: dict[int, str]
    language: str


class Excerpt(msgspec.Struct):
    start_ms: int
    end_ms: int
    language: str


async def spot(question: SpotQuestion, call: Call) -> SpotAnswer:
    texts = {n: untagged(question.passage.sentence(n).text) for n in question.work.sentences}
    use = _use(SPOT_WORDS, Lines(texts, question.job.source_language))
    reply = await call(_shared(question.work, DICTIONARY), use)
    return SpotAnswer(msgspec.json.decode(reply.text or "{}", type=dict[int, tuple[Spot, ...]]))


async def entries_for(
    query: str, question: Question[Any], call: Call, *, idioms: bool = False
) -> list[Citation]:
    job, work = question.job, question.work
    if job.dictionary == "off":
        return []
    use = _use(kit.SEARCH_DICTIONARY, Search(query, job.source_language, work.language, idioms))
    reply = await call(_shared(work, DICTIONARY), use)
    return msgspec.json.decode(reply.text or "[]", type=list[Citation])


async def look_up_for(
    number: int, query: str, question: Question[Any], call: Call
) -> list[Citation]:
    """Also recorded as the translator's own use of the tool, for that line."""
    entries = await entries_for(query, question, call)
    use = _use(kit.SEARCH_DICTIONARY, kit.LookUp(number, query))
    await call(question.work, replace(use, result=msgspec.json.encode(entries).decode()))
    return entries


async def footage_of(tool: str, said: Sentence, question: DraftQuestion, call: Call) -> Reply:
    use = _use(tool, Excerpt(said.start_ms, said.end_ms, question.job.source_language))
    return await call(_shared(question.work, FOOTAGE, said.id), use)


def _shared(work: Work, role: str, *sentences: int) -> Work:
    return replace(work, role=role, sentences=sentences, attempt=1, retry=0)


def _use(tool: str, arguments: object) -> ToolUse:
    return ToolUse(tool, msgspec.json.encode(arguments).decode())
