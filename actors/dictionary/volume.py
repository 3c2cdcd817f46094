"""A volume: the entries of one file, in a SQLite file of their own that never changes.

An entry's number holds its language's, so that a language is a range in every index.
"""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import msgspec

from subtroupe.actors.dictionary.entry import Entry, Register, filed_under
from subtroupe.errors import BadInput
from subtroupe.subtitles.function_words import is_small_word

FORMAT = 1
SUFFIX = ".sqlite"
LANGUAGE_SHIFT = 32
STEM_MARK = "~"  # Keeps stems apart from words.
_COUNTED_UP_TO = 2500

_MATCHING = "FROM meanings WHERE meanings MATCH ? AND rowid >= ? AND rowid < ?"
_BY_BM25 = f"SELECT -bm25(meanings, 3, 1) AS score, rowid {_MATCHING} ORDER BY 1 DESC, 2 LIMIT ?"
# For entries with every word, which go first. BM25 would count each common word's entries anew.
_BY_SHORTNESS = f"""SELECT 1e6 - length(body), id FROM entries
    WHERE id IN (SELECT rowid {_MATCHING} LIMIT 50) ORDER BY 1 DESC, 2 LIMIT ?"""

_ENTRY = msgspec.json.Decoder(Entry)


class Filing(IntEnum):
    HEADWORD = 0
    FORM = 1
    STEM = 2


class Shelving(msgspec.Struct):
    """One language of a volume."""

    number: int
    entries: int = 0
    letters: str = ""  # The commonest in its headwords.


class Colophon(msgspec.Struct):
    kind: str
    source: str
    licence: str
    path: str
    basis: str  # Names the file as it was, and how it was read.
    languages: dict[str, Shelving] = {}
    skipped: int = 0  # Records that define nothing.
    is_users: bool = False

    @property
    def entries(self) -> int:
        return sum(each.entries for each in self.languages.values())


class Filed(NamedTuple):
    key: str
    entry: int
    filing: int
    register: int


Span = tuple[int, int]


def volumes_in(folder: Path) -> list["Volume"]:
    return [Volume(path) for path in sorted(folder.glob(f"*{SUFFIX}"))]


class Volume:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.stem
        try:
            self._db = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False
            )
            if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise BadInput(f"the dictionary {self.name} is from a newer subtroupe")
            [(colophon,)] = self._db.execute("SELECT body FROM colophon")
        except sqlite3.DatabaseError as error:
            raise BadInput(
                f"{path} is damaged ({error}); build it again, or `dictionary remove {self.name}`"
            ) from None
        self.colophon = msgspec.json.decode(colophon, type=Colophon)

    @property
    def vectors(self) -> Path:
        return self.path.with_suffix(".vectors")

    def close(self) -> None:
        self._db.close()

    def shelvings(self, language: str) -> dict[str, Shelving]:
        """With no language, all. The largest first."""
        own = self.colophon.languages
        wanted = own.keys() & {filed_under(language), ""} if language else own
        return {name: own[name] for name in sorted(wanted, key=lambda n: (-own[n].entries, n))}

    def spans(self, language: str) -> list[Span]:
        """Of the entries' numbers, with the end left out."""
        if not language:
            return [(0, len(self.colophon.languages) << LANGUAGE_SHIFT)]
        numbers = (shelving.number for shelving in self.shelvings(language).values())
        return [(n << LANGUAGE_SHIFT, (n + 1) << LANGUAGE_SHIFT) for n in numbers]

    def entry(self, number: int) -> Entry:
        [(body,)] = self._db.execute("SELECT body FROM entries WHERE id = ?", [number])
        return self._credited(body)

    def entries(
        self, span: Span, least: Register, most: int = -1, holding: Collection[str] = ("",)
    ) -> Iterator[tuple[int, Entry]]:
        """`holding` spares decoding those that have none of these words anywhere."""
        sql = """SELECT id, body FROM entries WHERE id >= ? AND id < ? AND register >= ?
            AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(CAST(body AS TEXT), value))
            LIMIT ?"""
        words = msgspec.json.encode(list(holding)).decode()
        for number, body in self._db.execute(sql, [*span, least, words, most]):
            yield number, self._credited(body)

    def count(self, span: Span, least: Register) -> int:
        sql = "SELECT count(*) FROM entries WHERE id >= ? AND id < ? AND register >= ?"
        return int(self._db.execute(sql, [*span, least]).fetchone()[0])

    def filed(self, keys: Collection[str], language: str) -> list[Filed]:
        sql = """SELECT keys.key, entry, filing, register FROM json_each(?) AS wanted
            CROSS JOIN keys ON keys.key = wanted.value AND entry >= ? AND entry < ?"""
        wanted = msgspec.json.encode(list(keys)).decode()
        rows = (row for s in self.spans(language) for row in self._db.execute(sql, [wanted, *s]))
        return list(map(Filed._make, rows))

    def uses(self, key: str) -> int:
        """In how many entries' text it stands, up to a bound."""
        sql = "SELECT count(*) FROM (SELECT 1 FROM meanings WHERE meanings MATCH ? LIMIT ?)"
        return int(self._db.execute(sql, [_quoted(key), _COUNTED_UP_TO]).fetchone()[0])

    def meaning(self, keys: Sequence[str], language: str, most: int) -> list[tuple[float, int]]:
        """By BM25, the higher the better. Only the rarest words count, which bounds the time."""
        uses = sorted((n, key) for key in set(keys) if (n := self.uses(key)))
        rare = [
            k for i, (_, k) in enumerate(uses, 1) if sum(n for n, _ in uses[:i]) < _COUNTED_UP_TO
        ]
        found = self._matching(_BY_BM25, " OR ".join(map(_quoted, rare)), language, most)
        telling = [key for _, key in uses if not is_small_word(key, language or "en")]
        if len(telling) > 1 and not set(telling) <= set(rare):
            every = " AND ".join(map(_quoted, telling))
            found += self._matching(_BY_SHORTNESS, every, language, most)
        return found

    def _matching(self, sql: str, query: str, language: str, most: int) -> list[tuple[float, int]]:
        spans = self.spans(language) if query else ()
        return [row for span in spans for row in self._db.execute(sql, [query, *span, most])]

    def _credited(self, body: bytes) -> Entry:
        entry, colophon = _ENTRY.decode(body), self.colophon
        return msgspec.structs.replace(
            entry, source=entry.source or colophon.source, licence=entry.licence or colophon.licence
        )


def _quoted(key: str) -> str:
    return '"' + key.replace('"', '""') + '"'
