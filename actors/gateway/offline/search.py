"""Beam searches over whole sentences, and what a hypothesis is worth."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from subtroupe.actors.gateway.calls import BeamSearch, Call, Request, Unanswered
from subtroupe.actors.gateway.offline.retagging import retagged, tagged_phrases
from subtroupe.actors.gateway.offline.segments import SENTENCES, Grain, joined, segments_of
from subtroupe.actors.questions import Answer, Question
from subtroupe.events.values import Work

BEAMS, WIDE_BEAMS = 5, 16


class Hypothesis(NamedTuple):
    text: str
    log_probability: float  # The mean over its tokens.


async def fetch(call: Call, work: Work, request: Request, result: type[Answer]) -> Answer:
    reply = await call(work, request)
    if reply.failure:
        raise Unanswered(reply.failure)
    return msgspec.json.decode(reply.text, type=result)


async def search(
    question: Question[Any],
    call: Call,
    work: Work,
    sources: Mapping[int, str],
    *,
    beams: int = BEAMS,
    grain: Grain = SENTENCES,
) -> dict[int, list[Hypothesis]]:
    """The model's translations of each source, the likeliest first, with tags put back."""
    segments = {number: segments_of(text, grain) for number, text in sources.items()}
    spoken = {n: [s.for_model for s in parts if s.is_spoken] for n, parts in segments.items()}
    phrases = [phrase for text in sources.values() for phrase in tagged_phrases(text)]
    texts = tuple(dict.fromkeys([*(t for clauses in spoken.values() for t in clauses), *phrases]))
    found: dict[str, list[Hypothesis]] = {}
    if texts:
        request = BeamSearch(question.job.source_language, work.language, texts, beams)
        results = await fetch(call, work, request, list[list[Hypothesis]])
        found = {text: _ranked(text, beam) for text, beam in zip(texts, results, strict=True)}
    clues = {phrase: found[phrase][0].text for phrase in phrases}
    return {
        number: [
            Hypothesis(
                retagged(source, joined(segments[number], [h.text for h in parts]), clues), score
            )
            for parts, score in _combinations([found[text] for text in spoken[number]])
        ]
        for number, source in sources.items()
    }


async def best_translations(
    question: Question[Any], call: Call, work: Work, texts: Iterable[str], beams: int = BEAMS
) -> dict[str, str]:
    sources = dict(enumerate(dict.fromkeys(texts)))
    found = await search(question, call, work, sources, beams=beams)
    return {text: found[place][0].text for place, text in sources.items()}


def copied_share(source: str, text: str) -> float:
    """How many of the source's ordinary words stand in the translation as they were."""
    words = re.findall(r"\b[^\W\d_]{3,}\b", source)
    ordinary = {word.lower() for place, word in enumerate(words) if word.islower() or not place}
    copied = ordinary & set(re.findall(r"\w+", text.lower()))
    return len(copied) / (len(ordinary) + 1)


def _ranked(source: str, beam: list[Hypothesis]) -> list[Hypothesis]:
    """A small model is never surer than when it copies its input."""
    marked = [Hypothesis(h.text, h.log_probability - copied_share(source, h.text)) for h in beam]
    return sorted(marked, key=lambda hypothesis: -hypothesis.log_probability)


def _combinations(beams: Sequence[list[Hypothesis]]) -> list[tuple[list[Hypothesis], float]]:
    """The n-th best of every clause together, then the shortest of every clause together."""
    ranks = range(max(map(len, beams), default=1))
    choices = [[beam[min(rank, len(beam) - 1)] for beam in beams] for rank in ranks]
    if len(beams) > 1:
        choices.append([min(beam, key=lambda h: len(h.text)) for beam in beams])
    scored = []
    for parts in choices:
        weight = sum(len(part.text) for part in parts) or 1
        scored.append((parts, sum(p.log_probability * len(p.text) for p in parts) / weight))
    return scored
