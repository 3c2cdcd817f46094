"""The files of a data set: an item a line, as JSON."""

import io
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import msgspec

from subtroupe.actors.dictionary.volume import Colophon
from subtroupe.errors import BadInput
from subtroupe.runners.dictionary.files import entries_in
from subtroupe.subtitles.languages import language_name, language_tag, serves
from subtroupe.subtitles.reading import read_plain
from subtroupe.subtitles.scoring.new_words import NewWord

MOST_ITEMS = 100_000


def as_lines(items: Iterable[NewWord]) -> bytes:
    return b"".join(msgspec.json.encode(item) + b"\n" for item in items)


def read_items(path: Path, *needed: str) -> list[NewWord]:
    """`needed` are the fields that each must have, besides a word and its definition."""
    items = []
    for number, line in enumerate(io.StringIO(read_plain(path), newline=None), 1):
        try:
            items += [_checked(line, needed)] if line.strip() else []
        except (msgspec.DecodeError, BadInput) as error:
            raise BadInput(f"{path}: line {number}: {error}") from None
    return _bounded(items, path)


def read_words(path: Path, language: str) -> list[NewWord]:
    """From a data set, or from a word list as `dictionary build` takes it."""
    if read_plain(path).lstrip().startswith("{"):
        items = [i for i in read_items(path) if not i.language or serves(i.language, language)]
        if not items:
            raise BadInput(f"{path} has nothing for {language_name(language)}")
        return items
    entries = entries_in(path, Colophon("", "", "", "", ""), "", lambda share: None)
    try:
        words = [
            NewWord(e.word, e.senses[0].gloss, ("|".join(own),) if own else ())
            for e in islice(entries, MOST_ITEMS + 1)
            for own in [e.renderings_in(language)]
        ]
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return _bounded(words, path)


def _checked(line: str, needed: Iterable[str]) -> NewWord:
    item = msgspec.json.decode(line, type=NewWord)
    if lacking := [name for name in ("word", *needed) if not getattr(item, name).strip()]:
        raise BadInput(f"it has no {lacking[0]}")
    tags = {
        n: language_tag(tag) for n in ("source_language", "language") if (tag := getattr(item, n))
    }
    return msgspec.structs.replace(item, **tags)


def _bounded(items: list[NewWord], path: Path) -> list[NewWord]:
    if not 0 < len(items) <= MOST_ITEMS:
        raise BadInput(f"{path}: it must have from 1 to {MOST_ITEMS:,} items")
    return items
