"""What fits on screen in a language, and how its characters are counted."""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

import msgspec

from subtroupe.subtitles.languages import base_language


class Norms(msgspec.Struct, frozen=True):
    language: str
    line_chars: int
    lines: int
    chars_per_second: float
    dash: str
    dash_on_first_line: bool = True
    narrow_counts_half: bool = False
    spaced: bool = True  # Whether the script puts spaces between words.

    def width(self, text: str) -> float:
        """Marks that sit above or below a letter take no room."""
        if text.isascii() and not self.narrow_counts_half:
            return len(text)
        return sum(_char_width(char, self.narrow_counts_half) for char in text)


@cache
def norms_for(language: str) -> Norms:
    table = tomllib.loads(files(__package__).joinpath("norms.toml").read_text("utf-8"))
    stated = table["default"] | table.get(base_language(language), {})
    return msgspec.convert(stated | {"language": language}, Norms)


@cache
def _char_width(char: str, narrow_counts_half: bool) -> float:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    is_narrow = unicodedata.east_asian_width(char) in ("Na", "H", "N")
    return 0.5 if narrow_counts_half and is_narrow else 1
