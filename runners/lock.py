"""`lock`: freezes delivered episodes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeLocked, UsersWord
from subtroupe.runners.edited_outputs import finished_at
from subtroupe.runners.series_log import append_to
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of


def lock(
    files: Sequence[str | Path],
    *,
    undo: bool = False,
    settings: Settings | None = None,
    on_wait: Callable[[], None] = lambda: None,
) -> None:
    """Locks none unless all of them are translations that the store knows."""
    store = store_of(settings)
    for path, origin in [(path, store.origin_of(path)) for path in map(Path, files)]:
        with store.locked(origin, on_wait):
            take = store.origin_of(path).take  # A run may have ended in the meantime.
            work = finished_at(origin).work
            with open_log(origin.folder) as log:
                number = len(read_events(log, UsersWord))
            append_to(
                origin.folder,
                EpisodeLocked(number, work.language, work.episode, "" if undo else take),
            )
