"""Finds headwords in a query: as they are, inflected, misspelt, or inside a sentence."""

import re
from collections.abc import Iterator, Sequence
from math import log
from typing import NamedTuple

from subtroupe.actors.dictionary.entry import Register
from subtroupe.actors.dictionary.volume import STEM_MARK, Filed, Filing, Volume
from subtroupe.subtitles.function_words import is_small_word
from subtroupe.subtitles.lexicon import lemma_of
from subtroupe.subtitles.words import Word, folded, key_of, stem_key, words_in

HEADWORD, INFLECTED, FUZZY, PHRASE = "headword", "inflected", "fuzzy", "phrase"
_MOST_WORDS_A_HEADWORD = 10
_MOST_LANGUAGES = 3  # Whose grammar is tried when none is named.
_FUZZY_CHARS = range(4, 25)
_LEAST_ROOT_CHARS, _MOST_ENDING_CHARS = 3, 4


class Match(NamedTuple):
    strength: float
    entry: int
    how: str


class Spotted(NamedTuple):
    words: Sequence[Word]
    filed: Filed


def as_headword(query: str, volume: Volume, language: str) -> list[Match]:
    """For the query as a whole. Strengths are from 0 to 1."""
    words, key = words_in(query), key_of(query)
    if len(words) > 2 * _MOST_WORDS_A_HEADWORD:
        return []
    guesses = dict.fromkeys(_roots(key), (0.5, FUZZY)) if len(words) == 1 else {}
    for grammar in _grammars(volume, language):
        lemmas = [_lemma(query, word, grammar) for word in words]
        joined = STEM_MARK + stem_key([key.replace(" ", "")], grammar)
        guesses |= dict.fromkeys([*_stem_keys(words, lemmas, grammar), joined], (0.7, INFLECTED))
        guesses[" ".join(lemmas)] = 0.8, INFLECTED
    guesses |= {key.replace(" ", ""): (0.85, HEADWORD), key: (1, HEADWORD)}
    found = volume.filed(guesses, language)
    if len(key) in _FUZZY_CHARS and not any(f.key == key for f in found):
        letters = "".join(s.letters for s in [*volume.shelvings(language).values()][:1])
        guesses = dict.fromkeys(_misspellings(key, letters), (0.4, FUZZY)) | guesses
        found = volume.filed(guesses, language)
    matches = []
    for filed in found:
        strength, how = guesses[filed.key]
        if filed.filing == Filing.FORM:
            strength, how = 0.9 * strength, INFLECTED if how == HEADWORD else how
        # Of two roots, the longer is the likelier.
        nearness = len(filed.key) / 400 if how == FUZZY else 0
        matches.append(Match(strength + nearness + filed.register / 1000, filed.entry, how))
    return matches


def spotted_in(text: str, volume: Volume, language: str) -> list[Spotted]:
    """Each run of its words that is a headword or a form of one."""
    words, runs = words_in(text), dict[str, Sequence[Word]]()
    for grammar in _grammars(volume, language):
        lemmas = [_lemma(text, word, grammar) for word in words]
        for size in range(min(_MOST_WORDS_A_HEADWORD, len(words)), 0, -1):
            for first in range(len(words) - size + 1):
                run = words[first : first + size]
                stems = _stem_keys(run, lemmas[first : first + size], grammar)
                runs |= dict.fromkeys([*stems, " ".join(word.key for word in run)], run)
    return [Spotted(runs[filed.key], filed) for filed in volume.filed(runs, language)]


def within(query: str, volume: Volume, language: str) -> list[Match]:
    """The headwords in a sentence, by how likely each is to be what a translator stumbled on."""
    spotted, size = spotted_in(query, volume, language), volume.colophon.entries
    small = _grammars(volume, language)[0]
    rarity = {
        key: 0.1 if is_small_word(key, small) else 1 - log(1 + volume.uses(key)) / log(9 + size)
        for key in {word.key for each in spotted for word in each.words}
    }
    matches = []
    for words, filed in spotted:
        if len(words) == 1 and is_small_word(words[0].key, small):
            continue
        letters = sum(2 if word.is_character else len(word.key) for word in words)
        strength = max(rarity[word.key] for word in words) + 0.2 * log(letters)
        strength += 0.3 * (len(words) > 1) - 0.15 * (filed.filing == Filing.STEM)
        strength += 0.1 * min(filed.register, Register.MARKED)
        matches.append(Match(strength, filed.entry, PHRASE))
    return matches


def _grammars(volume: Volume, language: str) -> list[str]:
    languages = [name or "en" for name in volume.shelvings(language)][:_MOST_LANGUAGES]
    return list(dict.fromkeys(languages)) or ["en"]


def _stem_keys(words: Sequence[Word], lemmas: Sequence[str], language: str) -> set[str]:
    """A stemmer copes with a word that no list has, and a list with "went"."""
    return {STEM_MARK + stem_key(keys, language) for keys in ([w.key for w in words], lemmas)}


def _lemma(text: str, word: Word, language: str) -> str:
    spelled = text[word.start : word.end].replace("’", "'")
    if language == "en" and word.key.endswith("in") and text[word.end : word.end + 1] in ("'", "’"):
        spelled += "g"
    return word.key if word.is_character else folded(lemma_of(spelled, language))


def _roots(key: str) -> Iterator[str]:
    """For endings that no stemmer knows, and for letters that are drawn out."""
    for length in range(max(len(key) - _MOST_ENDING_CHARS, _LEAST_ROOT_CHARS), len(key)):
        yield key[:length]
        yield from (key[:length] + last for last in "ey")
    yield from (re.sub(r"(.)\1\1+", r"\1" * times, key) for times in (1, 2))


def _misspellings(key: str, letters: str) -> Iterator[str]:
    for place in range(len(key) + 1):
        before, after = key[:place], key[place:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        yield from (before + letter + rest for letter in letters for rest in (after, after[1:]))
