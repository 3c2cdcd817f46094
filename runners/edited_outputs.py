"""Translated files that someone has worked on since."""

from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.events.digest import digest_bytes
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeFinished, EpisodeStarted, FileWritten
from subtroupe.runners.store import Origin, Store
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.reading import parse, read_text


def started_at(origin: Origin) -> EpisodeStarted:
    with open_log(origin.folder) as log:
        [started] = read_events(log, EpisodeStarted, id=origin.take)
    return started.event


def finished_at(origin: Origin) -> EpisodeFinished:
    with open_log(origin.folder) as log:
        return read_events(log, EpisodeFinished, take=origin.take)[0].event


def edits_in(path: Path, output: str) -> Edits:
    ours = parse(output)
    if not path.exists() or path.read_bytes() == output.encode():
        return Edits(ours, ours)
    try:
        return Edits(ours, parse(read_text(path)))
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def restyled(path: Path, store: Store) -> tuple[EpisodeFinished, Edits] | None:
    """For a file of ours that has edits of its own, if `fix` has seen it just as it is."""
    if not path.is_file() or not store.is_translation(path) or store.wrote(path.read_bytes()):
        return None
    origin = store.origin_of(path)
    with open_log(origin.folder) as log:
        seen = {
            entry.event.edited_hash for entry in read_events(log, FileWritten, take=origin.take)
        }
    if digest_bytes(path.read_bytes()) not in seen:
        return None
    finished = finished_at(origin)
    return finished, edits_in(path, finished.output)
