"""The episodes that a run has yet to write, so that its series' others can be corrected meanwhile.

It is void once its run has let go of the series, and the next to take the series withdraws it.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock

from subtroupe.events.atomic import write_atomically

Key = tuple[str, str]  # A language and an episode.


class Docket:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._in_use = FileLock(path.with_name(f"{path.name}.lock"), mode=0o600)

    def publish(self, pending: Iterable[Key]) -> None:
        write_atomically(self._path, msgspec.json.encode(list(pending)), 0o600)

    def read(self) -> list[Key] | None:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=list[Key])
        except FileNotFoundError:
            return None

    def withdraw(self) -> None:
        """Waits for a correction that relies on it."""
        if self._path.exists():
            with self._in_use:
                self._path.unlink()

    @contextmanager
    def leaving_out(self, episode: Key) -> Iterator[bool]:
        """Whether there is one, without this episode. If so, that holds until the block ends."""
        self._path.parent.mkdir(0o700, exist_ok=True)
        with self._in_use:
            pending = self.read()
            yield pending is not None and episode not in pending
