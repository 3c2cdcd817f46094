"""A log as JSON Lines: a header, then each event with the long texts that it first uses."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.chain import Page, pages
from subtroupe.events.log import Head, Log
from subtroupe.events.records import LOG_FORMAT, TEXT_REFERENCE, Row

_PAGE_LINES = 2000


class Header(msgspec.Struct):
    subtroupe: Literal["log"]
    format: int
    series: str
    head: Head


class _Line(msgspec.Struct, omit_defaults=True):
    seq: int
    id: str
    type: str
    version: int
    episode: str
    language: str
    take: str
    recorded_at: str
    body: msgspec.Raw  # Byte for byte, since the hash covers it.
    hash: str
    texts: dict[str, str] = {}


def export_lines(log: Log, series: str, head: Head) -> Iterator[bytes]:
    yield msgspec.json.encode(Header("log", LOG_FORMAT, series, head)) + b"\n"
    written: set[str] = set()
    for rows, texts in pages(log):
        for row in rows:
            names = [name for name in TEXT_REFERENCE.findall(row.body) if name not in written]
            written.update(names)
            first_used = {name: texts[name] for name in names if name in texts}
            line = _Line(*row[:8], msgspec.Raw(row.body), row.hash, first_used)
            yield msgspec.json.encode(line) + b"\n"


def read_archive(lines: Iterable[bytes]) -> tuple[Header, Iterator[Page]]:
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    try:
        first = next(numbered, (1, b""))[1].removeprefix(b"\xef\xbb\xbf")
        header = msgspec.json.decode(first, type=Header)
    except ValueError:
        raise BadInput("this is not a file from `subtroupe log export`") from None
    if header.format > LOG_FORMAT:
        raise BadInput(f"this log has format {header.format}; upgrade subtroupe")

    def read_pages() -> Iterator[Page]:
        while page := [_decode(*item) for item in islice(numbered, _PAGE_LINES)]:
            texts = {name: text for line in page for name, text in line.texts.items()}
            yield [_row(line) for line in page], texts

    return header, read_pages()


def _decode(number: int, line: bytes) -> _Line:
    try:
        line.decode()
        return msgspec.json.decode(line, type=_Line)
    except ValueError as error:
        raise BadInput(f"line {number} is not an event: {error}") from None


def _row(line: _Line) -> Row:
    row = Row(*msgspec.structs.astuple(line)[:-1])
    return row._replace(body=bytes(line.body).decode())
