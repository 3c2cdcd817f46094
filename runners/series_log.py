"""A series' state out of its log, and events into it, for commands that run no troupe."""

from pathlib import Path

from subtroupe.events.live import open_log
from subtroupe.events.log import LOG_FILE
from subtroupe.events.reading import read_events
from subtroupe.events.records import to_record
from subtroupe.events.stored import Event
from subtroupe.projections.doubts import new_doubts
from subtroupe.projections.series import FOLDED_KINDS, Series


def load_series(folder: Path) -> Series:
    if not (folder / LOG_FILE).exists():
        return Series()
    with open_log(folder) as log:
        return Series.of((entry.take, entry.event) for entry in read_events(log, *FOLDED_KINDS))


def append_to(folder: Path, *events: Event) -> int:
    """Returns the number of the log's last event."""
    with open_log(folder, writable=True) as log:
        log.append([to_record(event, getattr(event, "take", "")) for event in events])
        return int(log.query("SELECT coalesce(max(seq), 0) FROM events").rows[0][0])


def record_doubts(folder: Path, state: Series, language: str) -> None:
    if flagged := list(new_doubts(state, language)):
        append_to(folder, *flagged)
        for event in flagged:
            state.apply(event.take, event)
