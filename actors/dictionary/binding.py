"""Writes a volume from a stream of entries, in bounded memory."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import msgspec

from subtroupe.actors.dictionary.entry import Entry, Register, filed_under
from subtroupe.actors.dictionary.volume import (
    FORMAT,
    LANGUAGE_SHIFT,
    STEM_MARK,
    Colophon,
    Filing,
    Shelving,
)
from subtroupe.subtitles.words import key_of, keys_in, stem_key

_BATCH_ENTRIES = 2000
_MOST_LETTERS = 40
_SAMPLED_HEADWORDS = 5000
_SCHEMA = f"""
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -200000;
CREATE TABLE colophon (body);
CREATE TABLE entries (id INTEGER PRIMARY KEY, register, body);
CREATE TABLE keys (key, entry, filing, register, PRIMARY KEY (key, entry)) WITHOUT ROWID;
CREATE VIRTUAL TABLE meanings USING fts5(
    headword, senses, content = '', tokenize = "porter unicode61 categories 'L* N* M*'");
PRAGMA unsorted.journal_mode = OFF;
CREATE TABLE unsorted.keys (key, entry, filing, register);
CREATE TABLE unsorted.meanings (id INTEGER PRIMARY KEY, headword, senses);
"""
# Both indexes fill many times faster in their own order.
_INDEXING = """
INSERT INTO main.keys SELECT * FROM unsorted.keys ORDER BY key, entry;
INSERT INTO main.meanings (rowid, headword, senses) SELECT * FROM unsorted.meanings ORDER BY id;
INSERT INTO main.meanings (meanings) VALUES ('optimize');
"""


def bind(
    entries: Iterable[Entry], colophon: Colophon, path: Path, on_read: Callable[[], None]
) -> None:
    """`path` is in a scratch folder. The colophon is written last, so its reader may add to it."""
    letters: defaultdict[str, Counter[str]] = defaultdict(Counter)
    stream = iter(entries)
    with closing(sqlite3.connect(path)) as db:
        db.execute("ATTACH ? AS unsorted", [str(path.with_name("unsorted"))])
        db.executescript(_SCHEMA)
        while batch := list(islice(stream, _BATCH_ENTRIES)):
            bodies, keys, meanings = [], [], []
            for entry in batch:
                language = filed_under(entry.language)
                shelving = colophon.languages.setdefault(
                    language, Shelving(len(colophon.languages))
                )
                number = (shelving.number << LANGUAGE_SHIFT) + shelving.entries
                register = int(Register.USERS if colophon.is_users else entry.register)
                shelving.entries += 1
                if shelving.entries < _SAMPLED_HEADWORDS or not shelving.entries % 100:
                    letters[language].update(key_of(entry.word))
                body = msgspec.json.encode(msgspec.structs.replace(entry, forms=()))
                bodies.append((number, register, body))
                keys += [(key, number, how, register) for key, how in _keys(entry).items()]
                if register != Register.FORM:
                    meanings.append((number, key_of(entry.word), " ".join(_meaning(entry))))
            db.executemany("INSERT INTO entries VALUES (?, ?, ?)", bodies)
            db.executemany("INSERT INTO unsorted.keys VALUES (?, ?, ?, ?)", keys)
            db.executemany("INSERT INTO unsorted.meanings VALUES (?, ?, ?)", meanings)
        on_read()
        for language, shelving in colophon.languages.items():
            shelving.letters = "".join(a for a, _ in letters[language].most_common(_MOST_LETTERS))
        db.execute("INSERT INTO colophon VALUES (?)", [msgspec.json.encode(colophon)])
        db.executescript(_INDEXING)


def _keys(entry: Entry) -> dict[str, int]:
    words = keys_in(entry.word)
    keys = dict.fromkeys(map(key_of, entry.forms), int(Filing.FORM))
    if words:
        # A list that names no language is stemmed as English, and so are the queries to it.
        keys[STEM_MARK + stem_key(words, entry.language or "en")] = int(Filing.STEM)
    if len(words) > 1 and entry.word.isascii():
        keys["".join(words)] = int(Filing.FORM)
    return keys | {key_of(entry.word): int(Filing.HEADWORD)}


def _meaning(entry: Entry) -> Iterator[str]:
    for sense in entry.senses:
        yield sense.gloss if sense.gloss.isascii() else key_of(sense.gloss)
    if not entry.senses[0].gloss:  # A user's list may have nothing but renderings.
        yield from (key_of(word) for words in entry.translations.values() for word in words)
