"""A draft for which the translator may first call tools, a bounded number of times."""

import msgspec
from msgspec.structs import replace

from subtroupe.actors.dictionary.tags import MOST_SEARCHES
from subtroupe.actors.gateway.aids import entries_for, footage_of
from subtroupe.actors.gateway.calls import Call, Prompt, Round, Tool, ToolUse
from subtroupe.actors.gateway.chat.replies import answer_in
from subtroupe.actors.gateway.chat.schema import schema_of
from subtroupe.actors.gateway.chat.web import research
from subtroupe.actors.questions import (
    AidedDraft,
    DraftQuestion,
    ProposedFact,
    Rendering,
    SearchedDraft,
)
from subtroupe.actors.tools import kit
from subtroupe.actors.tools.in_the_series import Found, entries_on, idioms_for
from subtroupe.actors.tools.on_the_passage import context_of, fit_of, slips_in
from subtroupe.events.entries import Citation
from subtroupe.events.values import Frame, Reply, ToolCall
from subtroupe.projections.relevance import senses_in
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import mentions

MOST_ROUNDS = 2
MOST_CALLS_A_ROUND = 6
_MOST_ARGUMENT_CHARS = 2000
_SENSES_TOKENS = 400
_KIT = kit.TOOLS | kit.AIDS


async def draft_with_tools(question: DraftQuestion, prompt: Prompt, call: Call) -> AidedDraft:
    desk, prompts = _Desk(question, call), question.job.policy.prompts
    searches = kit.SEARCH_DICTIONARY in question.tools
    advice = ["dictionary"] * searches + ["footage"] * any(
        t in kit.FOOTAGE_TOOLS for t in question.tools
    )
    shared, *own = prompt.system
    tools = (Tool(name, _KIT[name][0], schema_of(_KIT[name][1])) for name in question.tools)
    prompt = replace(
        prompt,
        system=("\n\n".join([shared, *(prompts[name] for name in advice)]), *own),
        schema=schema_of(SearchedDraft) if searches else prompt.schema,
        reply_tokens=prompt.reply_tokens + _SENSES_TOKENS * searches,
        tools=tuple(tools),
    )
    most_rounds = MOST_SEARCHES if searches else MOST_ROUNDS
    while (reply := await call(question.work, prompt)).tool_calls and not prompt.must_answer:
        rounds = (*prompt.rounds, await desk.serve(reply))
        prompt = replace(prompt, rounds=rounds, must_answer=len(rounds) >= most_rounds)
    drafted = answer_in(reply, SearchedDraft)
    terms = (*desk.registered, *drafted.new_terms)
    return AidedDraft(drafted.lines, terms, drafted.senses, tuple(desk.facts), tuple(desk.entries))


class _Desk:
    """One translator's tools, and what it has used them for."""

    def __init__(self, question: DraftQuestion, call: Call) -> None:
        self._question, self._call = question, call
        self.registered: list[Rendering] = []
        self.facts: list[ProposedFact] = []
        self.entries: list[Citation] = []
        self._recalled: set[str] = set()
        self._frames: tuple[Frame, ...] = ()

    async def serve(self, reply: Reply) -> Round:
        """A provider wants a result for every call, even for those that are not made."""
        results, frames = [], dict[str, tuple[Frame, ...]]()
        for place, wanted in enumerate(reply.tool_calls):
            self._frames, is_made = (), place < MOST_CALLS_A_ROUND
            results.append(
                (wanted, await self._use(wanted) if is_made else _error("too many calls"))
            )
            frames |= {wanted.id: self._frames} if self._frames else {}
        return Round(reply.turn, tuple(results), frames)

    async def _use(self, wanted: ToolCall) -> str:
        """A mistake of the model's is its result, so that it can do better."""
        if wanted.name not in self._question.tools:
            return _error("there is no such tool")
        if len(wanted.arguments) > _MOST_ARGUMENT_CHARS:
            return _error("the arguments are too long")
        try:
            given: object = msgspec.json.decode(
                wanted.arguments, type=_KIT[wanted.name][1], strict=False
            )
        except msgspec.DecodeError as error:
            return _error(str(error))
        result = _json(await self._result(wanted.name, given))
        await self._call(self._question.work, ToolUse(wanted.name, _json(given), result))
        return result

    async def _result(self, tool: str, given: object) -> object:
        if isinstance(given, Rendering):
            return await self._register(given)
        if isinstance(given, kit.Query):
            search = self._search_web if tool == kit.SEARCH_WEB else self._look_up
            return await search(tool, given.query)
        assert isinstance(given, kit.OneLine)
        job, passage = self._question.job, self._question.passage
        if given.id not in self._question.work.sentences:
            return {"error": "none of your lines has this id"}
        sentence = passage.sentence(given.id)
        if isinstance(given, kit.LookUp):
            return await self._search_dictionary(given.query)
        if tool in kit.FOOTAGE_TOOLS:
            return await self._watch(tool, sentence)
        if not isinstance(given, kit.Wording):
            return context_of(sentence, passage)
        return (fit_of if tool == kit.CHECK_FIT else slips_in)(given.text, sentence, passage, job)

    async def _look_up(self, tool: str, query: str) -> Found:
        """What this episode has added to memory is in the passage, and the rest in the log."""
        question = self._question
        at_hand = {kit.LOOK_UP_TERM: entries_on, kit.LOOK_UP_IDIOM: idioms_for}
        found = at_hand[tool](query, question.passage.memory) if tool in at_hand else []
        use = ToolUse(tool, _json(kit.Query(query)), take=question.job.take)
        reply = await self._call(replace(question.work, role="memory", sentences=()), use)
        found += [entry for entry in msgspec.json.decode(reply.text or "[]") if entry not in found]
        if tool == kit.LOOK_UP_IDIOM:
            found += msgspec.to_builtins(await self._entries(query, idioms=True))
        return found

    async def _search_dictionary(self, query: str) -> object:
        settled = senses_in(query, self._question.passage.memory)
        if settled and query not in self._recalled:
            self._recalled.add(query)
            senses = [{"source": s.source, "meaning": s.note, "target": s.target} for s in settled]
            return {"settled": senses, "note": "ask again only if that does not fit"}
        return await self._entries(query)

    async def _entries(self, query: str, *, idioms: bool = False) -> list[Citation]:
        entries = await entries_for(query, self._question, self._call, idioms=idioms)
        self.entries += entries
        return entries

    async def _watch(self, tool: str, sentence: Sentence) -> object:
        route = self._question.flagged.get(sentence.id)
        if not (route and tool in route.evidence):
            return {"error": "it is only for a line that lists it under may_use"}
        reply = await footage_of(tool, sentence, self._question, self._call)
        self._frames = reply.frames
        return msgspec.json.decode(reply.text or "{}")

    async def _register(self, term: Rendering) -> dict[str, object]:
        for entry in await self._look_up(kit.LOOK_UP_TERM, term.source):
            if entry.get("source") == term.source:
                return {"locked": entry["target"], "conflict": entry["target"] != term.target}
        self.registered.append(term)
        return {"conflict": False, "note": "it is locked if the line that is chosen uses it"}

    async def _search_web(self, _: str, phrase: str) -> dict[str, object]:
        question = self._question
        sentences = map(question.passage.sentence, question.work.sentences)
        said = next((s for s in sentences if mentions(s.text, phrase.lower())), None)
        if said is None or not phrase.strip():
            return {"error": "search for a phrase just as one of your lines has it"}
        sense = await research(phrase.strip(), said, question, self._call)
        if sense is None:
            return {"error": "nothing of use was found"}
        self.facts.append(ProposedFact(phrase.strip(), sense.meaning))
        return {"literal": sense.literal, "meaning": sense.meaning, "rendering": sense.rendering}


def _error(reason: str) -> str:
    return _json({"error": reason})


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
