"""The words of a text as a dictionary files them, and what grammar may have made them from."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from subtroupe.subtitles.function_words import stand_ins
from subtroupe.subtitles.languages import base_language

# Where a script has no spaces, each character is a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"{_UNSPACED}\p{{M}}*|{_LETTER}+(?:['’ʼ]{_LETTER}+)*", regex.V1)
_IS_UNSPACED = regex.compile(_UNSPACED).match
# Accents, and the vowel points that Hebrew and Arabic dictionaries print and subtitles do not.
_LEFT_OUT = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_APOSTROPHES = str.maketrans("’ʼ", "''")


class Word(NamedTuple):
    key: str
    start: int
    end: int

    @property
    def is_character(self) -> bool:
        return bool(_IS_UNSPACED(self.key))


def words_in(text: str) -> list[Word]:
    return [Word(folded(found[0]), *found.span()) for found in _WORD.finditer(text)]


def keys_in(text: str) -> list[str]:
    """As `words_in`, without the places, and quick enough for every form in a dictionary."""
    return [text.lower()] if text.isascii() and text.isalnum() else _WORD.findall(folded(text))


def key_of(text: str) -> str:
    """One that has no letters, such as an emoji, is its own key."""
    return " ".join(keys_in(text)) or text.strip()


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _LEFT_OUT.sub("", unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold())
    return unicodedata.normalize("NFC", bare)


def stem_key(keys: Sequence[str], language: str) -> str:
    """The same for "pull someone's leg" and "pulling my leg"."""
    fixed = [key for key in keys if key not in stand_ins(language)]
    kept = list(fixed if len(fixed) > 1 else keys)
    return " ".join(stemmer.stemWords(kept) if (stemmer := _stemmer(language)) else kept)


def has_any(text: str, phrases: Iterable[str]) -> bool:
    keys = f" {key_of(text)} "
    return any(f" {key_of(phrase)} " in keys for phrase in phrases)


def has_form_of(text: str, phrase: str, language: str) -> bool:
    return f" {stem_key(keys_in(phrase), language)} " in _stemmed(text, language)


@lru_cache(maxsize=8)
def _stemmed(text: str, language: str) -> str:
    keys = keys_in(text)
    return f" {stem_key(keys, language)} | {' '.join(stem_key([k], language) for k in keys)} "


@cache
def _stemmer(language: str) -> Any:
    from Stemmer import Stemmer

    try:
        return Stemmer(base_language(language), 0)
    except (KeyError, UnicodeError):
        return None
