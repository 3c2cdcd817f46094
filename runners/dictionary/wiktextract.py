"""Wiktionary, as wiktextract writes it: a JSON object a line. Editions differ in their fields."""

from collections.abc import Iterable, Iterator

import msgspec

from subtroupe.actors.dictionary.entry import (
    IDIOMATIC,
    NEOLOGISM,
    Entry,
    Sense,
    Usage,
    filed_under,
)
from subtroupe.actors.dictionary.volume import Colophon
from subtroupe.errors import BadInput

SOURCE, LICENCE = "Wiktionary", "CC BY-SA 4.0"
_MOST_EXAMPLES, _MOST_EXAMPLE_CHARS, _MOST_RENDERINGS = 2, 300, 4
# What a table of forms holds besides forms of its word.
_NO_FORM = frozenset({"auxiliary", "class", "classifier", "inflection-template", "table-tags"})
_SET_PHRASES = {"phrase": IDIOMATIC, "proverb": "proverb"}

Offsets = list[tuple[int, int]]


class _Record(msgspec.Struct, gc=False):
    pass


class _Example(_Record):
    text: str = ""
    translation: str = ""
    english: str = ""  # The older name of `translation`.
    bold_text_offsets: Offsets = []
    bold_translation_offsets: Offsets = []


class _Word(_Record):
    word: str = ""
    lang_code: str | None = None
    code: str | None = None  # The older name of `lang_code`.


class _Sense(_Record):
    glosses: list[str] = []
    tags: list[str] = []
    raw_tags: list[str] = []
    topics: list[str] = []
    examples: list[_Example] = []
    form_of: list[_Word] = []
    alt_of: list[_Word] = []


class _Form(_Record):
    form: str = ""
    tags: list[str] = []


class _Entry(_Record):
    word: str = ""
    lang_code: str = ""
    pos: str = ""
    senses: list[_Sense] = []
    forms: list[_Form] = []
    translations: list[_Word] = []
    etymology_text: str = ""
    etymology_texts: list[str] = []


_DECODER = msgspec.json.Decoder(_Entry)


def read_wiktextract(lines: Iterable[str], colophon: Colophon, language: str) -> Iterator[Entry]:
    """`language` is for records that name none."""
    colophon.source, colophon.licence = SOURCE, LICENCE
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            record = _DECODER.decode(line)
        except msgspec.DecodeError as error:
            raise BadInput(f"line {number} is not a wiktextract record: {error}") from None
        senses = tuple(_sense(sense, record.pos) for sense in record.senses if sense.glosses)
        if not (record.word.strip() and senses):  # A redirect, or a stub.
            colophon.skipped += 1
            continue
        yield Entry(
            word=record.word,
            language=record.lang_code.strip().lower() or language,
            senses=senses,
            pos=record.pos,
            etymology=record.etymology_text or " ".join(record.etymology_texts),
            forms=_forms(record),
            translations=_translations(record),
        )


def _sense(sense: _Sense, pos: str) -> Sense:
    tags = [tag.lower() for tag in (*sense.tags, *sense.raw_tags, *sense.topics)]
    tags += [_SET_PHRASES[pos]] if pos in _SET_PHRASES else []
    # A data set is made of the new words' examples, so those are all kept.
    usages = [_usage(e) for e in sense.examples if 0 < len(e.text) <= _MOST_EXAMPLE_CHARS]
    usages.sort(key=lambda usage: not usage.translation)
    lemmas = sense.form_of or sense.alt_of
    return Sense(
        gloss=" ".join(sense.glosses),  # A subsense comes after those that it is part of.
        tags=tuple(dict.fromkeys(tags)),
        examples=tuple(usages if NEOLOGISM in tags else usages[:_MOST_EXAMPLES]),
        lemma=lemmas[0].word if lemmas else "",
    )


def _usage(example: _Example) -> Usage:
    translation = example.translation or example.english
    spelled = "".join(example.text[start:end] for start, end in example.bold_text_offsets[:1])
    spans = (translation[start:end] for start, end in example.bold_translation_offsets)
    return Usage(example.text, translation, spelled, tuple(filter(None, spans)))


def _forms(record: _Entry) -> tuple[str, ...]:
    """Not those made with an auxiliary, which are most of a verb's table."""
    spaces = record.word.count(" ")
    forms = (f.form for f in record.forms if _NO_FORM.isdisjoint(f.tags) and len(f.form) > 1)
    return tuple({form: None for form in forms if form.count(" ") <= spaces})


def _translations(record: _Entry) -> dict[str, tuple[str, ...]]:
    found: dict[str, dict[str, None]] = {}
    for each in record.translations:
        if each.word and (code := each.lang_code or each.code):
            found.setdefault(filed_under(code), {})[each.word] = None
    return {language: tuple(words)[:_MOST_RENDERINGS] for language, words in found.items()}
