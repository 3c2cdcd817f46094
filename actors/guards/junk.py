"""The faults that one line shows when it is held against its source."""

import re
import unicodedata
from functools import lru_cache

import regex

from subtroupe.actors.guards.losses import find_loss
from subtroupe.subtitles.function_words import everyday_words, function_words
from subtroupe.subtitles.inline_tags import TAG, untagged
from subtroupe.subtitles.languages import base_language, language_name
from subtroupe.subtitles.writing_systems import own_share

ECHO = "it is the source, untranslated"
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")

_SYNTAX = re.compile(
    r"</?[A-Za-z][^<>]*>|\{\\|-->|\\u[0-9a-fA-F]{4}|\\[nN]|```|\ufffd|&(?:[a-z]{2,5}|#\d+);|\*\*"
    r'|"(?:id|text|lines)"\s*:'
)
_OPENING_CHATTER = re.compile(
    r"\W*(?:(?:sure|certainly|of course|okay)\W+here|here(?:'s| is| are| you go)\b.{0,40}:"
    r"|as an ai\b|i(?:'m sorry, but i)? (?:cannot|can't) (?:translate|help with|assist))",
    re.IGNORECASE,
)
_OF_TRANSLATING = (
    r"translat|übersetz|tradu[ciçzt]|vertal|översätt|tłumacz|перев[оеё]|çevir|翻[译譯訳]|번역"
)
_TALK_OF_TRANSLATING = re.compile(
    rf"(?:{_OF_TRANSLATING})[^:：]{{0,30}}[:：]|\((?:note|lit\.|literally|[^()]*(?:{_OF_TRANSLATING}))",
    re.IGNORECASE,
)
_WORD_WITH_MARKS = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_DRAWN_OUT = re.compile(r"(.)\1\1", re.IGNORECASE)
_ECHO_WORDS = 3  # Fewer ordinary words than this may well be the same in both languages.
_ECHO_UNCASED_LETTERS = 12


def tidy(text: str) -> str:
    """One line with no control characters. Breaks and speakers' dashes are added later, in code."""
    return re.sub(r"^[-–—] |^-(?=[^\W\d])", "", visible(text))


def visible(text: str) -> str:
    text = re.sub(r"[^\S\u00a0\u202f\u3000]+", " ", text)
    text = re.sub("[\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]", "", text)
    return "".join(char for char in text if unicodedata.category(char) not in ("Cc", "Cs")).strip()


def find_fault(source: str, text: str, source_language: str, language: str) -> str | None:
    plain_source, plain = untagged(source), untagged(text)
    if not any(char.isalnum() for char in plain):
        return "it is blank"
    if len(plain.encode()) > 4 * len(plain_source.encode()) + 60:
        return "it is far longer than its source"
    if set(_SYNTAX.findall(plain)) - set(_SYNTAX.findall(plain_source)):
        return "it has markup or escapes of its own"
    if set(TAG.findall(text)) - set(TAG.findall(source)):
        return "it has tags that its source lacks"
    if _loops(plain) and not re.search(r"(\w.{1,40}?)(?:\W*\1){2}", plain_source.casefold()):
        return "it repeats itself"
    if re.search(r"(.)\1{29}", plain) and not re.search(r"(.)\1{14}", plain_source):
        return "it repeats itself"
    if _is_chatter(plain_source, plain, language):
        return "it talks about the task"
    if base_language(source_language) != base_language(language):
        if is_copy(plain_source, plain) and _needs_translating(plain, source_language):
            return ECHO
        if _in_other_letters(plain_source, plain, language):
            return wrong_language(language)
    return find_loss(source, text)


def wrong_language(language: str) -> str:
    return f"it is not in {language_name(language)}"


def is_copy(source: str, text: str) -> bool:
    return _folded_words(source) == _folded_words(text)


@lru_cache(maxsize=512)  # Each line of a reply is held against every source of its passage.
def _folded_words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(text.casefold()))


def plain_words(source: str, text: str) -> list[str]:
    """In lower case, less cries such as "Nooo" and the names that it shares with its source."""
    names = {word for word in WORD.findall(source) if word.istitle() or not source.isupper()}
    return [
        word.lower()
        for word in _WORD_WITH_MARKS.findall(text.replace("’", "'"))
        if (word.islower() or word not in names) and not _DRAWN_OUT.search(word)
    ]


def _loops(text: str) -> bool:
    """A word five times in a row, or a phrase three times."""
    loops = re.finditer(r"(.{2,11}?)(?:\W*\1){4,}|(.{12,60}?)(?:\W*\2){2,}", text.casefold())
    # A short run inside one word is a sound.
    return any(
        sum(char.isalpha() for char in set(loop[0])) > 1
        and not (loop[0].isalpha() and len(loop[0].encode()) < 20)
        for loop in loops
    )


def _is_chatter(source: str, text: str, language: str) -> bool:
    if _TALK_OF_TRANSLATING.search(text) and not re.search(r"[:：(（]", source):
        return not re.search(_OF_TRANSLATING, source, re.IGNORECASE)
    opening = _OPENING_CHATTER.match(text)
    if not opening or _OPENING_CHATTER.match(source):
        return False
    # In English it may be what a character says, unless it brings a colon of its own.
    return base_language(language) != "en" or (":" in text and not re.search("[:：]", source))


def _needs_translating(text: str, language: str) -> bool:
    """Capitalised words may be names, and a script without capitals is measured by its letters."""
    words = WORD.findall(text.replace("’", "'"))
    ordinary = {word.lower() for word in [*words[:1], *(w for w in words if not w.istitle())]}
    ordinary = {word for word in ordinary if not _DRAWN_OUT.search(word)}
    # A title keeps its small words: Lord of the Rings.
    telling = {word for word in ordinary if not function_words(language).includes(word)}
    uncased = sum(char.lower() == char.upper() for word in words for char in word)
    return (
        (len(ordinary) >= _ECHO_WORDS and len(telling) > 1)
        or not ordinary.isdisjoint(everyday_words(language))
        or uncased >= _ECHO_UNCASED_LETTERS
    )


def _in_other_letters(source: str, text: str, language: str) -> bool:
    """Any language takes a name or a word from the source in Latin letters."""
    borrowed = set(re.findall(r"[a-zà-ÿ]+", source.lower()))
    rest = re.sub(r"[a-zà-ÿ]+", lambda word: word[0] * (word[0] not in borrowed), text.lower())
    return own_share(rest, language) < 0.25 and sum(map(str.isalpha, rest)) > 1 + 2 * rest.isascii()
