"""Writing translated files, and never over one that is somebody else's work."""

import os
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.events.atomic import write_atomically
from subtroupe.events.digest import digest_bytes
from subtroupe.events.live import open_log
from subtroupe.events.records import to_record
from subtroupe.events.stored import FileWritten
from subtroupe.runners.store import Origin, Store

NOT_OURS = "subtroupe did not write this file, or it was edited since; --force overwrites it"


def may_overwrite(path: Path, store: Store) -> bool:
    return not os.path.lexists(path) or (path.is_file() and store.wrote(path.read_bytes()))


def holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()


def require_writable(path: Path) -> None:
    """So that nothing is spent on a file that could not be saved."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        raise BadInput(f"cannot write {path}; choose another folder with --out")


def write_output(path: Path, text: str, origin: Origin, store: Store) -> None:
    written = FileWritten(str(path.resolve()), digest_bytes(text.encode()), origin.take)
    with open_log(origin.folder, writable=True) as log:
        log.append([to_record(written, origin.take)])
    store.index_file(origin.folder, written)
    write_file(path, text)


def write_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.encode())
