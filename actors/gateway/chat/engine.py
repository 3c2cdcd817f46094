"""Answers a question with a chat model."""

from typing import Any

from msgspec import json

from subtroupe.actors import questions as q
from subtroupe.actors.gateway.calls import Call, Prompt
from subtroupe.actors.gateway.chat.replies import THINKING_TOKENS, answer_in
from subtroupe.actors.gateway.chat.request_text import request_text
from subtroupe.actors.gateway.chat.schema import schema_of
from subtroupe.actors.gateway.chat.tool_rounds import draft_with_tools

_ANSWERS: dict[type, tuple[str, type]] = {
    q.ReadQuestion: ("beats", q.ReadAnswer),
    q.LinkQuestion: ("links", q.LinkAnswer),
    q.BriefQuestion: ("brief", q.BriefAnswer),
    q.DraftQuestion: ("draft", q.DraftAnswer),
    q.JudgeQuestion: ("verdicts", q.JudgeAnswer),
    q.RefineQuestion: ("refinement", q.RefineAnswer),
    q.ReviseQuestion: ("revision", q.ReviseAnswer),
}


async def answer(question: q.Question[Any], call: Call) -> object:
    name, answer_type = _ANSWERS[type(question)]
    work = question.work
    is_study = isinstance(question, q.BriefQuestion | q.LinkQuestion)
    prompt = Prompt(
        system=_system(question),
        user=request_text(question),
        schema_name=name,
        schema=schema_of(answer_type),
        reply_tokens=_reply_tokens(question),
        # The last try may have failed for want of room to think.
        thinking_tokens=THINKING_TOKENS * (1 + is_study) * (1 + work.retry),
        effort="medium" if is_study else "low",
    )
    # A model that has failed once is given the simplest request that there is.
    if isinstance(question, q.DraftQuestion) and question.tools and not work.retry:
        return await draft_with_tools(question, prompt, call)
    return answer_in(await call(work, prompt), answer_type)


def _system(question: q.Question[Any]) -> tuple[str, ...]:
    prompts = question.job.policy.prompts
    if isinstance(question, q.ReadQuestion | q.LinkQuestion):
        task = "story-reader" if isinstance(question, q.ReadQuestion) else "story-linker"
        return (f"{prompts['story']}\n\n{prompts[task]}",)
    shared = ["house", "translator"] if isinstance(question, q.DraftQuestion) else ["house"]
    system = ["\n\n".join(prompts[part] for part in shared), prompts[question.work.role]]
    if instructions := question.passage.memory.instructions:
        system[-1] += f"\n\n{prompts['client']}\n\n{json.encode(instructions).decode()}"
    return tuple(system)


def _reply_tokens(question: q.Question[Any]) -> int:
    """Generous, since some languages take a token for every letter or two."""
    wanted = question.work.sentences
    if isinstance(question, q.ReadQuestion | q.LinkQuestion):
        return 1500
    if isinstance(question, q.BriefQuestion):
        return 800 + 45 * len(wanted)
    if isinstance(question, q.JudgeQuestion):
        return 100 + 70 * sum(len(question.options[number]) for number in wanted)
    return 200 + sum(20 + len(question.passage.sentence(n).text.encode()) for n in wanted)
