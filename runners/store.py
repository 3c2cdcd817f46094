"""The user's store: a folder for each series' log, and the index from outputs to takes."""

import re
import shutil
import sqlite3
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from subtroupe.errors import BadInput
from subtroupe.events.digest import digest_bytes, digest_text
from subtroupe.events.live import open_log
from subtroupe.events.log import LOG_FILE
from subtroupe.events.reading import read_events
from subtroupe.events.room import ScriptWritten
from subtroupe.events.stored import FileWritten
from subtroupe.runners.docket import Docket
from subtroupe.runners.settings import Settings, load_settings

# Marks a series whose log came from elsewhere, until it is next translated here.
IMPORTED_FILE = "imported"

_Written = FileWritten | ScriptWritten
# Apart, since what the writers' room writes is a source and no translation.
_TABLES: dict[type[_Written], str] = {FileWritten: "outputs", ScriptWritten: "scripts"}


def series_key(name: str) -> str:
    """The same for "The Wire", "the.wire" and "THE_WIRE", and safe as a folder's name."""
    if re.fullmatch(r"/[a-z0-9-]+-[0-9a-f]{8}", name):  # From `name_for`.
        return name[1:]
    folded = unicodedata.normalize("NFKC", name).casefold()
    words = re.sub(r"[\s._:,!?()-]+", " ", re.sub("['’]", "", folded)).strip()
    slug = "-".join(re.findall(r"[a-z0-9]+", words))[:40] or "series"
    return f"{slug}-{digest_text(words)[:8]}"


def name_for(folder: Path) -> str:
    """One that leads to this folder, as the title in an imported log may not."""
    return f"/{folder.name}"


class Busy(BadInput):
    pass


class Origin(NamedTuple):
    folder: Path
    take: str


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.ledger = root / "spend.sqlite"
        self.dictionary = root / "dictionary"
        self._index = root / "index.sqlite"

    def folder(self, series: str) -> Path:
        return self.root / "series" / series_key(series)

    def has(self, series: str) -> bool:
        return (self.folder(series) / LOG_FILE).exists()

    def existing_folder(self, series: str) -> Path:
        if not self.has(series):
            known = ", ".join(folder.name[:-9] for folder in self.all_folders()[:20]) or "none"
            raise BadInput(f"no series called {series!r} in {self.root} (it has: {known})")
        return self.folder(series)

    def make_folder(self, series: str) -> Path:
        self._make_private(self.root / "series")
        self.folder(series).mkdir(0o700, exist_ok=True)
        return self.folder(series)

    def make_dictionary_folder(self) -> Path:
        self._make_private(self.dictionary)
        return self.dictionary

    @contextmanager
    def locked(
        self, series: str | Origin, on_wait: Callable[[], None] | None = None
    ) -> Iterator[None]:
        """Held by whoever changes a series. Without `on_wait`, a busy series is an error."""
        self._make_private(self.root / "locks")
        folder = self.folder(series) if isinstance(series, str) else series.folder
        key, docket = folder.name, self.docket(folder)
        lock = FileLock(self.root / "locks" / key, mode=0o600)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if on_wait is None:
                raise Busy(
                    f"{key[:-9]} is being translated; try again when that run ends"
                ) from None
            on_wait()
            lock.acquire()
        try:
            docket.withdraw()  # A run that was killed leaves its own behind.
            yield
        finally:
            docket.withdraw()
            lock.release()

    @contextmanager
    def episode_locked(
        self, origin: Origin, episode: tuple[str, str], on_wait: Callable[[], None] | None
    ) -> Iterator[None]:
        """As `locked`, but a run that has nothing more to do with the episode is no obstacle."""
        with self.docket(origin.folder).leaving_out(episode) as is_free:
            if is_free:
                yield
                return
        with self.locked(origin, on_wait):
            yield

    def docket(self, folder: Path) -> Docket:
        return Docket(self.root / "locks" / f"{folder.name}.docket")

    def forget(self, series: str) -> None:
        folder = self.existing_folder(series)
        with self.locked(series), self._outputs() as index:
            for table in _TABLES.values():
                index.execute(f"DELETE FROM {table} WHERE series = ?", [folder.name])
            shutil.rmtree(folder)

    def index_file(self, folder: Path, written: _Written) -> None:
        with self._outputs() as index:
            _insert(index, folder, written)

    def index_series(self, folder: Path) -> None:
        with self._outputs() as index:
            _insert_series(index, folder, *_TABLES)

    def wrote(self, content: bytes) -> bool:
        return self._look_up("", digest_bytes(content)) is not None

    def is_translation(self, path: Path) -> bool:
        """Whether subtroupe wrote this file, even if it has been renamed or edited since."""
        if not (self.root / "series").exists():
            return False
        with self._outputs() as index:
            found = index.execute(
                "SELECT 1 FROM outputs WHERE (content_hash = ? AND NOT is_copy) OR path = ?",
                [digest_bytes(path.read_bytes()), str(path.resolve())],
            )
            return bool(found.fetchone())

    def origin_of(self, path: Path) -> Origin:
        """By content, which survives a move, or else by path, which survives an edit."""
        content_hash = digest_bytes(path.read_bytes()) if path.is_file() else ""
        origin = self._look_up(str(path.resolve()), content_hash)
        if origin is None or not (origin.folder / LOG_FILE).exists():
            problem = "was not translated by subtroupe" if content_hash else "does not exist"
            raise BadInput(f"{path} {problem}, as far as the store in {self.root} knows")
        return origin

    def script_origin(self, path: Path, *, unedited: bool = False) -> Origin | None:
        """For a file that the writers' room wrote."""
        content_hash = digest_bytes(path.read_bytes()) if path.is_file() else ""
        return self._look_up("" if unedited else str(path.resolve()), content_hash, ScriptWritten)

    def written_as_script(self, path: Path) -> Origin | None:
        return None if self._look_up(str(path.resolve()), "") else self.script_origin(path)

    def path_of(self, take: str) -> str:
        """Where its result was last written."""
        with self._outputs() as index:
            sql = "SELECT path FROM outputs WHERE take = ? ORDER BY rowid DESC LIMIT 1"
            return str((index.execute(sql, [take]).fetchone() or [""])[0])

    def _look_up(self, path: str, content_hash: str, kind: type = FileWritten) -> Origin | None:
        if not (self.root / "series").exists():
            return None
        with self._outputs() as index:
            found = index.execute(
                f"SELECT series, take FROM {_TABLES[kind]} "
                "WHERE content_hash = :hash OR path = :path "
                "ORDER BY content_hash = :hash DESC, path = :path DESC, rowid DESC LIMIT 1",
                {"path": path, "hash": content_hash},
            ).fetchone()
        return Origin(self.root / "series" / found[0], found[1]) if found else None

    @contextmanager
    def _outputs(self) -> Iterator[sqlite3.Connection]:
        """The index is a cache: if it has been deleted, the logs fill it again."""
        if not self._index.exists():
            self._index.touch(0o600)
        with (
            closing(sqlite3.connect(self._index, timeout=60, isolation_level=None)) as index,
            index,
        ):
            index.execute("PRAGMA secure_delete = ON")
            index.execute("BEGIN IMMEDIATE")
            tables = {name for (name,) in index.execute("SELECT name FROM sqlite_master")}
            for kind, table in ((k, table) for k, table in _TABLES.items() if table not in tables):
                index.execute(
                    f"CREATE TABLE {table} (path, content_hash, series, take, is_copy, "
                    "PRIMARY KEY (path, content_hash, series) ON CONFLICT REPLACE)"
                )
                index.execute(f"CREATE INDEX {table}_by_content ON {table} (content_hash)")
                for folder in self.all_folders():
                    _insert_series(index, folder, kind)
            yield index

    def all_folders(self) -> list[Path]:
        return sorted(log.parent for log in self.root.glob(f"series/*/{LOG_FILE}"))

    def _make_private(self, folder: Path) -> None:
        self.root.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)


def store_of(settings: Settings | None) -> Store:
    return Store((settings or load_settings()).store)


def _insert_series(index: sqlite3.Connection, folder: Path, *kinds: type[_Written]) -> None:
    with open_log(folder) as log:
        for entry in read_events(log, *kinds):
            _insert(index, folder, entry.event)


def _insert(index: sqlite3.Connection, folder: Path, written: _Written) -> None:
    is_copy = isinstance(written, FileWritten) and written.is_copy
    row = (written.path, written.content_hash, folder.name, written.take, is_copy)
    index.execute(f"INSERT INTO {_TABLES[type(written)]} VALUES (?, ?, ?, ?, ?)", row)
