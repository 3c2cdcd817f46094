"""A glossary as CSV: read as spreadsheets save it, and written so that one can safely open it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import attrgetter

from subtroupe.errors import BadInput
from subtroupe.projections.users_word import INSTRUCTIONS
from subtroupe.runners.glossaries.glossary import MOST_ROWS, nearest_language
from subtroupe.runners.glossaries.rows import (
    CHARACTER,
    FACT,
    FORBIDDEN,
    KEEP,
    Row,
    kind_named,
)
from subtroupe.subtitles.languages import find_language, language_name

_DELIMITERS = ",;\t"
_HEADER_WITHIN = 20  # Lines, since a sheet may have a title.
_COLUMNS = {
    **{name: name for name in ("source", "target", "kind", "note", "gender", "aliases", "seal")},
    **dict.fromkeys(("term", "source term", "original"), "source"),
    **dict.fromkeys(("translation", "target term"), "target"),
    **dict.fromkeys(("notes", "comment", "comments", "description"), "note"),
    "type": "kind",
    "from": "since",
}
# A cell that starts so would be run as a formula. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


class Spreadsheet:
    def __init__(self, text: str) -> None:
        text = text.lstrip("\ufeff").rstrip("\x1a")
        starts = ((d, *found) for d in _DELIMITERS if (found := _find_header(text, d)))
        start = max(starts, key=lambda start: len(start[2]), default=None)
        if start is None:
            raise BadInput("no header found: name the columns, as in source,de or source,target")
        delimiter, line, header = start
        self._records = [record for record in _records(text, delimiter) if record[0] > line]
        self._named: dict[str, int] = {}
        self._languages: dict[str, int] = {}
        for place, name in enumerate(header):
            # "id" and "no" are languages too, but not above a column of numbers.
            is_counter = all(
                "".join(cells[place : place + 1]).isdigit() for _, cells in self._records
            )
            if name in _COLUMNS:
                _claim(self._named, _COLUMNS[name], place, line)
            elif not (is_counter and self._records) and (language := find_language(name)):
                _claim(self._languages, language, place, line)
        for number, cells in self._records:
            if any(cells[len(header) :]):
                raise BadInput(
                    f"line {number} has too many cells; is a {delimiter!r} not in quotes?"
                )

    def rows(
        self, language: str, source_language: Callable[[], str], *, is_only: bool
    ) -> Iterator[tuple[int, Row]]:
        columns = dict(self._named)
        if "source" not in columns:
            columns["source"] = self._column_for(source_language())
        if "target" in columns and not nearest_language(language, self._languages):
            if not is_only:
                raise BadInput("with several languages, name each one's column in place of target")
        elif self._languages:
            columns["target"] = self._column_for(language)
        renderings = {*self._languages.values(), columns.get("target")} - {columns["source"]}
        for number, cells in self._records:
            fields = {name: "".join(cells[n : n + 1]) for name, n in columns.items()}
            try:
                kind = kind_named(fields.pop("kind", ""))
            except BadInput as error:
                raise BadInput(f"line {number}: {error}") from None
            is_for_others = any(cell for n, cell in enumerate(cells) if n in renderings)
            needs_none = kind in (KEEP, CHARACTER, FACT, INSTRUCTIONS)
            if fields.get("target") or needs_none or (kind == FORBIDDEN and not is_for_others):
                yield number, Row(kind, **fields, uses=0)

    def _column_for(self, language: str) -> int:
        if not (found := nearest_language(language, self._languages)):
            has = ", ".join(self._languages) or "none"
            raise BadInput(f"it has no column for {language_name(language)} (it has: {has})")
        return self._languages[found]


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    """With a byte order mark, without which Excel does not take a file for UTF-8."""
    stream = io.StringIO()
    # Quoted throughout, so that a sheet which splits at semicolons finds no formula in a cell.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    for row in (header, *rows):
        writer.writerow(f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row)
    return "\ufeff" + stream.getvalue()


def rows_as_csv(rows: Iterable[Row], language: str, scope: str) -> str:
    header = f"source {language} kind note gender aliases from origin uses seal".split()
    cells = attrgetter(
        "source", "target", "kind", "note", "gender", "aliases", "since", "origin", "uses"
    )
    return as_csv(header, ((*cells(row), row.seal_for(scope)) for row in rows))


def _find_header(text: str, delimiter: str) -> tuple[int, list[str]] | None:
    for number, line in enumerate(islice(io.StringIO(text, newline=None), _HEADER_WITHIN), 1):
        cells = next(csv.reader([line[:5000]], delimiter=delimiter, skipinitialspace=True), [])
        names = [" ".join(cell.replace("_", " ").split()).casefold() for cell in cells]
        known = [_COLUMNS.get(name) for name in names]
        languages = [name for name in names if name not in _COLUMNS and find_language(name)]
        if ("source" in known and len(set(known) - {None}) + len(languages) > 1) or len(
            languages
        ) > 1:
            return number, names
    return None


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Those that are not blank, each with the line that it starts on."""
    lines = io.StringIO(re.sub(r"\r+\n", "\n", text), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for count, cells in enumerate(reader):
            if count > MOST_ROWS:
                raise BadInput(f"it has over {MOST_ROWS:,} rows")
            if any(cells := [_unguarded(cell.strip()) for cell in cells]):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(f"line {number}: a quotation mark is out of place ({error})") from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _claim(columns: dict[str, int], name: str, place: int, line: int) -> None:
    if columns.setdefault(name, place) != place and name != "note":
        raise BadInput(f"line {line}: there are two columns for {name}")
