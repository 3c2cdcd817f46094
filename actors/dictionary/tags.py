"""NeoAMT's tag format. Training and serving share it, and a trained model depends on every word."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from subtroupe.subtitles.languages import language_name

MOST_SEARCHES = 3
SEARCH, TRANSLATION = "search", "translation"
STOPS = f"</{SEARCH}>", f"</{TRANSLATION}>"
INSTRUCTION = (
    "Translate the line. First think, in <think></think>. Then either look a word up with "
    "<search></search>, at most three times, or answer in <translation></translation>."
)

_TAG = "think|search|information|translation"
# The format's own tags, and the tokens that chat templates are made of.
_STRUCTURE = re.compile(rf"<(?=/?(?:{_TAG}|s)>|[|｜]|(?:start|end)_of_turn>)", re.IGNORECASE)
_TEXT = rf"(?:(?!</?(?:{_TAG})>).)*"
_MOVE = re.compile(rf"<(search|translation)>({_TEXT})(?:</\1>|\Z)", re.DOTALL)
_WELL_FORMED = re.compile(
    rf"\s*<think>{_TEXT}</think>\s*<(search|translation)>{_TEXT}</\1>\s*", re.S
)


class Move(NamedTuple):
    kind: str  # Empty if the turn has neither a search nor a translation.
    text: str
    turn: str  # Up to its closing tag, which a server that stops there leaves out.
    is_well_formed: bool


def request_for(text: str, source_language: str, language: str) -> str:
    return f"{language_name(source_language)} into {language_name(language)}:\n{_as_text(text)}"


def information(entries: Iterable[str]) -> str:
    found = "\n\n".join(map(_as_text, entries)) or "Nothing was found."
    return f"<information>{found}</information>"


def turn_of(thought: str, kind: str, text: str) -> str:
    return f"<think>{_as_text(thought)}</think><{kind}>{_as_text(text)}</{kind}>"


def move_in(turn: str) -> Move:
    thought, end, _ = turn.partition("</think>")
    found = _MOVE.search(turn, len(thought) * bool(end))
    if not found or not found[2].strip():
        return Move("", "", turn, False)
    whole = f"{turn[: found.end(2)]}</{found[1]}>"
    return Move(found[1], found[2].strip(), whole, bool(_WELL_FORMED.fullmatch(turn)))


def _as_text(text: str) -> str:
    return _STRUCTURE.sub("‹", text)
