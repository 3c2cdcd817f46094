"""The small words of a language: those that shape a phrase, deny one, or give the language away."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from subtroupe.subtitles.languages import base_language


class FunctionWords(NamedTuple):
    articles: frozenset[str]
    prepositions: frozenset[str]
    conjunctions: frozenset[str]
    clause_endings: frozenset[str]

    def includes(self, word: str) -> bool:
        return any(
            word.lower() in kind for kind in (self.articles, self.prepositions, self.conjunctions)
        )


@cache
def function_words(language: str) -> FunctionWords:
    return FunctionWords(*(_listed(language, kind) for kind in FunctionWords._fields))


def everyday_words(language: str) -> frozenset[str]:
    return _listed(language, "everyday")


def stand_ins(language: str) -> frozenset[str]:
    return _listed(language, "stand_ins")


def pointing_words(language: str) -> frozenset[str]:
    return _listed(language, "pointing")


def first_and_second_persons(language: str) -> frozenset[str]:
    return _listed(language, "persons")


def is_small_word(word: str, language: str) -> bool:
    return any(
        word in _listed(language, kind) for kind in _table().get(base_language(language), ())
    )


def negations_in(text: str, language: str) -> int:
    patterns = (re.escape(word).replace(r"\*", r"\w*") for word in _listed(language, "negations"))
    return len(
        re.findall(
            rf"\b(?:{'|'.join(sorted(patterns)) or '(?!)'})\b", text.lower().replace("’", "'")
        )
    )


@cache
def _listed(language: str, kind: str) -> frozenset[str]:
    return frozenset(_table().get(base_language(language), {}).get(kind, "").split())


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("function_words.toml").read_text("utf-8"))
