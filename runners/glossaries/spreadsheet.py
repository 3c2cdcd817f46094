"""A glossary as CSV."""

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
from subtroupe.runners.tables import as_csv, find_header, records_in, require_width
from subtroupe.subtitles.languages import find_language, language_name

_COLUMNS = {
    **{name: name for name in ("source", "target", "kind", "note", "gender", "aliases", "seal")},
    **dict.fromkeys(("term", "source term", "original"), "source"),
    **dict.fromkeys(("translation", "target term"), "target"),
    **dict.fromkeys(("notes", "comment", "comments", "description"), "note"),
    "type": "kind",
    "from": "since",
}


class Spreadsheet:
    def __init__(self, text: str) -> None:
        text = re.sub(r"\r+\n", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
        lines = io.StringIO(text, newline=None).readlines()
        if not (header := find_header(lines, _is_header)):
            raise BadInput("no header found: name the columns, as in source,de or source,target")
        line = header.line
        self._records = list(islice(records_in(lines[line:], header), MOST_ROWS + 1))
        if len(self._records) > MOST_ROWS:
            raise BadInput(f"it has over {MOST_ROWS:,} rows")
        self._named: dict[str, int] = {}
        self._languages: dict[str, int] = {}
        for place, name in enumerate(header.names):
            # "id" and "no" are languages too, but not above a column of numbers.
            is_counter = all(
                "".join(cells[place : place + 1]).isdigit() for _, cells in self._records
            )
            if name in _COLUMNS:
                _claim(self._named, _COLUMNS[name], place, line)
            elif not (is_counter and self._records) and (language := find_language(name)):
                _claim(self._languages, language, place, line)
        for number, cells in self._records:
            require_width(number, cells, header)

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


def rows_as_csv(rows: Iterable[Row], language: str, scope: str) -> str:
    header = f"source {language} kind note gender aliases from origin uses seal".split()
    cells = attrgetter(
        "source", "target", "kind", "note", "gender", "aliases", "since", "origin", "uses"
    )
    return as_csv(header, ((*cells(row), row.seal_for(scope)) for row in rows))


def _is_header(names: list[str]) -> bool:
    known = {_COLUMNS[name] for name in names if name in _COLUMNS}
    languages = sum(name not in _COLUMNS and bool(find_language(name)) for name in names)
    return languages > 1 or ("source" in known and len(known) + languages > 1)


def _claim(columns: dict[str, int], name: str, place: int, line: int) -> None:
    if columns.setdefault(name, place) != place and name != "note":
        raise BadInput(f"line {line}: there are two columns for {name}")
