"""The episode workflow: the method, from sentences to a finished file.

It names the work and joins the results, and the roles decide. The same replies always give the
same decisions, whatever order they arrive in.
"""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from subtroupe.actors.checks import broken_terms
from subtroupe.actors.memory_keeper import MEMORY_KEEPER
from subtroupe.actors.refiner import REFINER
from subtroupe.actors.reviser import REVISER
from subtroupe.actors.together import together
from subtroupe.events.assignments import (
    Brief,
    Passage,
    Refine,
    Remember,
    Revise,
)
from subtroupe.events.entries import Memory
from subtroupe.events.stored import CaughtUp, Decision, EpisodeFinished
from subtroupe.events.values import Candidate
from subtroupe.projections.relevance import for_brief
from subtroupe.runners.act import acts_of
from subtroupe.runners.episode_take import EpisodeTake
from subtroupe.runners.fitting import finish
from subtroupe.runners.take import Take
from subtroupe.subtitles.scenes import passages, windows
from subtroupe.subtitles.script import Sentence

T = TypeVar("T")


async def translate_episode(take: EpisodeTake) -> EpisodeFinished:
    await take.save()
    if take.started.only_refit:
        take.briefed.set()
        await take.news()
    else:
        await translate_passages(take)
        await catch_up(take)
        await revise_windows(take)
    return await take.conclude(finish(take))


async def translate_passages(take: Take) -> None:
    preset = take.job.preset
    parts = open_parts(take, preset.passage_sentences)
    # A model that could not write a brief must show on one passage that it can translate.
    trial = [] if await brief(take) or preset.in_order else parts[:1]
    take.briefed.set()
    for wave in filter(None, [trial, *waves(parts[len(trial) :], preset.in_order)]):
        # All are cut before any is begun, so that none sees a neighbour that happened to finish.
        by_act = await together([act.translate() for act in acts_of(take, wave)])
        drafts = [d for some in by_act for d in some if d.terms or d.facts or d.senses]
        proposals = [Memory(terms=d.terms, facts=d.facts, idioms=d.senses) for d in drafts]
        await remember(take, proposals, drafts)
        if wave is trial and not take.transcript.translations:
            break


async def catch_up(take: EpisodeTake) -> None:
    """Takes in what earlier episodes have settled meanwhile, for the reviser to hold lines to."""
    if not (news := await take.news()):
        return
    take.record(CaughtUp(take.work(MEMORY_KEEPER, []), *news, causes=take.causes_of([])))
    if not take.job.preset.revision_windows:
        parts = open_parts(take, take.job.preset.passage_sentences)
        await together([mend_terms(take, take.passage(part), news[0]) for part in parts])


async def mend_terms(take: Take, passage: Passage, news: Memory) -> None:
    best = {
        s.id: Candidate(s.id, "", 1, text, findings)
        for s in passage.sentences
        if s.id not in take.transcript.reused and (text := passage.translations.get(s.id))
        if (findings := tuple(broken_terms(s.text, text, news, take.job.norms.language)))
    }
    if best:
        await take.assign(Refine, REFINER, passage, list(best), attempt=2, best=best)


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
