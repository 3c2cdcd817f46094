"""Remembers that a series had nothing to do, so that a scan need not open its log again.

It is a cache. Any change to the log, the files, the options or the code makes it miss.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from subtroupe.events.atomic import write_atomically
from subtroupe.events.digest import digest, digest_text
from subtroupe.events.log import HEAD_FILE, LOG_FILE
from subtroupe.runners.code_version import code_version
from subtroupe.runners.report import FileReport
from subtroupe.runners.task import Task


class _Note(msgspec.Struct):
    stamp: str
    files: list[FileReport]


class Settled:
    def __init__(self, folder: Path, tasks: Sequence[Task], options: str) -> None:
        """Made before the log is read, so that a change in the meantime is not missed."""
        self._tasks, self._stamp = tasks, _stamp(folder, tasks, options)
        languages = sorted({task.report.language for task in tasks})
        self._path = folder / f"settled-{digest(languages)[:8]}.json"

    def recall(self) -> bool:
        """If it still holds, the tasks end as they did."""
        try:
            note = msgspec.json.decode(self._path.read_bytes(), type=_Note)
        except (OSError, msgspec.DecodeError):
            return False
        if note.stamp != self._stamp:
            return False
        for task, file in zip(self._tasks, note.files, strict=True):
            for name, value in msgspec.structs.asdict(file).items():
                setattr(task.report, name, value)
        return True

    def remember(self) -> None:
        files = [task.report for task in self._tasks]
        # What is tried again depends on the key and on permissions, which the stamp lacks.
        if not any(file.untranslated or file.status == "refused" for file in files):
            with suppress(OSError):  # A series that has never been translated has no folder.
                write_atomically(self._path, msgspec.json.encode(_Note(self._stamp, files)), 0o600)


def _stamp(folder: Path, tasks: Sequence[Task], options: str) -> str:
    paths = {folder / name for name in (LOG_FILE, f"{LOG_FILE}.wal", HEAD_FILE)}
    for task in tasks:
        video = task.source.video
        paths |= {task.output, task.output.parent, *filter(None, [video.file])}
        paths |= {file.path for file in video.subtitles}
    given = [(t.report.source, t.report.output, *t.key, digest_text(t.source.text)) for t in tasks]
    return digest(code_version(), options, given, [_state(path) for path in sorted(paths)])


def _state(path: Path) -> tuple[object, ...]:
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
