"""Each episode's sheet as it was last worked out, which spares reading its take to open it."""

import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from subtroupe.events.atomic import write_atomically
from subtroupe.events.digest import digest, digest_bytes
from subtroupe.events.log import Log
from subtroupe.runners.code_version import code_version
from subtroupe.runners.review.sheet import Sheet
from subtroupe.runners.store import Origin

# In a chain, the last hash stands for all the events before it.
_LAST_WORD = """
SELECT arg_max(hash, seq) FROM events WHERE take = ? OR episode IN (?, '') AND language IN (?, '')
AND type IN ('approved', 'corrected', 'episode_locked', 'memory_edited', 'sent_back', 'undone')
"""


class CachedSheet:
    def __init__(self, log: Log, path: Path, origin: Origin, language: str, episode: str) -> None:
        last = log.query(_LAST_WORD, [origin.take, episode, language]).rows
        content = digest_bytes(path.read_bytes()) if path.is_file() else ""
        self.stamp = digest(code_version(), str(path), content, origin.take, last).encode()
        self._file = origin.folder / "sheets" / digest(language, episode)

    def read(self) -> Sheet | None:
        with suppress(OSError, zlib.error, msgspec.DecodeError):
            if (kept := self._file.read_bytes()).startswith(self.stamp):
                return msgspec.json.decode(zlib.decompress(kept[len(self.stamp) :]), type=Sheet)
        return None

    def write(self, sheet: Sheet) -> None:
        with suppress(OSError):
            self._file.parent.mkdir(0o700, exist_ok=True)
            packed = zlib.compress(msgspec.json.encode(sheet), 1)
            write_atomically(self._file, self.stamp + packed, 0o600)
