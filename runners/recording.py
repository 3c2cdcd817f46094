"""Runs a take's logic again on its recorded replies, and compares the decisions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.tools.in_the_series import Found
from subtroupe.events.log import Log
from subtroupe.events.reading import read_events
from subtroupe.events.records import Record, to_event
from subtroupe.events.stored import Called, Decision, tag_of
from subtroupe.events.values import Reply
from subtroupe.runners.hosts.in_process import InProcessTroupe


class Recording:
    """Stands in for the log writer: it has the replies, and keeps what it is given in memory."""

    def __init__(self, log: Log, take: str) -> None:
        self.recorded = read_events(log, Decision, take=take)
        cited = [cause for entry in self.recorded for cause in entry.event.causes]
        self.replies = {call.id: call.event.reply for call in read_events(log, Called, id=cited)}
        self.troupe = InProcessTroupe(self, Gateway(self, {}, None))
        self._is_partial = False
        self._used: set[str] = set()
        self._replayed: dict[str, Record] = {}

    async def append(self, series: str, records: Sequence[Record]) -> list[str]:
        self._replayed |= {record.id: record for record in records}
        return []

    async def find_reply(self, series: str, call: str) -> Reply | None:
        self._used.add(call)
        return self.replies.get(call)

    async def look_up(self, series: str, take: str, tool: str, query: str) -> Found:
        raise AssertionError("a gateway without a connection uses no tool")

    async def open_batches(self, series: str) -> dict[str, str]:
        return {}

    async def close(self, series: str | None = None) -> None:
        pass

    def allow_more(self) -> None:
        """For a take that was stopped, and whose last decisions were never saved."""
        self._is_partial = True

    def leave_out_all_but_causes_of(self, last: str) -> None:
        """For a take that gave up some work unfinished."""
        wanted, kept = {last}, []
        for entry in reversed(self.recorded):
            if entry.id in wanted:
                wanted.update(entry.event.causes)
                kept.append(entry)
        self.recorded, self._is_partial = kept[::-1], True

    def first_difference(self) -> str:
        """The log has causes before effects, so the first that differs is not an effect."""
        same = {entry.id for entry in self.recorded} & self._replayed.keys()
        now: defaultdict[tuple[str, str], list[Decision]] = defaultdict(list)
        for record in (record for record in self._replayed.values() if record.id not in same):
            event = to_event(record.type, record.version, record.body, record.texts)
            if isinstance(event, Decision):
                now[record.type, event.work.name].append(event)
        unused_calls = self.replies.keys() - self._used
        for seq, _, _, then in (entry for entry in self.recorded if entry.id not in same):
            tag = tag_of(type(then))
            where = f"event {seq} ({tag}, {then.work.name})"
            if not now[tag, then.work.name]:
                return f"{where} is no longer decided"
            if unused_calls.intersection(then.causes):
                return f"{where} now sends another request than the recorded one"
            if found := _difference(_content(then), _content(now[tag, then.work.name].pop(0)), ""):
                return f"{where} differs at {found}"
        new = (key for key, decisions in now.items() if decisions and not self._is_partial)
        return next((f"{tag} {work} is decided now, but was not recorded" for tag, work in new), "")


def _content(decision: Decision) -> Any:
    return msgspec.to_builtins(msgspec.structs.replace(decision, causes=()))


def _difference(then: Any, now: Any, path: str) -> str:
    if then == now:
        return ""
    if isinstance(then, str) and isinstance(now, str) and "\n" in then.rstrip():
        then, now = (
            dict(enumerate(then.splitlines(True), 1)),
            dict(enumerate(now.splitlines(True), 1)),
        )
    if isinstance(then, list | tuple) and isinstance(now, list | tuple):
        then, now = dict(enumerate(then)), dict(enumerate(now))
    if isinstance(then, dict) and isinstance(now, dict):
        found = (_difference(then.get(k), now.get(k), f"{path}.{k}") for k in then | now)
        return next(filter(None, found), "")
    return f"{path.lstrip('.')}: recorded {then!r:.120}, now {now!r:.120}"
