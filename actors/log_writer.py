"""The log writer: the only writer of a series' log while a run lasts."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Protocol

from subtroupe.actors.tools.in_the_series import Found, SeriesSearch
from subtroupe.events.live import serve_log
from subtroupe.events.log import LogFile
from subtroupe.events.reading import read_events
from subtroupe.events.records import Record
from subtroupe.events.stored import Called
from subtroupe.events.values import Reply


class Recorder(Protocol):
    """What the workflow and the gateway need of the log writer."""

    async def append(self, series: str, records: Sequence[Record]) -> list[str]: ...

    async def find_reply(self, series: str, call: str) -> Reply | None: ...

    async def look_up(self, series: str, take: str, tool: str, query: str) -> Found: ...

    async def close(self) -> None: ...


class LogWriter:
    def __init__(self, folders: dict[str, Path], socket_parent: str | None = None) -> None:
        self._folders = folders
        self._socket_parent = socket_parent
        self._open: dict[str, tuple[ExitStack, LogFile]] = {}
        self._searches: dict[str, SeriesSearch] = {}
        self._waiting: list[tuple[str, Sequence[Record], asyncio.Future[list[str]]]] = []
        self._committer: asyncio.Task[None] | None = None

    async def append(self, series: str, records: Sequence[Record]) -> list[str]:
        """Returns once the records are committed, with the ids that the log already had."""
        committed: asyncio.Future[list[str]] = asyncio.get_running_loop().create_future()
        self._waiting.append((series, records, committed))
        if not self._committer or self._committer.done():
            self._committer = asyncio.create_task(self._commit_groups())
        return await asyncio.shield(committed)

    async def find_reply(self, series: str, call: str) -> Reply | None:
        found = read_events(self._log(series), Called, id=call)
        return found[0].event.reply if found else None

    async def look_up(self, series: str, take: str, tool: str, query: str) -> Found:
        """Answered here, since memory is a projection of the log and roles keep no state."""
        search = self._searches.setdefault(series, SeriesSearch())
        return search.find(self._log(series), take, tool, query)

    async def close(self) -> None:
        """Lets go of every log. A later request opens its series again."""
        if self._committer:
            await self._committer
        while self._open:
            self._open.popitem()[1][0].close()
        self._searches.clear()

    async def _commit_groups(self) -> None:
        """Whatever arrives during one commit goes into the next."""
        while self._waiting:
            series = self._waiting[0][0]
            group = [waiter for waiter in self._waiting if waiter[0] == series]
            self._waiting = [waiter for waiter in self._waiting if waiter[0] != series]
            records = [record for _, theirs, _ in group for record in theirs]
            try:
                had = set(await asyncio.to_thread(self._log(series).append, records))
            except Exception as error:
                for *_, committed in group:
                    committed.set_exception(error)
                continue
            for _, theirs, committed in group:
                committed.set_result([record.id for record in theirs if record.id in had])
                had.update(record.id for record in theirs)

    def _log(self, series: str) -> LogFile:
        if series not in self._open:
            stack = ExitStack()
            log = stack.enter_context(serve_log(self._folders[series], self._socket_parent))
            self._open[series] = stack, log
        return self._open[series][1]
