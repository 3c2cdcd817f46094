"""The scoring workflow: a judge reads each window of a file, and the log keeps what it said."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.judge import JUDGE
from subtroupe.actors.together import together
from subtroupe.errors import Stopped
from subtroupe.events.assignments import Assess, Job
from subtroupe.events.entries import Memory
from subtroupe.events.live import open_log
from subtroupe.events.log import LOG_FILE
from subtroupe.events.reading import read_events
from subtroupe.events.stored import Assessed, ScoringFinished, ScoringStarted
from subtroupe.projections.spend import Spend
from subtroupe.runners.choosing import made_ready, new_limits
from subtroupe.runners.hosts.troupe import Cast, Troupe, hosted
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import Store
from subtroupe.runners.take import WORKFLOW, Take
from subtroupe.subtitles.scoring.rows import windows_of

_FILES_AT_ONCE = 8


async def assess_file(series: str, take_id: str, started: ScoringStarted, troupe: Troupe) -> None:
    job = Job.of(series, take_id, started)
    take = Take.over(job, started.episode, started.rows, Memory(terms=started.terms), troupe)
    take.transcript.translations |= started.translations
    take.note(started)
    await take.save()
    cut = [take.passage(window) for window in windows_of(started.rows)]
    assessed = await together(take.assign(Assess, JUDGE, window) for window in cut)
    causes = tuple(each.id for each in assessed)
    await take.conclude(ScoringFinished(take.work(WORKFLOW, []), causes=causes))


def recorded(folder: Path, starts: Sequence[ScoringStarted]) -> dict[str, list[Assessed]]:
    """By take, for those that are finished. The windows are in order."""
    if not (folder / LOG_FILE).exists():
        return {}
    with open_log(folder) as log:
        ends = read_events(log, ScoringFinished, take=[started.id for started in starts])
        windows = {e.id: e.event for e in read_events(log, Assessed, take=[e.take for e in ends])}
    return {end.take: [windows[cause] for cause in end.event.causes] for end in ends}


def assess_files(
    starts: Sequence[ScoringStarted], connection: Connection, settings: Settings
) -> tuple[Spend, str]:
    """Returns what it cost, and what stopped it, if anything did."""
    series, store = starts[0].title, Store(settings.store)
    connections = {series: made_ready(connection, settings.cache)}

    async def assess_all(troupe: Troupe) -> tuple[Spend, str]:
        stopped = ""
        try:
            await troupe.start()
            for first in range(0, len(starts), _FILES_AT_ONCE):
                some = starts[first : first + _FILES_AT_ONCE]
                await together(assess_file(series, each.id, each, troupe) for each in some)
        except Stopped as stop:
            # Replies in flight are being paid for, so they are waited for and kept.
            await troupe.gateway.drain()
            stopped = str(stop)
        finally:
            await troupe.gateway.close()
            await troupe.log.close()
        return (await troupe.gateway.status())[0], stopped

    with store.locked(series, on_wait=lambda: None):
        cast = Cast({series: store.make_folder(series)}, connections, new_limits(settings), [JUDGE])
        with hosted(settings.ray, cast) as troupe:
            return asyncio.run(assess_all(troupe))
