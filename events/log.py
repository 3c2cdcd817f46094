"""One series' log: a DuckDB file of hash-chained events, and the chain's head beside it."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import duckdb
import msgspec

from subtroupe.errors import BadInput, SubtroupeError, disk_is_full
from subtroupe.events.atomic import write_atomically
from subtroupe.events.records import LOG_FORMAT, Record, Row

LOG_FILE = "log.duckdb"
HEAD_FILE = "head.json"

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS log_format AS SELECT {LOG_FORMAT} AS version;
CREATE TABLE IF NOT EXISTS events (
    seq BIGINT NOT NULL, id VARCHAR NOT NULL, type VARCHAR NOT NULL, version INTEGER NOT NULL,
    episode VARCHAR NOT NULL, language VARCHAR NOT NULL, take VARCHAR NOT NULL,
    recorded_at VARCHAR NOT NULL, body JSON NOT NULL USING COMPRESSION zstd,
    hash VARCHAR NOT NULL);
CREATE TABLE IF NOT EXISTS texts (
    hash VARCHAR NOT NULL, text VARCHAR NOT NULL USING COMPRESSION zstd);
"""
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "checkpoint_threshold": "8MB",
    "default_block_size": 16384,  # With the usual 256 kB, most of a short log is padding.
    "enable_external_access": False,
    "lock_configuration": True,
    # Nothing is ever deleted, and merging row groups would rewrite the whole log in memory.
    "max_vacuum_tasks": 0,
    # Pinned, so that a newer DuckDB goes on writing files that this release can read.
    "storage_compatibility_version": "v2.0.0",
    "threads": 2,
}


class Head(NamedTuple):
    seq: int = 0
    hash: str = ""


class Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class Log(Protocol):
    """A log that is open here, or reached through the process that has it open."""

    def append(self, records: Sequence[Record]) -> list[str]:
        """Commits the records, and returns the ids of those that it already had."""

    def query(self, sql: str, parameters: Sequence[object] = ()) -> Table:
        """Runs one SELECT."""


class Locked(SubtroupeError):
    """Someone else has the file open, or its writer has just closed it."""


class LogFile:
    """Safe to share between threads."""

    def __init__(self, folder: Path, *, writable: bool) -> None:
        self._folder = folder
        self._appending = threading.Lock()
        with self._reporting_faults():
            self._db = duckdb.connect(folder / LOG_FILE, read_only=not writable, config=_CONFIG)
            try:
                self._prepare(writable)
            except BaseException:
                self.close()
                raise

    def _prepare(self, writable: bool) -> None:
        if writable:
            (self._folder / LOG_FILE).chmod(0o600)
            self._db.execute(f"BEGIN; {_SCHEMA} COMMIT;")
        [(version,)] = self._db.execute("SELECT version FROM log_format").fetchall()
        if version > LOG_FORMAT:
            raise BadInput(f"{self._folder} holds a log of format {version}; upgrade subtroupe")
        if writable:
            # Appending would move the head, and with it the evidence of the loss.
            require_head(self, self._folder)
            last = self._db.execute("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1")
            self._head = Head(*last.fetchone() or ())

    def close(self) -> None:
        with self._appending:
            self._db.close()

    def append(self, records: Sequence[Record]) -> list[str]:
        with self._appending:
            had = self._present("events", "id", [record.id for record in records])
            seen, head, now = set(had), self._head, datetime.now(UTC).isoformat("T", "milliseconds")
            rows, texts = [], dict[str, str]()
            for record in records:
                if record.id not in seen:
                    seen.add(record.id)
                    row = Row(head.seq + 1, *record[:6], now, record.body, "")
                    head = Head(row.seq, row.hash_after(head.hash))
                    rows.append(row._replace(hash=head.hash))
                    texts |= record.texts
            self._insert(rows, texts)
            return had

    def restore(self, rows: Sequence[Row], texts: Mapping[str, str]) -> None:
        """Appends rows that already continue this log's chain."""
        with self._appending:
            self._insert(rows, texts)

    def query(self, sql: str, parameters: Sequence[object] = ()) -> Table:
        with self._reporting_faults(), self._db.cursor() as cursor:
            statements = cursor.extract_statements(sql)
            if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                raise BadInput("the log is read-only: give one SELECT statement")
            cursor.execute("BEGIN TRANSACTION READ ONLY")
            cursor.execute(statements[0], parameters)
            return Table([column[0] for column in cursor.description], cursor.fetchall())

    def _present(self, table: str, column: str, values: list[str]) -> list[str]:
        condition, parameters = among(column, values)
        sql = f"SELECT {column} FROM {table} WHERE {condition}"
        return [value for (value,) in self.query(sql, parameters).rows] if values else []

    def _insert(self, rows: Sequence[Row], texts: Mapping[str, str]) -> None:
        if not rows:
            return
        known = set(self._present("texts", "hash", list(texts)))
        new_texts = [item for item in texts.items() if item[0] not in known]
        with self._reporting_faults(), self._db.cursor() as cursor:
            cursor.begin()
            for table, values in (("texts", new_texts), ("events", rows)):
                if values:
                    columns = [_as_list(column) for column in zip(*values, strict=True)]
                    lists = ", ".join([_UNNESTED] * len(columns))
                    cursor.execute(f"INSERT INTO {table} SELECT {lists}", columns)
            cursor.commit()
        self._head = Head(rows[-1].seq, rows[-1].hash)
        write_atomically(self._folder / HEAD_FILE, msgspec.json.encode(self._head), 0o600)

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.ProgrammingError, duckdb.DataError, duckdb.PermissionException) as error:
            raise BadInput(str(error).splitlines()[0]) from None
        except duckdb.Error as error:
            if stop := disk_is_full(error):
                raise stop from None
            message = str(error).splitlines()[0]
            is_locked = isinstance(error, duckdb.ConnectionException) or "set lock" in message
            raise (Locked if is_locked else SubtroupeError)(f"{self._folder}: {message}") from None


# A list goes in as one JSON string: DuckDB converts a Python list item by item, far more slowly.
_UNNESTED = """unnest(from_json(?, '["VARCHAR"]'))"""
_SHORT_LIST = 24


def among(column: str, values: Sequence[str]) -> tuple[str, list[str]]:
    """A condition and its parameters. A short list is spelled out, which spares planning a join."""
    if 0 < len(values) <= _SHORT_LIST:
        return f"{column} IN ({', '.join('?' * len(values))})", list(values)
    return f"{column} IN (SELECT {_UNNESTED})", [_as_list(values)]


def _as_list(values: Sequence[object]) -> str:
    return msgspec.json.encode(values).decode()


def read_head(folder: Path) -> Head | None:
    try:
        return msgspec.json.decode((folder / HEAD_FILE).read_bytes(), type=Head)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def require_head(log: Log, folder: Path) -> None:
    """The head may lag the log after a crash, but the log must hold the event that it names."""
    head = read_head(folder)
    if head and not log.query("SELECT 1 FROM events WHERE seq = ? AND hash = ?", head).rows:
        raise SubtroupeError(
            f"the log has lost events, up to number {head.seq}: restore it from a backup, "
            f"or delete {folder / HEAD_FILE} to go on without them"
        )
