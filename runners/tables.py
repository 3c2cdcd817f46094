"""CSV: read as spreadsheets save it, and written so that one can safely open it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from subtroupe.errors import BadInput

HEADER_WITHIN = 20  # Lines, since a sheet may have a title.
_DELIMITERS = ",;\t"
# A cell that starts so would be run as a formula. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def find_header(lines: Sequence[str], is_header: Callable[[list[str]], bool]) -> Header | None:
    """By the delimiter that gives it the most columns."""
    found: dict[str, Header] = {}
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[:5000]], delimiter=delimiter, skipinitialspace=True), [])
            names = [" ".join(cell.replace("_", " ").split()).casefold() for cell in cells]
            if len(names) > 1 and is_header(names):
                found.setdefault(delimiter, Header(number, delimiter, names))
    return max(found.values(), key=lambda header: len(header.names), default=None)


def records_in(lines: Iterable[str], header: Header) -> Iterator[tuple[int, list[str]]]:
    """Of the lines below it: those that are not blank, each with the line that it starts on."""
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for cells in reader:
            if any(cells := [_unguarded(cell.strip()) for cell in cells]):
                yield number, cells
            number = header.line + reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"line {number}: a quotation mark is out of place ({error})") from None


def require_width(number: int, cells: Sequence[str], header: Header) -> None:
    if any(cells[len(header.names) :]):
        raise BadInput(
            f"line {number} has too many cells; is a {header.delimiter!r} not in quotes?"
        )


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """With a byte order mark, without which Excel does not take a file for UTF-8."""
    stream = io.StringIO()
    # Quoted throughout, so that a sheet which splits at semicolons finds no formula in a cell.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    for row in (header, *rows):
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)
    return "\ufeff" + stream.getvalue()


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
