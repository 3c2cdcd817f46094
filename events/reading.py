"""Typed events out of a log."""

from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar, cast

import msgspec

from subtroupe.errors import SubtroupeError
from subtroupe.events.catalogue import KINDS
from subtroupe.events.log import Log, among
from subtroupe.events.records import TEXT_REFERENCE, to_event
from subtroupe.events.stored import Event, tag_of

E = TypeVar("E", bound=Event, covariant=True)


class Entry(NamedTuple, Generic[E]):
    seq: int
    id: str
    take: str
    event: E


def read_events(
    log: Log,
    *kinds: type[E],
    between: tuple[int, int] | None = None,
    **columns: str | Sequence[str],
) -> list[Entry[E]]:
    """The events of these kinds whose columns have these values, in log order.

    `between` gives the numbers of two events, which are themselves left out.
    """
    columns["type"] = [tag_of(kind) for kind in KINDS if issubclass(kind, kinds)]
    tests = [among(n, [value] if isinstance(value, str) else value) for n, value in columns.items()]
    conditions = [condition for condition, _ in tests]
    conditions += ["seq > {:d} AND seq < {:d}".format(*between)] if between else []
    rows = log.query(
        f"SELECT seq, id, take, type, version, body {_rows('events', conditions)} ORDER BY seq",
        [parameter for _, parameters in tests for parameter in parameters],
    ).rows
    texts = read_texts(log, (body for *_, body in rows))
    entries = []
    for seq, event_id, take, tag, version, body in rows:
        try:
            entries.append(Entry(seq, event_id, take, cast(E, to_event(tag, version, body, texts))))
        except (KeyError, msgspec.DecodeError):
            raise SubtroupeError(f"event {seq} is damaged; see `subtroupe log verify`") from None
    return entries


def read_texts(log: Log, bodies: Iterable[str]) -> dict[str, str]:
    """The long texts that these bodies refer to, by hash."""
    names = sorted({name for body in bodies for name in TEXT_REFERENCE.findall(body)})
    if not names:
        return {}
    condition, parameters = among("hash", names)
    return dict(log.query(f"SELECT hash, text {_rows('texts', [condition])}", parameters).rows)


def _rows(table: str, conditions: Sequence[str]) -> str:
    """Found first and then fetched, or DuckDB would unpack the long columns of many others."""
    return (
        f"FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {' AND '.join(conditions)})"
    )
