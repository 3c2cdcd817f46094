"""What a translation must carry over as it is: tags, figures, and the brackets around sounds."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from subtroupe.subtitles.inline_tags import from_tagged, untagged
from subtroupe.subtitles.turns import DESCRIPTION, SPEAKER_LABEL

_FIGURE = re.compile(r"\d+(?:[.,'’ \u00a0\u202f]\d{3}(?!\d))*")
_LARGEST_SPELLED = 12
_EAST_ASIAN_NUMERAL = re.compile(r"[〇二三四五六七八九十百千万萬亿億]|\d ?[만억]")
_NOTES = re.compile(r"^[♪♫]+ ?| ?[♪♫]+$")
_BRACKETS = {"[": "[【［", "(": "(（", "（": "(（", "♪": "♪♫", "♫": "♪♫"}


def reframed(source: str, text: str) -> str:
    """Puts back the notes or the brackets that stand around the whole of its source."""
    if DESCRIPTION.fullmatch(source) and source[0] in "[(（":
        is_framed = untagged(text).lstrip()[:1] in _BRACKETS[source[0]]
        return text if is_framed else source[0] + text.strip("[]()") + source[-1]
    for notes in _NOTES.finditer(source):
        if notes.start() == 0 and not untagged(text).startswith(("♪", "♫")):
            text = notes[0] + text
        elif notes.start() and not untagged(text).endswith(("♪", "♫")):
            text += notes[0]
    return text


def find_loss(source: str, text: str) -> str | None:
    return next(_losses(source, text), None)


def _losses(source: str, text: str) -> Iterator[str]:
    for mark in sorted(_marks(source) - _marks(text)):
        yield f"it has lost {mark}…{mark.replace('<', '</')}"
    source, text = untagged(source), untagged(text)
    for found in DESCRIPTION.finditer(source):
        # Round brackets in mid-sentence are only punctuation.
        is_sound = found[0][0] not in "(（" or not found.start()
        is_sound &= any(char.isalpha() for char in found[0])
        if is_sound and not any(char in text for char in _BRACKETS[found[0][0]]):
            yield f"it has lost the {found[0][0]}…{found[0][-1]}"
    if SPEAKER_LABEL.match(source) and not re.search("[:：(（]", text):
        yield "it has lost the speaker's label"
    kept, given = _figures(text), _figures(source)
    is_changed = bool(set(kept) - set(given))
    for figure in given:
        if not _is_kept(figure, kept, text, is_changed):
            yield f"it has lost the figure {figure}"


def _marks(tagged: str) -> set[str]:
    runs = from_tagged(tagged).runs()
    return {mark.opening for text, stack in runs if text.strip() for mark in stack}


def _figures(text: str) -> list[str]:
    return [
        "".join(str(unicodedata.decimal(char)) for char in figure if char.isdecimal())
        for figure in _FIGURE.findall(text)
    ]


def _is_kept(figure: str, kept: list[str], text: str, is_changed: bool) -> bool:
    # Zeros may become a word, as in "3 Millionen", and a time may lose them, as in "9 Uhr".
    zeros = "0" if len(figure) > 3 else ""
    if figure.lstrip("0").rstrip(zeros) in {"", *(k.lstrip("0").rstrip(zeros) for k in kept)}:
        return True
    # 2,500,000 may be 2,5 Millionen, and East Asia counts in ten thousands.
    if figure.rstrip("0") in map("".join, pairwise(kept)) or _EAST_ASIAN_NUMERAL.search(text):
        return True
    value = int(figure[:9])
    # 11 at night is 23 elsewhere, and a decade may gain or lose its century.
    if {str(value + 12), str(value - 12), figure[2:]} & {other.lstrip("0") for other in kept}:
        return True
    return not is_changed and (value <= _LARGEST_SPELLED or figure.rstrip("0") == "1")
