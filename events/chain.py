"""Walks a log's hash chain and says what was done to it."""

from collections.abc import Iterable, Iterator, Mapping

from subtroupe.events.digest import digest_text
from subtroupe.events.log import Head, Log
from subtroupe.events.reading import read_texts
from subtroupe.events.records import COLUMNS, TEXT_REFERENCE, Row

_PAGE_ROWS = 2000

Page = tuple[list[Row], Mapping[str, str]]


def pages(log: Log) -> Iterator[Page]:
    """Every row in order with its long texts, a bounded number at a time."""
    numbers = [seq for (seq,) in log.query("SELECT DISTINCT seq FROM events ORDER BY seq").rows]
    for start in range(0, len(numbers), _PAGE_ROWS):
        page = numbers[start : start + _PAGE_ROWS]
        sql = f"SELECT {COLUMNS} FROM events WHERE seq BETWEEN ? AND ? ORDER BY seq, hash"
        rows = [Row(*row) for row in log.query(sql, [page[0], page[-1]]).rows]
        yield rows, read_texts(log, (row.body for row in rows))


def find_faults(chain: Iterable[Page], head: Head | None) -> list[str]:
    """One sentence per fault, in log order. `head` must have been read before the pages."""
    faults: list[tuple[int, str]] = []
    hashes: dict[int, str] = {0: ""}
    broken: list[Row] = []
    last = 0
    for rows, texts in chain:
        intact = {name for name, text in texts.items() if digest_text(text) == name}
        for row in rows:
            if row.seq == last:
                faults.append((last, f"event {last} is there twice"))
            elif row.seq > last + 1:
                faults.append((last + 1, f"{_events(last + 1, row.seq - 1)} removed"))
            elif row.hash_after(hashes[last]) != row.hash:
                broken.append(row)
            if not intact.issuperset(TEXT_REFERENCE.findall(row.body)):
                faults.append((row.seq, f"{_name(row)} has a text that was edited or removed"))
            hashes[row.seq], last = row.hash, row.seq
    faults += _diagnose(broken, hashes)
    if head is None:
        faults += [(last, "the chain's head is missing, so a lost tail would not show")] * bool(
            last
        )
    elif head.seq > last:
        faults.append((last + 1, f"the tail is lost: {_events(last + 1, head.seq)} removed"))
    elif hashes.get(head.seq, head.hash) != head.hash and not faults:
        faults.append((head.seq, f"the chain up to event {head.seq} was rewritten"))
    return [message for _, message in sorted(faults)]


def _diagnose(broken: list[Row], hashes: Mapping[int, str]) -> Iterator[tuple[int, str]]:
    """Tells rows that changed places from rows whose content changed."""
    suspects = broken[:50]  # Each is tried in the place of each other.
    places = {seq for row in suspects for seq in (row.seq - 1, row.seq, row.seq + 1)}
    previous = {hashes[seq] for place in places for seq in (place - 1, place) if seq in hashes}
    for row in broken:
        homes = [
            place
            for place in sorted(places if row in suspects else ())
            if any(row._replace(seq=place).hash_after(earlier) == row.hash for earlier in previous)
        ]
        if not homes:
            yield row.seq, f"{_name(row)} was edited"
        elif homes[0] != row.seq:
            yield row.seq, f"{_name(row)} was reordered: it was recorded as event {homes[0]}"
        elif len(broken) == 1:
            yield row.seq, f"the event before {_name(row)} was replaced"


def _name(row: Row) -> str:
    return f"event {row.seq} ({row.type})"


def _events(first: int, last: int) -> str:
    return f"event {first} was" if first == last else f"events {first} to {last} were"
