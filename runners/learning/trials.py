"""Trial translations. They start from the user's entries alone, and leave nothing in memory."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import astuple, replace

from subtroupe.actors.together import together
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.events.assignments import Case, Job
from subtroupe.events.entries import Memory
from subtroupe.events.lessons import Excerpt
from subtroupe.events.stored import Drafted, Judged, LearningStarted, Routed
from subtroupe.events.values import Reply
from subtroupe.projections.memory import as_of, merged
from subtroupe.projections.relevance import for_episode
from subtroupe.runners.act import acts_of
from subtroupe.runners.episode import brief, open_parts, revise_windows, translate_passages
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.take import Take
from subtroupe.subtitles.script import Sentence


class Study(NamedTuple):
    cases: tuple[Case, ...]
    tool_uses: dict[str, int]
    profile: str
    judgements: list[Judged]


def trial_of(excerpt: Excerpt, memory: Memory, job: Job, troupe: Troupe) -> Take:
    said = (text for s in excerpt.sentences for text in (s.text, s.speaker))
    return Take.over(job, excerpt.name, excerpt.sentences, for_episode(memory, said), troupe)


async def briefed_parts(take: Take) -> list[Sequence[Sentence]]:
    await brief(take)
    return open_parts(take, take.job.preset.passage_sentences)


async def replies_behind(drafted: Drafted, take: Take) -> list[Reply]:
    found = [await take.troupe.log.find_reply(take.job.series, call) for call in drafted.causes]
    return [reply for reply in found if reply]


async def study(started: LearningStarted, job: Job, troupe: Troupe) -> Study:
    if started.auditions:
        everyone = dict.fromkeys(job.policy.routes, TRANSLATORS)
        job = replace(job, policy=replace(job.policy, routes=everyone))
    memory, tool_uses = started.memory, Counter[str]()
    cases: list[Case] = []
    judgements: list[Judged] = []
    for excerpt in started.study:
        take = trial_of(excerpt, memory, job, troupe)
        if started.gate:
            # Only first drafts are evidence, so the steps that mend them are not paid for.
            await together(act.first_round() for act in acts_of(take, await briefed_parts(take)))
        else:
            await translate_passages(take)
            await revise_windows(take)
        await take.save()
        memory = as_of(merged(memory, take.transcript.memory), None, 0)
        # In story order, whichever passage finished first.
        firsts = sorted(
            (d for d in take.decisions if d.work.attempt == 1),
            key=lambda d: (d.work.sentences, d.work.role),
        )
        judged = [d for d in firsts if isinstance(d, Judged)]
        cases += _cases(excerpt, [d for d in firsts if isinstance(d, Routed)], judged)
        judgements += judged
        for drafted in (d for d in firsts if isinstance(d, Drafted)):
            replies = await replies_behind(drafted, take)
            tool_uses.update(call.name for reply in replies for call in reply.tool_calls)
    return Study(tuple(cases), dict(tool_uses), memory.profile, judgements)


def _cases(excerpt: Excerpt, routings: Sequence[Routed], judged: Sequence[Judged]) -> list[Case]:
    routes = {route.sentence: route for routed in routings for route in routed.routes}
    return [
        Case(
            excerpt.sentences[n - 1],
            routes[n],
            candidates,
            excerpt.corrected.get(n, ""),
            "".join(s.text for s in excerpt.sentences[max(n - 2, 0) : n - 1]),
        )
        for judgement in judged
        for n, candidates, _ in map(astuple, judgement.verdicts)
    ]
