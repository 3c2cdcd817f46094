"""A series at a glance: each episode's progress, cost, score and open doubts."""

import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec

from subtroupe.errors import SubtroupeError
from subtroupe.events.atomic import write_atomically
from subtroupe.events.digest import digest
from subtroupe.events.live import open_log
from subtroupe.events.log import LOG_FILE, Log, read_head
from subtroupe.projections.story import story_order
from subtroupe.runners.code_version import code_version
from subtroupe.runners.review.progress import progress_of
from subtroupe.runners.review.sheet import Language, Tally, tally_of
from subtroupe.runners.review.shelf import Address, Shelf
from subtroupe.runners.store import Busy, Store, name_for

_NOTES_FILE = "overview.json"
_TALLYING_S = 0.6  # In one request. The page asks again for the rest.

_LAST_RUN = """SELECT body->>'series', body->>'model', body->>'preset' FROM events
WHERE type = 'run_started' ORDER BY seq DESC LIMIT 1"""
_SPENT = """SELECT language, episode, body.work.edition::INTEGER > 0, sum(body.usd::DOUBLE)
FROM events WHERE type = 'model_called' AND seq > ? AND seq <= ? GROUP BY ALL"""
# For each episode: its last take, whether that was written, and the last event that bears on it.
_EPISODES = """
WITH takes AS (
    SELECT language, episode, take, seq FROM events WHERE type = 'episode_started'),
said AS (
    SELECT language, episode, max(seq) AS seq FROM events
    WHERE type IN ('approved', 'undone', 'episode_locked') GROUP BY ALL),
ends AS (
    SELECT take, max(seq) AS seq FROM events
    WHERE type IN ('file_written', 'cues_flagged') GROUP BY ALL)
SELECT language, episode, arg_max(take, takes.seq), max(takes.seq) > coalesce(max(ends.seq), 0),
    max(ends.seq), max(said.seq), (SELECT max(seq) FROM events WHERE type = 'memory_edited')
FROM takes LEFT JOIN ends USING (take) LEFT JOIN said USING (language, episode) GROUP BY ALL
"""


class EpisodeStatus(msgspec.Struct):
    episode: str
    language: str
    state: str  # waiting, running, stopped or done.
    usd: float = 0
    progress: float = 0
    can_open: bool = False
    tally: Tally | None = None
    fault: str = ""


class Overview(msgspec.Struct):
    series: str
    title: str
    model: str
    preset: str
    languages: list[Language]
    episodes: list[EpisodeStatus]
    usd: float  # With look-ahead, learning and scoring.
    is_running: bool
    is_partial: bool  # Some tallies are still to come.


class _Notes(msgspec.Struct):
    """A cache, which spares reading a long log again."""

    seq: int = 0
    hash: str = ""
    usd: dict[str, float] = {}
    tallies: dict[str, Tally] = {}  # By all that one depends on.


def series_in(store: Store) -> list[str]:
    """The last to be worked on first."""
    folders = sorted(store.all_folders(), key=lambda folder: -(folder / LOG_FILE).stat().st_mtime)
    return [folder.name for folder in folders]


def pulse_of(store: Store, folder: Path) -> str:
    """Changes whenever the overview might, and opens no log."""
    return digest(read_head(folder), _pending(store, folder))


def require_no_run(store: Store, folder: Path) -> None:
    if _pending(store, folder) is not None:
        raise Busy


def overview_of(shelf: Shelf, series: str) -> Overview:
    folder = shelf.folder(series)
    pending = _pending(shelf.store, folder)
    with open_log(folder) as log:
        notes = _notes_up_to_date(folder, log)
        before = msgspec.json.encode(notes.tallies)
        [(title, model, preset)] = log.query(_LAST_RUN).rows or [(series[:-9], "", "")]
        statuses = {key: EpisodeStatus(key[1], key[0], "waiting") for key in pending or ()}
        stamps = {}
        for language, episode, take, is_open, written, *news in log.query(_EPISODES).rows:
            key, is_pending = (language, episode), (language, episode) in statuses
            status = statuses.setdefault(key, EpisodeStatus(episode, language, "done"))
            status.usd, status.can_open = notes.usd.get(f"{language}/{episode}", 0), bool(written)
            if is_open:
                status.state = "running" if is_pending else "stopped"
                status.progress = progress_of(log, take)
            if written:
                stamps[key] = digest(code_version(), key, written, news)
    episodes = sorted(statuses.values(), key=lambda s: (story_order(s.episode), s.language))
    deadline, tallies = time.monotonic() + _TALLYING_S, dict[str, Tally]()
    for status in (status for status in episodes if status.can_open):
        stamp = stamps[status.language, status.episode]
        status.tally = notes.tallies.get(stamp)
        if not status.tally and time.monotonic() < deadline:
            _tally(status, shelf, series)
        tallies |= {stamp: status.tally} if status.tally else {}
    notes.tallies = tallies
    if msgspec.json.encode(tallies) != before:
        with suppress(OSError):
            write_atomically(folder / _NOTES_FILE, msgspec.json.encode(notes), 0o600)
    return Overview(
        series=series,
        title=title,
        model=model,
        preset=preset,
        languages=[Language.of(tag) for tag in sorted({status.language for status in episodes})],
        episodes=episodes,
        usd=sum(notes.usd.values()),
        is_running=pending is not None,
        is_partial=any(s.can_open and not (s.tally or s.fault) for s in episodes),
    )


def _tally(status: EpisodeStatus, shelf: Shelf, series: str) -> None:
    try:
        address = Address(series, status.language, status.episode)
        status.tally = tally_of(shelf.sheet(address, is_shown=False))
    except (SubtroupeError, OSError) as error:
        status.fault = str(error)


def _pending(store: Store, folder: Path) -> list[tuple[str, str]] | None:
    """None unless a run has the series."""
    if store.docket(folder).read() is None:
        return None
    with suppress(Busy), store.locked(name_for(folder)):
        pass  # Its run was killed, and taking the lock has withdrawn it.
    return store.docket(folder).read()


def _notes_up_to_date(folder: Path, log: Log) -> _Notes:
    notes = _Notes()
    with suppress(OSError, msgspec.DecodeError):
        kept = msgspec.json.decode((folder / _NOTES_FILE).read_bytes(), type=_Notes)
        if log.query("FROM events SELECT 1 WHERE seq = ? AND hash = ?", [kept.seq, kept.hash]).rows:
            notes = kept
    [(seq, last)] = log.query("SELECT max(seq), arg_max(hash, seq) FROM events").rows
    usd = defaultdict(float, notes.usd)
    for language, episode, is_delivered, spent in log.query(_SPENT, [notes.seq, seq]).rows:
        usd[f"{language}/{episode}" if is_delivered else ""] += spent
    return _Notes(seq, last, dict(usd), notes.tallies)
