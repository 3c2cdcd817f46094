"""Takes a reply's lines out of it, and turns down each that fails a guard."""

import re
from collections.abc import Iterator, Mapping, Sequence

from subtroupe.actors.asking import SHIFTED, only_item
from subtroupe.actors.guards.alignment import shifted_lines
from subtroupe.actors.guards.junk import (
    ECHO,
    find_fault,
    is_copy,
    plain_words,
    tidy,
    wrong_language,
)
from subtroupe.actors.guards.losses import reframed
from subtroupe.actors.questions import Line, Model
from subtroupe.events.assignments import Job, Passage
from subtroupe.events.values import Rejection
from subtroupe.subtitles.detection import SURE_LEAD
from subtroupe.subtitles.function_words import everyday_words
from subtroupe.subtitles.inline_tags import untagged

_LEAST_REPEATED_CHARS = 12
_LEAST_WORDS = 4  # Fewer look like too many languages.
_SUSPECT_LEAD = 0.5  # Enough for a line in a reply that is in another language as a whole.


async def read_lines(
    lines: Sequence[Line], asked: Sequence[int], passage: Passage, job: Job, model: Model
) -> dict[int, str | Rejection]:
    """Each sentence's text, tidied, or the reason why it cannot be used."""
    sources = {s.id: s.text for s in (*passage.before, *passage.sentences, *passage.after)}
    found = {number: only_item(lines, number) for number in asked}
    texts = {number: tidy(line.text) for number, line in found.items() if isinstance(line, Line)}
    framed = {number: reframed(sources[number], text) for number, text in texts.items()}
    source_language, language = job.source_language, job.norms.language

    faults = dict.fromkeys(shifted_lines(sources, texts, asked), SHIFTED)
    for number, fault in (
        *(
            (n, find_fault(sources[n], text, source_language, language))
            for n, text in framed.items()
        ),
        *_repeated(sources, texts),
        *await _in_other_language(sources, texts, job, model),
    ):
        if fault:
            faults.setdefault(number, fault)
    # Where most of a reply is an echo, even a short line that could stay the same is suspect.
    if list(faults.values()).count(ECHO) > len(asked) / 2:
        faults |= {n: ECHO for n, text in texts.items() if is_copy(sources[n], text)}

    read: dict[int, str | Rejection] = {n: r for n, r in found.items() if isinstance(r, Rejection)}
    read |= framed | {n: Rejection(n, fault, texts[n][:300]) for n, fault in faults.items()}
    return read


def is_surely_foreign(words: Sequence[str], lead: float, giveaways: frozenset[str]) -> bool:
    return lead > SURE_LEAD and (len(set(words)) >= _LEAST_WORDS or not giveaways.isdisjoint(words))


def _repeated(sources: Mapping[int, str], texts: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """A model that has lost its place gives one translation for several sentences."""
    words = {number: set(re.findall(r"\w+", sources[number].casefold())) for number in texts}
    for number, text in texts.items():
        is_own = is_copy(sources[number], text)
        if not is_own and len(text.split()) > 1 and any(is_copy(s, text) for s in sources.values()):
            yield number, "it is the source of another sentence"
        twins = [other for other in texts if other != number and texts[other] == text]
        unlike = [
            o for o in twins if len(words[number] & words[o]) < len(words[number] | words[o]) / 2
        ]
        # "Yes!", "Yeah!" and "Sure!" may well come out the same.
        if (
            unlike
            and len(words[number]) > 1
            and (len(text.encode()) > _LEAST_REPEATED_CHARS or len(unlike) > 1)
        ):
            yield number, "the reply gave the same text for another sentence"


async def _in_other_language(
    sources: Mapping[int, str], texts: Mapping[int, str], job: Job, model: Model
) -> list[tuple[int, str]]:
    if not texts:
        return []
    words = {n: plain_words(untagged(sources[n]), untagged(text)) for n, text in texts.items()}
    samples = [*words.values(), [word for some in words.values() for word in some]]
    leads = await model.rival_leads([" ".join(sample) for sample in samples], job.norms.language)
    giveaways = everyday_words(job.source_language)
    *are_foreign, all_is_foreign = (
        is_surely_foreign(sample, lead, giveaways)
        for sample, lead in zip(samples, leads, strict=True)
    )
    return [
        (number, wrong_language(job.norms.language))
        for number, is_foreign, lead in zip(words, are_foreign, leads, strict=False)
        if is_foreign or (all_is_foreign and lead > _SUSPECT_LEAD)
    ]
