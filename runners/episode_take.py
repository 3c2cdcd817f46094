"""A take of a whole episode, which starts from its source and what can be reused."""

from collections.abc import Awaitable, Callable

from subtroupe.events.assignments import Job
from subtroupe.events.entries import Memory
from subtroupe.events.stored import EpisodeStarted, Segmented
from subtroupe.events.values import Link, Work
from subtroupe.projections.reuse import reuse_in, script_of
from subtroupe.projections.transcript import Transcript
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.minutes import WORKFLOW
from subtroupe.runners.take import Take
from subtroupe.subtitles.script import Script

News = tuple[Memory, tuple[Link, ...]]


async def _no_news() -> None:
    pass


class EpisodeTake(Take):
    def __init__(
        self,
        series: str,
        started: EpisodeStarted,
        troupe: Troupe,
        on_progress: Callable[[float], None] = lambda share: None,
        take_id: str | None = None,
        news: Callable[[], Awaitable[News | None]] = _no_news,
        script: Script | None = None,
    ) -> None:
        """`take_id` is for replay, where an upgrade on read may have changed the event's hash.

        `news` returns once the takes that this one overlaps have finished.
        """
        self.news = news
        job = Job.of(series, take_id or started.id, started)
        self.started = started
        self.script = script or script_of(started)
        reused, self.outdated = reuse_in(
            self.script, started.earlier_lines, started.outdated, started.corrections
        )
        redone = {number: line.redone for number, line in self.outdated.items()}
        place = Work(started.episode, started.language, started.edition, WORKFLOW, ())
        segmented = Segmented(place, self.script.sentences, reused, redone, causes=(job.take,))
        transcript = Transcript(
            segmented,
            started.memory,
            started.notes,
            started.links,
            started.wishes,
            started.speakers,
        )
        super().__init__(job, place, transcript, troupe, on_progress)
        self.note(started)
        self.record(segmented)
