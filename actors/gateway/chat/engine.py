"""Answers a question with a chat model."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import json

from subtroupe.actors import questions as q
from subtroupe.actors.gateway.aids import look_up_for
from subtroupe.actors.gateway.calls import Call, Prompt
from subtroupe.actors.gateway.chat.dialogue_text import (
    assessment_fields,
    dialogue_fields,
    new_word_fields,
    survey_fields,
)
from subtroupe.actors.gateway.chat.fields import Entry, as_text, present
from subtroupe.actors.gateway.chat.proposal_text import proposal_fields
from subtroupe.actors.gateway.chat.replies import THINKING_TOKENS, answer_in
from subtroupe.actors.gateway.chat.schema import schema_of
from subtroupe.actors.gateway.chat.tool_rounds import draft_with_tools
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.events.values import Effort
from subtroupe.subtitles.languages import language_name


class _Form(NamedTuple):
    name: str
    answer: type
    fields: Callable[[Any], Entry] = dialogue_fields
    prompts: tuple[str, ...] = ()  # With none, it has the house style and its role's prompt.
    is_study: bool = False


_FORMS: dict[type, _Form] = {
    q.ReadQuestion: _Form("beats", q.ReadAnswer, survey_fields, ("story", "story-reader")),
    q.LinkQuestion: _Form("links", q.LinkAnswer, survey_fields, ("story", "story-linker"), True),
    q.BriefQuestion: _Form("brief", q.BriefAnswer, is_study=True),
    q.DraftQuestion: _Form("draft", q.DraftAnswer),
    q.JudgeQuestion: _Form("verdicts", q.JudgeAnswer),
    q.RefineQuestion: _Form("refinement", q.RefineAnswer),
    q.ReviseQuestion: _Form("revision", q.ReviseAnswer),
    q.AssessmentQuestion: _Form("assessment", q.AssessmentAnswer, assessment_fields, ("assessor",)),
    q.ExampleQuestion: _Form("examples", q.ExampleAnswer, new_word_fields, ("exemplifier",)),
    q.WeighQuestion: _Form("weights", q.WeighAnswer, new_word_fields, ("weigher",)),
    q.ProposalQuestion: _Form("proposal", q.ProposalAnswer, proposal_fields, ("optimizer",), True),
}

_ROOM_TO_THINK = {"low": 1, "medium": 2, "high": 6}


async def answer(question: q.Question[Any] | q.Consultation[Any], call: Call) -> object:
    if isinstance(question, q.Consultation):
        return await _consult(question, call)
    form, work = _FORMS[type(question)], question.work
    pasted = await _pasted(question, call)
    prompt = _prompt(
        question,
        _system(question, form, has_entries=bool(pasted)),
        _heading(question) | present(dictionary=pasted) | form.fields(question),
        form,
        _reply_tokens(question, form),
    )
    # A model that has failed once is given the simplest request that there is.
    if isinstance(question, q.DraftQuestion) and question.tools and not work.retry:
        return await draft_with_tools(question, prompt, call)
    return answer_in(await call(work, prompt), form.answer)


async def _consult(question: q.Consultation[Any], call: Call) -> object:
    system = "\n\n".join(question.job.policy.prompts[name] for name in question.prompts)
    fields = question.fields | present(turned_down=question.turned_down.get(0))
    form = _Form(question.prompts[-1], question.answer)
    prompt = _prompt(question, (system,), fields, form, question.reply_tokens)
    return answer_in(await call(question.work, prompt), form.answer)


def _prompt(
    question: q.Inquiry[Any], system: tuple[str, ...], fields: Entry, form: _Form, reply_tokens: int
) -> Prompt:
    stated = question.job.preset.efforts.get(question.work.role)
    effort: Effort = stated or ("medium" if form.is_study else "low")
    return Prompt(
        system=system,
        user=as_text(fields),
        schema_name=form.name,
        schema=schema_of(form.answer),
        reply_tokens=reply_tokens,
        # The last try may have failed for want of room to think.
        thinking_tokens=THINKING_TOKENS * _ROOM_TO_THINK[effort] * (1 + question.work.retry),
        effort=effort,
        is_effort_stated=stated is not None,
    )


async def _pasted(question: q.Question[Any], call: Call) -> list[str]:
    """The entries that translators have relied on, or a judge would mark them down for it.

    Where they are not to search themselves, everyone gets those for the flagged lines.
    """
    texts = [sense.cited.text for sense in question.passage.senses if sense.cited]
    is_pasted = question.job.dictionary == "pasted"
    for number, queries in question.passage.to_look_up.items() if is_pasted else ():
        for query in queries if number in question.work.sentences else ():
            entries = await look_up_for(number, query, question, call)
            texts += [entry.text for entry in entries]
    return list(dict.fromkeys(texts))


def _heading(question: q.Question[Any]) -> Entry:
    job, language = question.job, question.work.language
    heading = {"title": job.title, "from": language_name(job.source_language)}
    return heading | ({"into": f"{language_name(language)} [{language}]"} if language else {})


def _system(question: q.Question[Any], form: _Form, *, has_entries: bool) -> tuple[str, ...]:
    prompts = question.job.policy.prompts
    if form.prompts:
        return ("\n\n".join(prompts[part] for part in form.prompts),)
    is_draft = isinstance(question, q.DraftQuestion)
    shared = ["house", "translator"] if is_draft else ["house"]
    own = TRANSLATORS if is_draft and question.job.preset.merged_prompt else [question.work.role]
    system = ["\n\n".join(prompts[part] for part in parts) for parts in (shared, own)]
    if instructions := question.passage.memory.instructions:
        system[-1] += f"\n\n{prompts['client']}\n\n{json.encode(instructions).decode()}"
    if has_entries:
        system[-1] += f"\n\n{prompts['dictionary-pasted']}"
    if isinstance(question, q.BriefQuestion) and question.job.dictionary != "off":
        system[-1] += f"\n\n{prompts['dictionary-brief']}"
    if question.passage.wishes:
        system[-1] += f"\n\n{prompts['reviewer']}"
    return tuple(system)


def _reply_tokens(question: q.Question[Any], form: _Form) -> int:
    """Generous, since some languages take a token for every letter or two."""
    wanted = question.work.sentences
    if isinstance(question, q.AssessmentQuestion):
        return 500 + 150 * len(wanted)
    if isinstance(question, q.ExampleQuestion):
        return 200 + 400 * len(wanted)
    if form.prompts:
        return 1500
    if isinstance(question, q.BriefQuestion):
        return 800 + 45 * len(wanted)
    if isinstance(question, q.JudgeQuestion):
        return 100 + 70 * sum(len(question.options[number]) for number in wanted)
    return 200 + sum(20 + len(question.passage.sentence(n).text.encode()) for n in wanted)
