"""The commands that work on a series' log as a whole."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from subtroupe.errors import BadInput, SubtroupeError
from subtroupe.events.archive import export_lines, read_archive
from subtroupe.events.chain import find_faults, pages
from subtroupe.events.live import open_log
from subtroupe.events.log import Head, LogFile, Table, read_head
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import IMPORTED_FILE, store_of


class Verification(msgspec.Struct):
    events: int
    faults: list[str]


def verify_log(series: str, *, settings: Settings | None = None) -> Verification:
    return _verify(store_of(settings).existing_folder(series))


def query_log(series: str, sql: str, *, settings: Settings | None = None) -> Table:
    """Runs one SELECT, which can reach nothing but the log."""
    with open_log(store_of(settings).existing_folder(series)) as log:
        return log.query(sql)


def export_log(series: str, *, settings: Settings | None = None) -> Iterator[bytes]:
    """The log as lines of JSON."""
    folder = store_of(settings).existing_folder(series)
    head = read_head(folder) or Head()
    with open_log(folder) as log:
        yield from export_lines(log, series, head)


def import_log(
    lines: Iterable[bytes], series: str | None = None, *, settings: Settings | None = None
) -> tuple[str, int]:
    """Returns the series and its count of events. A log that is here already may only grow."""
    store = store_of(settings)
    header, chain = read_archive(lines)
    series = series or header.series
    with store.locked(series), tempfile.TemporaryDirectory(dir=store.root) as scratch:
        staged = Path(scratch, "log")
        staged.mkdir(0o700)
        with closing(LogFile(staged, writable=True)) as log:
            for rows, texts in chain:
                log.restore(rows, texts)
            if faults := find_faults(pages(log), header.head):
                raise SubtroupeError(f"nothing was imported, because {faults[0]}")
            if store.has(series):
                _require_start_of(log, store.folder(series), series)
            [(events,)] = log.query("SELECT count(*) FROM events").rows
        (staged / IMPORTED_FILE).touch(0o600)
        folder = store.make_folder(series)
        folder.rename(Path(scratch, "replaced"))
        shutil.move(staged, folder)
        store.index_series(folder)
    return series, events


def forget(series: str, *, settings: Settings | None = None) -> None:
    """Deletes a series' log, and with it its memory. Translated files stay."""
    store_of(settings).forget(series)


def _require_start_of(longer: LogFile, folder: Path, series: str) -> None:
    with open_log(folder) as log:
        last = log.query("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").rows
    if last and not longer.query("SELECT 1 FROM events WHERE seq = ? AND hash = ?", last[0]).rows:
        raise BadInput(
            f"{series} has events that this export lacks: import it under another --series, "
            "or forget the series first"
        )


def _verify(folder: Path) -> Verification:
    head = read_head(folder)
    with open_log(folder) as log:
        faults = find_faults(pages(log), head)
        return Verification(log.query("SELECT count(*) FROM events").rows[0][0], faults)
