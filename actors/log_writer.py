"""The log writer: the only writer of a series' log while a run lasts."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from subtroupe.actors.tools.in_the_series import Found
from subtroupe.actors.tools.series_search import SeriesSearch
from subtroupe.events.live import serve_log
from subtroupe.events.reading import read_events
from subtroupe.events.records import Record
from subtroupe.events.stored import BatchSubmitted, Called, ModelCalled, ToolUsed, tag_of
from subtroupe.events.values import Reply

_Commit = asyncio.Future[list[str] | Exception]


class _OpenLog:
    def __init__(self, folder: Path, socket_parent: str | None) -> None:
        self.closing = ExitStack()
        self.log = self.closing.enter_context(serve_log(folder, socket_parent))
        self.search = SeriesSearch()
        # Most calls are new, and are known to be so without a query.
        called = "SELECT id FROM events WHERE type IN ('model_called', 'tool_used')"
        self.calls = {call for (call,) in self.log.query(called).rows}

    def append(self, records: Sequence[Record]) -> list[str]:
        had = self.log.append(records)
        called = tag_of(ModelCalled), tag_of(ToolUsed)
        self.calls.update(record.id for record in records if record.type in called)
        return had


class LogWriter:
    def __init__(self, folders: dict[str, Path], socket_parent: str | None = None) -> None:
        self._folders = folders
        self._socket_parent = socket_parent
        self._open: dict[str, _OpenLog] = {}
        self._waiting: list[tuple[str, Sequence[Record], _Commit]] = []
        self._committer: asyncio.Task[None] | None = None

    async def append(self, series: str, records: Sequence[Record]) -> list[str]:
        """Returns once the records are committed, with the ids that the log already had."""
        committed: _Commit = asyncio.get_running_loop().create_future()
        self._waiting.append((series, records, committed))
        if not self._committer or self._committer.done():
            self._committer = asyncio.create_task(self._commit_groups())
        # A fault is a result, so that nothing is printed for a waiter who has given up.
        if isinstance(outcome := await asyncio.shield(committed), Exception):
            raise outcome
        return outcome

    async def find_reply(self, series: str, call: str) -> Reply | None:
        opened = self._opened(series)
        return (
            read_events(opened.log, Called, id=call)[0].event.reply
            if call in opened.calls
            else None
        )

    async def open_batches(self, series: str) -> dict[str, str]:
        """For each call that has no reply yet, the last batch that it was submitted in."""
        opened = self._opened(series)
        return {
            call: entry.event.batch
            for entry in read_events(opened.log, BatchSubmitted)
            for call in entry.event.calls
            if call not in opened.calls
        }

    async def look_up(self, series: str, take: str, tool: str, query: str) -> Found:
        """Answered here, since memory is a projection of the log and roles keep no state."""
        opened = self._opened(series)
        return opened.search.find(opened.log, take, tool, query)

    async def close(self, series: str | None = None) -> None:
        """Lets go of one log, or of all. A later request opens its series again."""
        while self._committer and not self._committer.done():
            await asyncio.wait([self._committer])
        for name in [name for name in self._open if series in (None, name)]:
            self._open.pop(name).closing.close()

    async def _commit_groups(self) -> None:
        """Whatever arrives during one commit goes into the next."""
        while self._waiting:
            series = self._waiting[0][0]
            group = [waiter for waiter in self._waiting if waiter[0] == series]
            self._waiting = [waiter for waiter in self._waiting if waiter[0] != series]
            records = [record for _, theirs, _ in group for record in theirs]
            try:
                had = set(await asyncio.to_thread(self._opened(series).append, records))
            except Exception as error:
                for *_, committed in group:
                    committed.set_result(error)
                continue
            for _, theirs, committed in group:
                committed.set_result([record.id for record in theirs if record.id in had])
                had.update(record.id for record in theirs)

    def _opened(self, series: str) -> _OpenLog:
        if series not in self._open:
            self._open[series] = _OpenLog(self._folders[series], self._socket_parent)
        return self._open[series]
