"""Finds the names in a series by their capitals, with no model."""

import re
from collections import Counter
from collections.abc import Iterable

from subtroupe.subtitles.breaks import ends_sentence
from subtroupe.subtitles.function_words import everyday_words
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.languages import base_language

_WORD = re.compile(r"[^\W\d_]{2,}")
_CALLED = re.compile(
    r"(?:^|[.!?…] )([^\W\d_]+) ?[,!?]|(?:,|\b(?:Miss|Mrs?\.?|Ms\.?)) ([^\W\d_]+) ?(?:[.!?…]|$)"
)
OFTEN_CALLED = 0.2  # "Paris, France." does not make France a person.
CAPITALISES_NOUNS = ("de", "lb")
# English gives these a capital, and yet they are translated like any other word.
_ENGLISH_TITLES = (
    "Aunt Auntie Boss Captain Chief Colonel Commander Dad Daddy Detective Doc Doctor Dr Father "
    "General Gentlemen God Grandma Grandpa Highness Honor King Ladies Lady Lieutenant Lord Madam "
    "Majesty Master Mayor Miss Mister Mom Mommy Mother Mr Mrs Ms Mum Officer President Prince "
    "Princess Professor Queen Sergeant Sheriff Sir Sister Uncle"
)


def recurring_names(texts: Iterable[str], language: str) -> dict[str, float]:
    """Words that recur with a capital, once at least in mid-sentence, and seldom without one.

    With each goes the share of its uses that call someone, as in "Come here, Carrot!".
    """
    if base_language(language) in CAPITALISES_NOUNS:
        return {}
    counts: Counter[str] = Counter()
    called: Counter[str] = Counter()
    mid_sentence: Counter[str] = Counter()
    for text in map(untagged, dict.fromkeys(texts)):
        words = list(_WORD.finditer(text))
        counts.update(word[0] for word in words)
        called.update(first or last for first, last in _CALLED.findall(text))
        is_heading = len(words) > 2 and sum(w[0].islower() for w in words) < len(words) / 2
        for word in (word for word in words if word[0].istitle()):
            before = text[: word.start()].rstrip(" ([♪*-").rpartition(" ")[2]
            if before and not ends_sentence(before) and before[-1] not in ":\"'“‘":
                mid_sentence[word[0]] += not is_heading
    ordinary = {*_ENGLISH_TITLES.split(), *map(str.title, everyday_words(language))}
    shares = {word: round(called[word] / counts[word], 2) for word in mid_sentence}
    return {
        word: shares[word]
        for word, outside_headings in mid_sentence.items()
        if (outside_headings or shares[word] >= OFTEN_CALLED)
        and counts[word] > 1
        and counts[word.lower()] < counts[word] / 2
        and word not in ordinary
    }
