"""Answers a question with one call to a chat model."""

import re
from typing import Any

import msgspec

from subtroupe.actors import questions
from subtroupe.actors.gateway.calls import Call, Prompt, Unanswered
from subtroupe.actors.gateway.chat.request_text import request_text
from subtroupe.actors.gateway.chat.schema import schema_of
from subtroupe.actors.questions import BriefQuestion, DraftQuestion, JudgeQuestion, Question

_ANSWERS: dict[type, tuple[str, type]] = {
    questions.BriefQuestion: ("brief", questions.BriefAnswer),
    questions.DraftQuestion: ("draft", questions.DraftAnswer),
    questions.JudgeQuestion: ("verdicts", questions.JudgeAnswer),
    questions.RefineQuestion: ("refinement", questions.RefineAnswer),
    questions.ReviseQuestion: ("revision", questions.ReviseAnswer),
}
_THINKING_TOKENS = 2500
# Servers that do not enforce the schema put thoughts before the object, or a fence around it.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>)?[^{]*|[^}]*\Z", re.DOTALL)


async def answer(question: Question[Any], call: Call) -> object:
    name, answer_type = _ANSWERS[type(question)]
    work, prompts = question.work, question.job.policy.prompts
    is_brief = isinstance(question, BriefQuestion)
    shared = ["house", "translator"] if isinstance(question, DraftQuestion) else ["house"]
    reply = await call(
        work,
        Prompt(
            system=("\n\n".join(prompts[part] for part in shared), prompts[work.role]),
            user=request_text(question),
            schema_name=name,
            schema=schema_of(answer_type),
            reply_tokens=_reply_tokens(question),
            # The last try may have failed for want of room to think.
            thinking_tokens=_THINKING_TOKENS * (1 + is_brief) * (1 + work.retry),
            effort="medium" if is_brief else "low",
        ),
    )
    if reply.failure:
        raise Unanswered(reply.failure)
    try:
        return msgspec.json.decode(_WRAPPING.sub("", reply.text), type=answer_type, strict=False)
    except msgspec.DecodeError as error:
        raise Unanswered(f"the reply is not in the form asked for: {error}") from None


def _reply_tokens(question: Question[Any]) -> int:
    """Generous, since some languages take a token for every letter or two."""
    wanted = question.work.sentences
    if isinstance(question, BriefQuestion):
        return 600 + 40 * len(wanted)
    if isinstance(question, JudgeQuestion):
        return 100 + 70 * sum(len(question.options[number]) for number in wanted)
    return 200 + sum(20 + len(question.passage.sentence(n).text.encode()) for n in wanted)
