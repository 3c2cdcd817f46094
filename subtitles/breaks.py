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
INSIDE_WORD = 25  # After a hyphen, or between two Chinese or Japanese characters.

_CLOSERS = "\"'”’“»«)]」』）"
_SENTENCE_ENDS = tuple(".!?…。！？؟।")
_CLAUSE_ENDS = tuple(",;:–—，、；：،")
_TITLE = re.compile(r"(?:Mr|Mrs|Ms|Dr|Prof|St|Sr|Sra|Hr|Fr|Nr|Mme|\w|\d{1,2}|(?:\w\.)+\w)\.")
_OPENERS = "\"'“„‘«»([「『¿¡"
# No line starts with a small kana, a length mark or punctuation.
_IN_WORD = re.compile(
    r"(?<=[^\W\d_]{2}-)(?=[^\W\d_]{2})"
    r"|(?<=[\u3040-\u9fff、。，！？])(?=[\u3040-\u9fff])(?![ぁぃぅぇぉっゃゅょァィゥェォッャュョー・])"
)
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
    earlier = ""
    for (before_start, end), (start, after_end) in pairwise(spans):
        before, after = text[before_start:end], text[start:after_end]
        jar = _jar(earlier, before, after, words)
        # Where words have no spaces between them, a space is a pause.
        if not norms.spaced and start > end and not (before[-1] + after[0]).isascii():
            is_by_latin = before[-1].isascii() or after[0].isascii()
            jar = min(jar, BEFORE_PREPOSITION if is_by_latin else AFTER_CLAUSE)
        breaks.append(Break(end, start, INSIDE_NAME if end in inside_names else jar))
        earlier = before
    return breaks


def last_resorts(text: str) -> list[Break]:
    """Breaks inside words, which are better than a line that does not fit."""
    return [Break(found.start(), found.start(), INSIDE_WORD) for found in _IN_WORD.finditer(text)]


def ends_sentence(word: str) -> bool:
    return word.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS) and not _is_title(word)


def ends_clause(word: str) -> bool:
    return word.rstrip(_CLOSERS).endswith(_CLAUSE_ENDS)


def _is_title(word: str) -> bool:
    return bool(_TITLE.fullmatch(word)) and word[0].isascii()


def _jar(earlier: str, before: str, after: str, words: FunctionWords) -> int:
    if _LONE_PUNCTUATION.fullmatch(after) or before in ("«", "♪") or _is_title(before):
        return INSIDE_NAME
    if ends_sentence(before):
        return AFTER_SENTENCE
    if ends_clause(before):
        return AFTER_CLAUSE
    before = before.lstrip(_OPENERS) or before
    if after[0] in '"“„«»([「' and not words.includes(before):
        return BEFORE_CONJUNCTION
    if before.endswith(tuple(words.clause_endings)):
        return BEFORE_CONJUNCTION
    # The first of two prepositions belongs to a verb, as in "give up on".
    is_particle = before in words.prepositions and after in words.prepositions
    if (words.includes(before) and not is_particle) or before.isdigit():
        return INSIDE_PHRASE
    if after.lower() in words.conjunctions:
        return BEFORE_CONJUNCTION
    if after.lower() in words.prepositions:
        return BEFORE_PREPOSITION
    if before[0].isupper() and after[0].isupper():
        return INSIDE_PHRASE
    # An adjective between its article and a German noun, or a name.
    if earlier.lstrip(_OPENERS).lower() in words.articles and before.islower() and after.istitle():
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
