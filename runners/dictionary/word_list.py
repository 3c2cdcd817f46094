"""The user's own words, as CSV."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from subtroupe.actors.dictionary.entry import IDIOMATIC, Entry, Sense, Usage, filed_under
from subtroupe.actors.dictionary.volume import Colophon
from subtroupe.errors import BadInput
from subtroupe.runners.tables import HEADER_WITHIN, find_header, records_in, require_width
from subtroupe.subtitles.languages import find_language, language_tag

_IDIOM_COLUMNS = ("idiom", "proverb")
_ANY_TARGET = ("translation", "target", "rendering")
_COLUMNS = {
    **dict.fromkeys(("word", "headword", "term", "phrase", "expression", "slang"), "word"),
    **dict.fromkeys(_IDIOM_COLUMNS, "word"),
    **dict.fromkeys(("definition", "meaning", "gloss", "sense", "explanation"), "definition"),
    **dict.fromkeys(("language", "lang"), "language"),
    **dict.fromkeys(("pos", "part of speech"), "pos"),
    **dict.fromkeys(("tags", "tag", "labels", "label"), "tags"),
    **dict.fromkeys(("licence", "license"), "licence"),
    **{name: name for name in ("forms", "example", "source")},
}


def read_word_list(lines: Iterable[str], colophon: Colophon, language: str) -> Iterator[Entry]:
    """`language` is for rows that name none."""
    colophon.is_users, stream = True, iter(lines)
    top = list(islice(stream, HEADER_WITHIN))
    if not (header := find_header(top, lambda names: "word" in _named(names).values())):
        raise BadInput(
            "it is neither wiktextract's JSON Lines, nor CC-CEDICT, nor a table with a header "
            "such as word,definition"
        )
    named = _named(header.names)
    others = ((n, name) for n, name in enumerate(header.names) if n not in named and name != "id")
    languages = {n: filed_under(tag) for n, name in others if (tag := find_language(name))}
    languages |= {n: "" for n, name in enumerate(header.names) if name in _ANY_TARGET}
    if len(set(named.values())) < len(named):
        raise BadInput(f"line {header.line}: two columns mean the same")
    if "definition" not in named.values() and not languages:
        raise BadInput(f"line {header.line}: it has no column for a definition or a language")
    of_all = (IDIOMATIC,) * any(name in header.names for name in _IDIOM_COLUMNS)
    for number, cells in records_in(chain(top[header.line :], stream), header):
        require_width(number, cells, header)
        row = {named[n]: " ".join(cell.split()) for n, cell in enumerate(cells) if n in named}
        renderings = {languages[n]: _listed(c) for n, c in enumerate(cells) if c and n in languages}
        if not (row.get("word") and (row.get("definition") or renderings)):
            colophon.skipped += 1
            continue
        try:
            own = language_tag(row["language"]) if row.get("language") else language
        except BadInput as error:
            raise BadInput(f"line {number}: {error}") from None
        examples = (Usage(row["example"]),) if row.get("example") else ()
        tags = (*_listed(row.get("tags", "").lower().replace(",", ";")), *of_all)
        yield Entry(
            word=row["word"],
            language=own and filed_under(own),
            senses=(Sense(row.get("definition", ""), tags, examples),),
            pos=row.get("pos", ""),
            forms=_listed(row.get("forms", "").replace(",", ";")),
            translations=renderings,
            source=row.get("source", ""),
            licence=row.get("licence", ""),
        )


def _named(names: list[str]) -> dict[int, str]:
    named = {place: _COLUMNS[name] for place, name in enumerate(names) if name in _COLUMNS}
    if "word" in named.values():
        return named
    # As in a glossary, where the source is the word itself.
    return {place: "word" if name == "source" else name for place, name in named.items()}


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(part.split()) for part in re.split("[;|]", cell))))
