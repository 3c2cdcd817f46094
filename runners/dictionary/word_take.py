"""A take on the items of a data set. Each is a sentence on its own."""

from collections.abc import Sequence

from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.troupe import default_policy
from subtroupe.events.assignments import Job, Passage
from subtroupe.events.entries import Memory
from subtroupe.events.stored import WordsStarted
from subtroupe.events.values import DictionaryUse, Policy, Preset
from subtroupe.runners.code_version import code_version
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.settings import Settings
from subtroupe.runners.take import Take
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.script import Sentence

SERIES = "New words"  # Its log keeps the calls, so that none is paid for twice.
_SECONDS_APART = 60


def sentences_of(items: Sequence[NewWord]) -> tuple[Sentence, ...]:
    """Each has a cue of its own, far from the others, and all the room that it needs."""
    times = ((n, n * _SECONDS_APART * 1000) for n in range(1, len(items) + 1))
    return tuple(
        Sentence(n, item.text, (n,), start, start + 7000, 7, 3 * len(item.text) + 40)
        for (n, start), item in zip(times, items, strict=True)
    )


def passage_of(sentences: Sequence[Sentence]) -> Passage:
    return Passage((), tuple(sentences), (), {}, Memory())


def word_take(
    name: str,
    items: Sequence[NewWord],
    connection: Connection,
    preset: Preset,
    settings: Settings,
    troupe: Troupe,
    dictionary: DictionaryUse = "off",
) -> Take:
    policy = default_policy()
    started = WordsStarted(
        title=SERIES,
        source_language=items[0].source_language,
        language=items[0].language,
        model=connection.model,
        preset=preset,
        policy=Policy(policy.prompts, policy.routes),  # With no tool but the dictionary.
        norms=settings.norms_for(items[0].language),
        items=tuple(items),
        code_version=code_version(),
        dictionary=dictionary,
    )
    job = Job.of(SERIES, started.id, started)
    take = Take.over(job, name, sentences_of(items), Memory(), troupe)
    take.note(started)
    return take
