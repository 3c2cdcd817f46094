"""What fits on screen in a language, how its characters are counted, and how it is punctuated."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import langcodes
import msgspec

from subtroupe.subtitles.styled import Styled

_GAP = re.compile("  +")


class Norms(msgspec.Struct, frozen=True):
    language: str
    line_chars: int
    lines: int
    chars_per_second: float
    dash: str
    dash_on_first_line: bool = True
    narrow_counts_half: bool = False
    spaced: bool = True  # Whether the script puts spaces between words.
    italics: bool = True
    right_to_left: bool = False
    punctuation: dict[str, str] = {}  # What is written in place of a mark.
    shortest_seconds: float = 0.833
    longest_seconds: float = 7

    def width(self, text: str) -> float:
        """Marks that sit above or below a letter take no room, and nor does a line's end."""
        if text.isascii() and not self.narrow_counts_half:
            return len(text) - text.count("\n")
        return sum(_char_width(char, self.narrow_counts_half) for char in text)

    def punctuated(self, words: Styled) -> Styled:
        if not self.punctuation:
            return words
        swapped = words.sub(_marks_pattern("".join(self.punctuation)), self.punctuation.__getitem__)
        tidied = swapped.sub(_GAP, lambda _: " ").strip()
        return tidied if tidied.text else words


def norms_for(
    language: str, overrides: Mapping[str, Mapping[str, Any]] = {}, *, children: bool = False
) -> Norms:
    """`overrides` has the same shape as norms.toml, and wins over it."""
    stated: dict[str, Any] = {}
    for table in (_table(), overrides):
        for name in _sections(language):
            stated |= table.get(name, {})
    if children:
        stated["chars_per_second"] = stated["children_chars_per_second"]
    return msgspec.convert(stated | {"language": language}, Norms)


@cache
def _sections(language: str) -> tuple[str, ...]:
    """From the most general: zh-TW takes from zh, zh-Hant and zh-TW."""
    full = langcodes.get(language).maximize()
    return "default", str(full.language), f"{full.language}-{full.script}", language


@cache
def _table() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("norms.toml").read_text("utf-8"))


@cache
def _marks_pattern(marks: str) -> re.Pattern[str]:
    """A mark inside a number, an address or a row of dots is not punctuation."""
    one = f"[{re.escape(marks)}]"
    return re.compile(rf"(?<![A-Za-z0-9.]){one}(?!\.)|(?<!\.){one}(?![A-Za-z0-9.])|(?![ -~]){one}")


@cache
def _char_width(char: str, narrow_counts_half: bool) -> float:
    if unicodedata.category(char) in ("Mn", "Me", "Cf", "Cc"):
        return 0
    is_narrow = unicodedata.east_asian_width(char) in ("Na", "H", "N")
    is_latin = unicodedata.name(char, "").startswith("LATIN")
    return 0.5 if narrow_counts_half and (is_narrow or is_latin) else 1
