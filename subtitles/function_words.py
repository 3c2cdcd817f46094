"""The articles, prepositions and conjunctions of a language."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from subtroupe.subtitles.languages import base_language


class FunctionWords(NamedTuple):
    articles: frozenset[str]
    prepositions: frozenset[str]
    conjunctions: frozenset[str]

    def includes(self, word: str) -> bool:
        return any(word.lower() in kind for kind in self)


@cache
def function_words(language: str) -> FunctionWords:
    table = tomllib.loads(files(__package__).joinpath("function_words.toml").read_text("utf-8"))
    listed = table.get(base_language(language), {})
    return FunctionWords(
        *(frozenset(listed.get(kind, "").split()) for kind in FunctionWords._fields)
    )
