"""The log writer as others know it. Every role imports this, and none should load DuckDB."""

from collections.abc import Sequence
from typing import Protocol

from subtroupe.actors.tools.in_the_series import Found
from subtroupe.events.records import Record
from subtroupe.events.values import Reply


class Recorder(Protocol):
    async def append(self, series: str, records: Sequence[Record]) -> list[str]: ...

    async def find_reply(self, series: str, call: str) -> Reply | None: ...

    async def open_batches(self, series: str) -> dict[str, str]: ...

    async def look_up(self, series: str, take: str, tool: str, query: str) -> Found: ...

    async def close(self, series: str | None = None) -> None: ...
