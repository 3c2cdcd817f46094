"""Word-for-word nonsense in a real language's words: the right size, and the same every time."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from hashlib import blake2b
from pathlib import Path

GROWTH = 1.15
_UNSPACED = ("ja", "th", "zh")
_DENSE = {"ja": 0.4, "ko": 0.5, "zh": 0.3}  # Characters for each of an alphabet's.
_UNSPACED_WORD = r"[\u0e01-\u0e4e]{1,6}|[\u3040-\u9fff]{1,3}"
_WORD = rf"{_UNSPACED_WORD}|[^\W\d_]+(?:['’][^\W\d_]+)?"


def chance(*parts: object) -> float:
    """A number from 0 to 1 that depends on nothing but its arguments."""
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest()) / 2**64


@cache
def word_lists() -> dict[str, list[str]]:
    table = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
    return {language: words.split() for language, words in table.items()}


def names_in(text: str) -> list[str]:
    """Capitalised words that do not open a sentence."""
    return re.findall(r"(?<=[a-z,;] )[A-Z][a-z]{2,}\b", text)


def translate(text: str, language: str, voice: str, glossary: Mapping[str, str]) -> str:
    """Keeps markup, numbers, punctuation and names, and follows the glossary."""
    kept = {name: name for name in names_in(text)} | dict(glossary)
    terms = "|".join(map(re.escape, sorted(kept, key=len, reverse=True))) or "(?!)"
    words, density = word_lists()[language], _DENSE.get(language, 1)
    output, position, previous = "", 0, list[str]()
    for token in re.finditer(rf"(<[^<>]*>|\{{[^{{}}]*\}})|\b({terms})(?:'?s)?\b|{_WORD}", text):
        between = text[position : token.start()]
        output += between.strip(" ") if language in _UNSPACED else between
        output += " " * (language not in _UNSPACED and not token[1] and output[-1:].isalpha())
        position = token.end()
        if token[1] or token[2]:
            output += token[1] or kept[token[2]]
            continue
        # Were it always to take the longest word to catch up, it would go round in a loop.
        length = min(token.end() * GROWTH * density - len(output), len(words[-3]))
        fresh = [word for word in words if word not in previous[-3:]]
        word = min(
            fresh,
            key=lambda w: abs(len(w) - length) + 3 * chance(voice, token.start(), token[0], w),
        )
        previous.append(word)
        output += (
            word.upper()
            if len(token[0]) > 1 and token[0].isupper()
            else word.capitalize()
            if token[0].istitle()
            else word
        )
    return output + text[position:]


def filler(tokens: int, *seed: object) -> str:
    """English of this many tokens, for critiques and notes."""
    words = word_lists()["en"]
    text = " ".join(words[int(chance(seed, n) * len(words))] for n in range(2 * tokens))
    return text[: 4 * tokens].strip()
