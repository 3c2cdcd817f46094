"""Names and terms in the hands of a translation model, which cannot be told how to render them."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from subtroupe.events.entries import Term
from subtroupe.subtitles.lexicon import kind_of_word
from subtroupe.subtitles.recurring import OFTEN_CALLED
from subtroupe.subtitles.terms import mention_pattern, mentions

# Words that translation models have seen often and copy as they are.
_NAMES = (
    "Robert",
    "Maria",
    "Thomas",
    "Linda",
    "Martin",
    "Sandra",
    "Daniel",
    "Laura",
    "Paul",
    "Anna",
)
_NOUNS = ("taxi", "piano", "radio", "sauna", "jazz", "yoga", "karate", "bikini", "tango", "ninja")
_LEAST_LIKENESS = 0.75
_PLURAL = "(?:e?s)?"


def near_copy(term: str, translation: str) -> str | None:
    """The word that the model has made of a term by copying it badly: Thym, of Thyme."""
    words = {word.title(): word for word in re.findall(r"\w{4,}", translation)}
    close = get_close_matches(term.title(), words, 1, _LEAST_LIKENESS)
    return words[close[0]] if close else None


def is_name(word: str, language: str, called: float, translations: Sequence[str]) -> bool:
    """Whether to keep a word as it is. In a title, the model copies common words too."""
    kind = kind_of_word(word, language)
    is_copied = 2 * sum(mentions(text, word) for text in translations) >= len(translations)
    return (
        kind == "unknown"
        or called >= OFTEN_CALLED
        or (is_copied and (kind == "proper" or called > 0))
    )


def hide(source: str, terms: Sequence[Term], turn: int) -> tuple[str, dict[str, str]]:
    """The source with stand-ins for its terms, and their renderings. Each turn has other ones."""
    renderings: dict[str, str] = {}
    for term in _longest_first(terms):
        stand_ins = _NOUNS if term.source.islower() and turn == 0 else _NAMES[turn:]
        free = (s for s in stand_ins if s not in renderings and s.lower() not in source.lower())
        if stand_in := next(free, None):
            source = _with_plural(term).sub(stand_in, source)
            renderings[stand_in] = term.target
    return source, renderings


def reveal(hidden: str, translation: str, renderings: dict[str, str]) -> str | None:
    """None if the model lost a stand-in, or made more of them."""
    if any(translation.lower().count(s.lower()) != hidden.count(s) for s in renderings):
        return None
    by_word = {stand_in.lower(): rendering for stand_in, rendering in renderings.items()}
    pattern = re.compile("|".join(by_word) or "(?!)", re.IGNORECASE)
    return pattern.sub(lambda found: by_word[found[0].lower()], translation)


def around_terms(source: str, terms: Sequence[Term]) -> list[str]:
    """The text between the terms, and in the odd places their renderings."""
    pieces = [source]
    for term in _longest_first(terms):
        for place in reversed(range(0, len(pieces), 2)):
            between = _with_plural(term).split(pieces[place])
            pieces[place : place + 1] = [each for text in between for each in (term.target, text)][
                1:
            ]
    return pieces


def _with_plural(term: Term) -> re.Pattern[str]:
    pattern = mention_pattern(term.source)
    return re.compile(pattern.pattern + _PLURAL, pattern.flags)


def _longest_first(terms: Sequence[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: -len(term.source))
