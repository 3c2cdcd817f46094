"""Replays the takes of the writers' room."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from subtroupe.events import room
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.projections.room.book import Book
from subtroupe.runners.recording import Recording
from subtroupe.runners.room.appraisal import Appraisal
from subtroupe.runners.room.folder import milestones_in
from subtroupe.runners.room.sitting import Stuck
from subtroupe.runners.room.writing import Writing


def replay_writing(
    folder: Path, up_to_take: str = ""
) -> Iterator[tuple[room.WritingStarted, Recording]]:
    """Each take of that edition, from what the log says of those before it."""
    entries = milestones_in(folder)
    starts = [
        (n, e.id, e.event)
        for n, e in enumerate(entries)
        if isinstance(e.event, room.WritingStarted)
    ]
    last = next((started for _, take, started in starts if take == up_to_take), None)
    for place, take, started in starts:
        if last and (started.edition != last.edition or started.number > last.number):
            continue
        with open_log(folder) as log:
            recording = Recording(log, take)
        if not any(isinstance(entry.event, room.WritingEnded) for entry in recording.recorded):
            recording.allow_more()
        book = Book.of(entry.event for entry in entries[:place])
        with suppress(Stuck):  # Which is also how it ends where the log has no more replies.
            asyncio.run(Writing("", take, started, book, recording.troupe).run())
        yield started, recording


def replay_appraisals(folder: Path) -> Iterator[tuple[room.AppraisalStarted, Recording]]:
    with open_log(folder) as log:
        takes = [entry.take for entry in read_events(log, room.AppraisalFinished)]
    for take in takes:
        with open_log(folder) as log:
            [entry], recording = (
                read_events(log, room.AppraisalStarted, id=take),
                Recording(log, take),
            )
        with suppress(Stuck):
            asyncio.run(Appraisal("", take, entry.event, recording.troupe).run())
        yield entry.event, recording
