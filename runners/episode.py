"""The episode workflow: the method, from sentences to a finished file.

It names the work and joins the results, and the roles decide. The same replies always give the
same decisions, whatever order they arrive in.
"""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from subtroupe.actors.judge import JUDGE
from subtroupe.actors.memory_keeper import MEMORY_KEEPER
from subtroupe.actors.refiner import REFINER
from subtroupe.actors.reviser import REVISER
from subtroupe.actors.together import together
from subtroupe.actors.troupe import ROUTER
from subtroupe.events.assignments import (
    Brief,
    ChooseRoutes,
    Draft,
    Judge,
    Passage,
    Refine,
    Remember,
    Revise,
)
from subtroupe.events.entries import Memory
from subtroupe.events.stored import Decision, Drafted, EpisodeFinished, Judged, Recalled, Routed
from subtroupe.events.values import Candidate, Route
from subtroupe.projections.relevance import for_brief
from subtroupe.runners.episode_take import EpisodeTake
from subtroupe.runners.fitting import finish
from subtroupe.runners.take import Take
from subtroupe.subtitles.scenes import passages, windows
from subtroupe.subtitles.script import Sentence

T = TypeVar("T")


async def translate_episode(take: EpisodeTake) -> EpisodeFinished:
    await take.save()
    if not take.started.only_refit:
        await translate_passages(take)
        await revise_windows(take)
    return await take.conclude(finish(take))


async def translate_passages(take: Take) -> None:
    preset = take.job.preset
    parts = open_parts(take, preset.passage_sentences)
    # A model that could not write a brief must show on one passage that it can translate.
    trial = [] if await brief(take) or preset.in_order else parts[:1]
    for wave in filter(None, [trial, *waves(parts[len(trial) :], preset.in_order)]):
        # All are cut before any is begun, so that none sees a neighbour that happened to finish.
        cut = [take.passage(sentences) for sentences in wave]
        by_passage = await together(translate_passage(take, passage) for passage in cut)
        drafts = [
            drafted for some in by_passage for drafted in some if drafted.terms or drafted.facts
        ]
        await remember(take, [Memory(terms=d.terms, facts=d.facts) for d in drafts], drafts)
        if wave is trial and not take.transcript.translations:
            break


async def revise_windows(take: Take) -> None:
    preset = take.job.preset
    for attempt, size in enumerate(preset.revision_windows, 1):
        spans = windows(take.transcript.sentences, size, overlapping=preset.in_order)
        for wave in waves(spans, preset.in_order):
            cut = [take.passage(sentences) for sentences in wave]
            await together(revise(take, window, attempt) for window in cut)


async def brief(take: Take) -> bool:
    """Whether any part of it could be had, if one is needed."""
    if take.transcript.notes or not take.job.preset.memory:
        return True
    memory = take.transcript.memory
    parts = open_parts(take, take.job.preset.brief_sentences)
    cut = [replace(take.passage(part), memory=for_brief(memory, part)) for part in parts]
    briefs = await together(take.assign(Brief, MEMORY_KEEPER, part) for part in cut)
    await remember(take, [briefed.proposed for briefed in briefs], briefs)
    return any(not briefed.failure for briefed in briefs)


async def remember(take: Take, proposals: Sequence[Memory], causes: Sequence[Decision]) -> None:
    if proposals and take.job.preset.memory:
        episode = take.transcript.whole()
        ids = sorted({number for cause in causes for number in cause.work.sentences})
        await take.assign(
            Remember,
            MEMORY_KEEPER,
            episode,
            ids,
            causes,
            next(take.rememberings),
            proposals=tuple(proposals),
        )


async def translate_passage(take: Take, passage: Passage) -> list[Drafted]:
    ids = [s.id for s in passage.sentences if s.id not in passage.translations]
    routed = await route(take, passage, ids)
    drafts, judged = await draft_and_judge(take, passage, routed, None)
    verdicts = {verdict.sentence: verdict for verdict in judged.verdicts}
    if any(verdict.then == "rescue" for verdict in judged.verdicts):
        rescues, judged = await draft_and_judge(take, passage, routed, judged)
        verdicts |= {verdict.sentence: verdict for verdict in judged.verdicts}
        drafts += rescues

    if best := {n: v.candidates[0] for n, v in verdicts.items() if v.then == "refine"}:
        await take.assign(Refine, REFINER, passage, list(best), best=best)
    await take.passage_done(len(ids))
    return drafts


async def route(take: Take, passage: Passage, ids: Sequence[int]) -> Routed:
    work = take.work(MEMORY_KEEPER, ids)
    recalled = take.record(
        Recalled(work, passage.memory, passage.links, causes=take.causes_of(ids))
    )
    return await take.assign(ChooseRoutes, ROUTER, passage, ids, [recalled])


async def draft_and_judge(
    take: Take, passage: Passage, routed: Routed, first_round: Judged | None
) -> tuple[list[Drafted], Judged]:
    """Every routed sentence; or, after a first round, those that the judge sent back."""
    weak = [v for v in first_round.verdicts if v.then == "rescue"] if first_round else []
    to_beat = {verdict.sentence: verdict.candidates[0] for verdict in weak}
    routes = [route for route in routed.routes if not first_round or route.sentence in to_beat]
    drafts = await draft(take, passage, routes, first_round or routed, to_beat)
    candidates: list[Candidate] = [c for verdict in weak for c in verdict.candidates]
    candidates += [candidate for drafted in drafts for candidate in drafted.candidates]
    ids, attempt = [route.sentence for route in routes], 2 if first_round else 1
    return drafts, await take.assign(
        Judge, JUDGE, passage, ids, drafts, attempt, candidates=tuple(candidates)
    )


async def draft(
    take: Take,
    passage: Passage,
    routes: Sequence[Route],
    cause: Decision,
    to_beat: dict[int, Candidate],
) -> list[Drafted]:
    shares: dict[str, list[Route]] = {}
    for route in routes:
        for translator in route.translators:
            shares.setdefault(translator, []).append(route)

    async def draft_share(translator: str, share: list[Route]) -> Drafted:
        ids, attempt = [route.sentence for route in share], 2 if to_beat else 1
        tools = tuple(sorted({tool for route in share for tool in route.tools}))
        return await take.assign(
            Draft, translator, passage, ids, [cause], attempt, to_beat=to_beat, tools=tools
        )

    return await together(draft_share(translator, share) for translator, share in shares.items())


async def revise(take: Take, window: Passage, attempt: int) -> None:
    transcript = take.transcript
    new = [s.id for s in window.sentences if s.id not in transcript.reused]
    if ids := [number for number in new if number in window.translations]:
        first = {n: transcript.first_accepted[n] for n in ids if n in transcript.first_accepted}
        rewrites = {number: transcript.rewrites[number] for number in first}
        await take.assign(
            Revise, REVISER, window, ids, attempt=attempt, first_accepted=first, rewrites=rewrites
        )


def open_parts(take: Take, size: int) -> list[Sequence[Sentence]]:
    """The episode in parts, less those whose every sentence is reused."""
    reused = take.transcript.reused
    parts = passages(take.transcript.sentences, size)
    return [part for part in parts if any(sentence.id not in reused for sentence in part)]


def waves(parts: Sequence[T], in_order: bool) -> list[Sequence[T]]:
    """The parts in one wave are worked on side by side."""
    return [[part] for part in parts] if in_order else [parts]
