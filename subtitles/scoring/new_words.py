"""NeoAMT's four term metrics: whether a translation has the right rendering of a new word."""

from collections.abc import Sequence

import msgspec
from rapidfuzz import fuzz

from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.lexicon import lemma_of
from subtroupe.subtitles.words import words_in

EXACT, FUZZY, LEMMA_EXACT, LEMMA_FUZZY = "exact", "fuzzy", "lemma exact", "lemma fuzzy"
METRICS = EXACT, FUZZY, LEMMA_EXACT, LEMMA_FUZZY
LEAST_LIKENESS = 90


class NewWord(msgspec.Struct, frozen=True, omit_defaults=True):
    """An item of a data set. Its fields are a stored format."""

    word: str
    definition: str
    spans: tuple[str, ...] = ()  # The parts of its rendering. "|" sets alternatives apart.
    text: str = ""  # A sentence that has it.
    spelled: str = ""  # As the sentence has it.
    translation: str = ""
    source_language: str = ""
    language: str = ""
    source: str = ""
    licence: str = ""
    translated_by: str = ""  # A model, unless the translation is the dictionary's own.


def hits(spans: Sequence[str], translation: str, language: str) -> dict[str, int]:
    """By metric, how many of the spans the translation has. Case and punctuation do not count."""
    found = dict.fromkeys(METRICS, 0)
    for lemmas, exact, fuzzy in (("", EXACT, FUZZY), (language, LEMMA_EXACT, LEMMA_FUZZY)):
        text = _plain(translation, lemmas)
        for span in spans:
            forms = [form for each in span.split("|") if (form := _plain(each, lemmas))]
            found[exact] += any(f" {form} " in f" {text} " for form in forms)
            found[fuzzy] += any(_likeness(form, text) >= LEAST_LIKENESS for form in forms)
    return found


def _plain(text: str, lemmas_of: str) -> str:
    text = untagged(text).replace("’", "'")
    spelled = (text[word.start : word.end] for word in words_in(text))
    return " ".join(lemma_of(word, lemmas_of) if lemmas_of else word for word in spelled).casefold()


def _likeness(span: str, text: str) -> float:
    # The partial ratio would find a short translation inside the span.
    return (fuzz.partial_ratio if len(text) >= len(span) else fuzz.ratio)(span, text)
