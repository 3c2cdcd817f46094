"""The scoring workflow: a judge reads each window of a file, and the log keeps what it said."""

from collections.abc import Coroutine, Sequence
from pathlib import Path

from subtroupe.actors.asking import even_groups
from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.judge import JUDGE
from subtroupe.actors.together import together
from subtroupe.actors.troupe import default_policy
from subtroupe.events.assignments import Assess, Job, Passage, Weigh
from subtroupe.events.digest import digest_text
from subtroupe.events.entries import Memory
from subtroupe.events.live import open_log
from subtroupe.events.log import LOG_FILE
from subtroupe.events.reading import read_events
from subtroupe.events.stored import Assessed, Decision, ScoringFinished, ScoringStarted, Weighed
from subtroupe.projections.spend import Spend
from subtroupe.runners.errand import run_errand
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.minutes import WORKFLOW
from subtroupe.runners.settings import Settings
from subtroupe.runners.take import Take
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.scoring.rows import windows_of

_FILES_AT_ONCE, _WEIGHED_AT_ONCE = 8, 10


async def assess_file(series: str, take_id: str, started: ScoringStarted, troupe: Troupe) -> None:
    job = Job.of(series, take_id, started)
    take = Take.over(job, started.episode, started.rows, Memory(terms=started.terms), troupe)
    take.transcript.translations |= started.translations
    take.note(started)
    await take.save()
    cut = [take.passage(window) for window in windows_of(started.rows)]
    tasks: list[Coroutine[None, None, Sequence[Decision]]] = [
        together(take.assign(Assess, JUDGE, window) for window in cut),
        weigh_all(take, started.new_words),
    ]
    causes = tuple(each.id for some in await together(tasks) for each in some)
    await take.conclude(ScoringFinished(take.work(WORKFLOW, []), causes=causes))


async def weigh_all(take: Take, new_words: dict[int, tuple[NewWord, ...]]) -> list[Weighed]:
    sentences, translations = take.transcript.sentences, take.transcript.translations

    async def weigh(ids: Sequence[int]) -> Weighed:
        own = {number: translations[number] for number in ids if number in translations}
        passage = Passage((), sentences[ids[0] - 1 : ids[-1]], (), own, Memory())
        return await take.assign(
            Weigh, JUDGE, passage, ids, new_words={n: new_words[n] for n in ids}
        )

    return await together(map(weigh, even_groups(sorted(new_words), _WEIGHED_AT_ONCE)))


def recorded(folder: Path, starts: Sequence[ScoringStarted]) -> dict[str, list[Decision]]:
    """By take, for those that are finished. The windows are in order."""
    if not (folder / LOG_FILE).exists():
        return {}
    with open_log(folder) as log:
        ends = read_events(log, ScoringFinished, take=[started.id for started in starts])
        found = read_events(log, Assessed, Weighed, take=[end.take for end in ends])
    by_id = {entry.id: entry.event for entry in found}
    return {end.take: [by_id[cause] for cause in end.event.causes] for end in ends}


def assess_files(
    starts: Sequence[ScoringStarted], connection: Connection, settings: Settings
) -> tuple[Spend, str]:
    series = starts[0].title

    async def assess_all(troupe: Troupe) -> None:
        for some in even_groups(starts, _FILES_AT_ONCE):
            await together(assess_file(series, each.id, each, troupe) for each in some)

    return run_errand(series, connection, [JUDGE], settings, assess_all)


def marks_in(decisions: Sequence[Decision]) -> dict[int, int]:
    return {n: mark for d in decisions if isinstance(d, Weighed) for n, mark in d.marks.items()}


def judge_named(model: str, prompt: str) -> str:
    """For a signature."""
    return model and f"{model}|prompt:{digest_text(default_policy().prompts[prompt])[:8]}"
