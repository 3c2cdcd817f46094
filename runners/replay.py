"""`replay`: runs a take's logic again on its recorded replies, and compares the decisions."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.tools.in_the_series import Found
from subtroupe.errors import SubtroupeError
from subtroupe.events.live import open_log
from subtroupe.events.reading import Entry, read_events
from subtroupe.events.records import Record, to_event
from subtroupe.events.stored import Called, Decision, EpisodeFinished, EpisodeStarted, tag_of
from subtroupe.events.values import Reply
from subtroupe.runners.code_version import code_version
from subtroupe.runners.episode import translate_episode
from subtroupe.runners.hosts.in_process import InProcessTroupe
from subtroupe.runners.outputs import NOT_OURS, holds, may_overwrite, write_file
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.runners.take import Take


class ReplayReport(msgspec.Struct):
    output: str
    decisions: int
    replies: int
    recorded_code: str
    current_code: str
    difference: str = ""  # The first decision that came out otherwise.
    written: bool = False
    message: str = ""  # Why the file was left as it is.

    @property
    def exit_code(self) -> int:
        return 1 if self.difference or self.message else 0


class _Recording:
    """Stands in for the log writer: it has the replies, and keeps what it is given in memory."""

    def __init__(self, replies: dict[str, Reply]) -> None:
        self._replies = replies
        self.used: set[str] = set()
        self.records: list[Record] = []

    async def append(self, series: str, records: Sequence[Record]) -> list[str]:
        self.records += records
        return []

    async def find_reply(self, series: str, call: str) -> Reply | None:
        self.used.add(call)
        return self._replies.get(call)

    async def look_up(self, series: str, take: str, tool: str, query: str) -> Found:
        raise AssertionError("a gateway without a connection uses no tool")

    async def close(self) -> None:
        pass


def replay(
    file: str | Path,
    *,
    out: str | Path | None = None,
    force: bool = False,
    settings: Settings | None = None,
) -> ReplayReport:
    """Writes the recorded result to `out`, or back to `file`, whether or not the code agrees."""
    store = store_of(settings)
    origin = store.origin_of(Path(file))
    with open_log(origin.folder) as log:
        [(_, _, _, started)] = read_events(log, EpisodeStarted, id=origin.take)
        recorded = read_events(log, Decision, take=origin.take)
        cited = [cause for entry in recorded for cause in entry.event.causes]
        calls = read_events(log, Called, id=cited)

    recording = _Recording({call.id: call.event.reply for call in calls})
    troupe = InProcessTroupe(recording, Gateway(recording, {}, None))
    asyncio.run(translate_episode(Take("", started, troupe, take_id=origin.take)))

    path = Path(out, Path(file).name) if out else Path(file)
    report = ReplayReport(
        str(path), len(recorded), len(calls), started.code_version, code_version()
    )
    unused = {call.id for call in calls} - recording.used
    report.difference = _first_difference(recorded, recording.records, unused)
    result = next((e.event.output for e in recorded if isinstance(e.event, EpisodeFinished)), None)
    if result is None:
        raise SubtroupeError("the log has lost the end of this take; see `subtroupe log verify`")
    if not holds(path, result):
        if force or may_overwrite(path, store):
            write_file(path, result)
            report.written = True
        else:
            report.message = NOT_OURS
    return report


def _first_difference(
    recorded: Sequence[Entry[Decision]], replayed: Sequence[Record], unused_calls: set[str]
) -> str:
    """The log has causes before effects, so the first that differs is not an effect of another."""
    now: dict[tuple[str, str], Decision] = {}
    for record in replayed:
        event = to_event(record.type, record.version, record.body, record.texts)
        if isinstance(event, Decision):
            now[record.type, event.work.name] = event
    for seq, _, _, then in recorded:
        tag = tag_of(type(then))
        where = f"event {seq} ({tag}, {then.work.name})"
        again = now.pop((tag, then.work.name), None)
        if again is None:
            return f"{where} is no longer decided"
        if unused_calls.intersection(then.causes):
            return f"{where} now sends another request than the recorded one"
        if found := _difference(_content(then), _content(again), ""):
            return f"{where} differs at {found}"
    return next((f"{tag} {work} is decided now, but was not recorded" for tag, work in now), "")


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
