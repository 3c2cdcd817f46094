"""Where a text may be cut, between two cues or two lines, and how much each cut would jar."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from subtroupe.subtitles.function_words import FunctionWords, function_words
from subtroupe.subtitles.languages import base_language
from subtroupe.subtitles.norms import Norms

AFTER_SENTENCE = 0
AFTER_CLAUSE = 1
BEFORE_CONJUNCTION = 2
BEFORE_PREPOSITION = 3
BETWEEN_WORDS = 5
INSIDE_PHRASE = 10
INSIDE_NAME = 16

_CLOSERS = "\"'”’“»«)]」』）"
_SENTENCE_ENDS = tuple(".!?…。！？؟।")
_CLAUSE_ENDS = tuple(",;:–—，、；：،")
_TITLE = re.compile(r"(?:Mr|Mrs|Ms|Dr|Prof|St|Sr|Sra|Hr|Fr|Nr|Mme|\w|\d{1,2}|(?:\w\.)+\w)\.")
_LONE_PUNCTUATION = re.compile(r"[?!:;»–—…%♪]+[.,]?")


class Break(NamedTuple):
    end: int  # Where the text before the break ends.
    start: int  # Where the text after it starts.
    jar: int


def find_breaks(text: str, norms: Norms, names: Iterable[str] = ()) -> list[Break]:
    words = function_words(norms.language)
    spans = list(_word_spans(text, norms))
    inside_names = {
        position
        for name in names
        for found in re.finditer(re.escape(name), text)
        for position in range(found.start() + 1, found.end())
    }
    breaks = []
    for (before_start, end), (start, after_end) in pairwise(spans):
        before, after = text[before_start:end], text[start:after_end]
        jar = INSIDE_NAME if end in inside_names else _jar(before, after, words)
        breaks.append(Break(end, start, jar))
    return breaks


def ends_sentence(word: str) -> bool:
    return word.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS) and not _is_title(word)


def ends_clause(word: str) -> bool:
    return word.rstrip(_CLOSERS).endswith(_CLAUSE_ENDS)


def _is_title(word: str) -> bool:
    return bool(_TITLE.fullmatch(word)) and word[0].isascii()


def _jar(before: str, after: str, words: FunctionWords) -> int:
    if _LONE_PUNCTUATION.fullmatch(after) or before in ("«", "♪") or _is_title(before):
        return INSIDE_NAME
    if ends_sentence(before):
        return AFTER_SENTENCE
    if ends_clause(before):
        return AFTER_CLAUSE
    if after[0] in '"“„«»([「' and not words.includes(before):
        return BEFORE_CONJUNCTION
    if words.includes(before) or before.isdigit():
        return INSIDE_PHRASE
    if after.lower() in words.conjunctions:
        return BEFORE_CONJUNCTION
    if after.lower() in words.prepositions:
        return BEFORE_PREPOSITION
    if before[0].isupper() and after[0].isupper():
        return INSIDE_PHRASE
    return BETWEEN_WORDS


def _word_spans(text: str, norms: Norms) -> Iterator[tuple[int, int]]:
    for chunk in re.finditer(r"[^ ]+", text):
        phrases = [chunk[0]] if norms.spaced else _phrase_parser(norms.language)(chunk[0])
        edges = list(accumulate(map(len, phrases), initial=chunk.start()))
        yield from pairwise(edges)


@cache
def _phrase_parser(language: str) -> Callable[[str], list[str]]:
    import budoux

    if base_language(language) == "ja":
        return budoux.load_default_japanese_parser().parse
    if base_language(language) == "th":
        return budoux.load_default_thai_parser().parse
    if re.search("-(Hant|TW|HK)", language):
        return budoux.load_default_traditional_chinese_parser().parse
    return budoux.load_default_simplified_chinese_parser().parse
