"""The episodes that the page can open, and the file and the video of each."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.errors import BadInput
from subtroupe.events.live import open_log
from subtroupe.events.log import LOG_FILE, Log
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.edited_outputs import started_at
from subtroupe.runners.review.sheet import Sheet, sheet_of
from subtroupe.runners.review.sheet_cache import CachedSheet
from subtroupe.runners.store import Origin, Store, name_for
from subtroupe.subtitles.file_names import VIDEO_SUFFIXES
from subtroupe.subtitles.folders import videos_in

_MOST_OPEN = 4
_WRITTEN = """
SELECT written.take, written.body->>'path' FROM events written
WHERE type = 'file_written' AND take IN (
    SELECT take FROM events WHERE type = 'episode_finished' AND language = ? AND episode = ?)
ORDER BY seq DESC
"""


class Address(NamedTuple):
    series: str  # The name of its folder in the store.
    language: str
    episode: str


class Shelf:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._named: dict[Address, Path] = {}
        self._open: dict[Address, Dossier] = {}
        self._shown: dict[Address, bytes] = {}  # The stamp of each one's sheet.
        self._keeping, self._reading = threading.Lock(), threading.Lock()
        self.background = ThreadPoolExecutor(1)

    def name(self, path: Path) -> Address:
        """From now on this file stands for its episode, wherever the log last saw one."""
        origin = self.store.origin_of(path)
        started = started_at(origin)
        address = Address(origin.folder.name, started.language, started.episode)
        self._named[address] = path.resolve()
        return address

    def folder(self, series: str) -> Path:
        folder = self.store.folder(name_for(Path(series)))
        if not (folder / LOG_FILE).exists():
            raise BadInput("the store has no such series")
        return folder

    def read(self, address: Address) -> Dossier:
        return self._keep(address, Dossier(*self.locate(address), earlier=self._open.get(address)))

    def sheet(self, address: Address, *, is_shown: bool = True) -> Sheet:
        """One that is shown is also read, in the background, for its lines' explanations."""
        with open_log(self.folder(address.series)) as log:
            path, origin = self.locate(address, log)
            cached = CachedSheet(log, path, origin, address.language, address.episode)
        if not (sheet := cached.read()):
            dossier = Dossier(path, origin, earlier=self._open.get(address))
            cached.write(sheet := sheet_of(dossier))
            if is_shown:
                self._keep(address, dossier)
        elif is_shown and self._shown.get(address) != cached.stamp:
            self._open.pop(address, None)
            self.background.submit(self.last_read, address)
        if is_shown:
            self._shown[address] = cached.stamp
        return replace(sheet, has_video=is_shown and bool(video_beside(path)))

    def last_read(self, address: Address) -> Dossier:
        """The one that the page is showing."""
        with self._reading:
            return self._open.get(address) or self.read(address)

    def last_saved(self, address: Address) -> int:
        """When the file that the page is showing was, by whatever program."""
        dossier = self._open.get(address)
        return dossier.path.stat().st_mtime_ns if dossier and dossier.path.exists() else 0

    def locate(self, address: Address, log: Log | None = None) -> tuple[Path, Origin]:
        """The file that was written last, of those that are still there."""
        folder = self.folder(address.series)
        with nullcontext(log) if log else open_log(folder) as opened:
            written = opened.query(_WRITTEN, [address.language, address.episode]).rows
        if not written:
            raise BadInput(f"{address.episode} has not been translated into that language")
        takes, named = {take for take, _ in written}, self._named.get(address)
        for path in dict.fromkeys([*filter(None, [named]), *(Path(path) for _, path in written)]):
            if path.is_file() and self.store.is_translation(path):
                origin = self.store.origin_of(path)
                if origin.folder == folder and origin.take in takes:
                    return path, origin
        # The path may be another episode's by now, and must not be taken for this one's.
        return folder / "gone" / Path(written[0][1]).name, Origin(folder, written[0][0])

    def _keep(self, address: Address, dossier: Dossier) -> Dossier:
        with self._keeping:
            self._open.pop(address, None)
            self._open = dict([*self._open.items(), (address, dossier)][-_MOST_OPEN:])
        return dossier


def video_beside(subtitles: Path) -> Path | None:
    videos = videos_in(subtitles.parent).values()
    own = next((v.file for v in videos if any(s.path == subtitles for s in v.subtitles)), None)
    # A link may have a video's name and lead anywhere.
    return own if own and own.resolve().suffix.lower() in VIDEO_SUFFIXES else None
