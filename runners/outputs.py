"""Writing translated files, and never over one that is somebody else's work."""

import os
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.events.atomic import write_atomically
from subtroupe.events.digest import digest_bytes, digest_text
from subtroupe.events.stored import EpisodeFinished, FileWritten
from subtroupe.runners.edited_outputs import restyled
from subtroupe.runners.report import Status
from subtroupe.runners.series_log import append_to
from subtroupe.runners.store import Origin, Store
from subtroupe.runners.task import Task
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.reading import parse

NOT_OURS = "subtroupe did not write this file, or it was edited since; --force overwrites it"
EDITED = "it was edited since; `subtroupe fix` records its words, and --force drops the rest"
_LONGEST_NAME_BYTES = 255 - len(".partial")


def may_overwrite(path: Path, store: Store) -> bool:
    return not os.path.lexists(path) or (path.is_file() and store.wrote(path.read_bytes()))


def edits_to_keep(task: Task, store: Store) -> Edits | None:
    """New words can go into the user's own file, as long as its cues are still the same ones."""
    if task.force or not (found := restyled(task.output, store)):
        return None
    finished, edits = found
    is_same = (finished.source_hash, finished.delivery) == (
        digest_text(task.source.text),
        task.delivery,
    )
    return edits if is_same else None


def may_write(task: Task, path: Path, store: Store) -> bool:
    return (
        task.force
        or may_overwrite(path, store)
        or (path == task.output and bool(edits_to_keep(task, store)))
    )


def holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def require_writable(path: Path) -> None:
    """So that nothing is spent on a file that could not be saved."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise BadInput(f"cannot write {path}; choose another folder with --out")
    if len(os.fsencode(path.name)) > _LONGEST_NAME_BYTES:
        raise BadInput("its translation's name would be too long; shorten the file's name")


def write_result(
    task: Task, finished: EpisodeFinished, origin: Origin, store: Store, status: Status
) -> None:
    path, text = task.output_for(finished), finished.output
    edits = edits_to_keep(task, store) if path == task.output else None
    edited = edits.with_words_of(parse(text)).encode() if edits else None
    write_output(path, text, origin, store, is_copy=text == task.source.text, edited=edited)
    if path != task.partial_output and may_overwrite(task.partial_output, store):
        task.partial_output.unlink(missing_ok=True)
    task.end_with(origin.take, finished, status)


def write_output(
    path: Path, text: str, origin: Origin, store: Store, *, is_copy: bool, edited: bytes | None
) -> None:
    """`edited` is the user's own version of the text, to be written in its place."""
    written = FileWritten(
        str(path.resolve()),
        digest_text(text),
        origin.take,
        is_copy,
        digest_bytes(edited) if edited else "",
    )
    append_to(origin.folder, written)
    store.index_file(origin.folder, written)
    if not edited:
        write_file(path, text)
    elif edited != path.read_bytes():
        write_atomically(path, edited)


def write_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.encode())
