"""Translated files that someone has worked on since."""

from contextlib import suppress
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeFinished
from subtroupe.runners.store import Origin, Store
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.reading import parse, read_text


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
    """For a file of ours whose edits are to times, styles and the like, or are corrections."""
    if path.is_file() and store.is_translation(path) and not store.wrote(path.read_bytes()):
        with suppress(BadInput):
            finished = finished_at(store.origin_of(path))
            edits = edits_in(path, finished.output)
            if not edits.reworded and len(edits.originals) > len(edits.ours.cues) / 2:
                return finished, edits
    return None
