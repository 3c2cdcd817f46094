"""Reaching a log while a run has it open. DuckDB locks out every other process, even to read.

The writer serves the log on a Unix socket, in a folder that only its owner can enter.
"""

import socket
import socketserver
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from subtroupe.errors import BadInput, Stopped, SubtroupeError
from subtroupe.events.atomic import write_atomically
from subtroupe.events.log import Locked, Log, LogFile, Table
from subtroupe.events.records import Record

ADDRESS_FILE = "writer.address"
_PATIENCE_S = 30
_ERRORS = {error.__name__: error for error in (BadInput, Locked, Stopped, SubtroupeError)}

T = TypeVar("T")


@contextmanager
def open_log(folder: Path, *, writable: bool = False) -> Iterator[Log]:
    """The file itself if it is free, and otherwise its live writer."""
    with closing(_ReachedLog(folder, writable)) as log:
        yield log


@contextmanager
def serve_log(folder: Path, socket_parent: str | None = None) -> Iterator[LogFile]:
    """Opens the log for a run, and lets other commands in for as long as it stays open."""
    with (
        closing(_patiently(lambda: LogFile(folder, writable=True))) as log,
        # Not beside the log, since a socket's path may only be about a hundred bytes long.
        tempfile.TemporaryDirectory(prefix="subtroupe-", dir=socket_parent) as private,
        _Server(f"{private}/log", log) as server,
    ):
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            write_atomically(folder / ADDRESS_FILE, f"{private}/log".encode(), 0o600)
            yield log
        finally:
            server.shutdown()
            (folder / ADDRESS_FILE).unlink(missing_ok=True)


class _ReachedLog:
    """Tries the file and the writer in turn, since a run may start or end at any moment."""

    def __init__(self, folder: Path, writable: bool) -> None:
        self._folder, self._writable = folder, writable
        self._file: LogFile | None = None

    def append(self, records: Sequence[Record]) -> list[str]:
        return list(_patiently(lambda: self._call("append", records)))

    def query(self, sql: str, parameters: Sequence[object] = ()) -> Table:
        columns, rows = _patiently(lambda: self._call("query", sql, parameters))
        return Table(columns, [tuple(row) for row in rows])

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _call(self, method: str, *arguments: object) -> Any:
        if not self._file:
            with suppress(OSError, msgspec.DecodeError):
                return self._ask_writer(method, arguments)
            self._file = LogFile(self._folder, writable=self._writable)
        return getattr(self._file, method)(*arguments)

    def _ask_writer(self, method: str, arguments: Sequence[object]) -> Any:
        address = Path((self._folder / ADDRESS_FILE).read_text())
        if address.parent.stat().st_uid != self._folder.stat().st_uid:
            # The address outlived its writer, and someone else has taken the name.
            raise FileNotFoundError(address)
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(address))
            connection.sendall(msgspec.json.encode([method, arguments]))
            connection.shutdown(socket.SHUT_WR)
            with connection.makefile("rb") as stream:
                outcome, value = msgspec.json.decode(stream.read())
        if outcome in _ERRORS:
            raise _ERRORS[outcome](value)
        return value


class _Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, address: str, log: LogFile) -> None:
        super().__init__(address, _Handler)
        self.log = log


class _Handler(socketserver.StreamRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(OSError, msgspec.DecodeError):
            method, arguments = msgspec.json.decode(self.rfile.read())
            self.wfile.write(msgspec.json.encode(self._outcome(method, arguments), enc_hook=str))

    def _outcome(self, method: str, arguments: list[Any]) -> tuple[str, object]:
        try:
            if method == "append":
                return "done", self.server.log.append(msgspec.convert(arguments[0], list[Record]))
            return "done", self.server.log.query(*arguments)
        except SubtroupeError as error:
            return type(error).__name__, str(error)


def _patiently(attempt: Callable[[], T]) -> T:
    deadline = time.monotonic() + _PATIENCE_S
    while True:
        try:
            return attempt()
        except Locked:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
