"""Finds what a fansub has in a second language: lyrics in romaji, or a line below each line."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from subtroupe.subtitles.detection import SURE_LEAD, best_rival
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.languages import base_language
from subtroupe.subtitles.writing_systems import own_share

_SUNG_IN_JAPANESE = re.compile(r"(?<![a-z])rom(?![a-z])|roman?ji|kanji", re.I)
_SAMPLE_CUES = 100
_TELLING_BYTES = 15
_LEAST_OWN_LINES = 0.2


def foreign_styles(cues: Sequence[Cue], language: str) -> set[str]:
    texts = defaultdict(list)
    for cue in cues:
        if not cue.copied_as:
            texts[cue.style].append(cue.content.text)
    if len(texts) < 2:
        return set()
    foreign = {s for s, lines in texts.items() if _is_foreign_style(s, lines, language)}
    return foreign if len(foreign) < len(texts) else set()


def foreign_line_test(cues: Sequence[Cue], language: str) -> Callable[[str], bool]:
    """A line is too short to judge by anything but its letters."""
    lines = {line.strip() for cue in cues for line in cue.content.text.split("\n")}
    foreign = {line for line in lines if own_share(line, language) == 0}
    if len(foreign) > (1 - _LEAST_OWN_LINES) * len(lines):
        foreign = set()  # The language is just written in other letters here.
    return lambda line: line.strip() in foreign


def _is_foreign_style(name: str, texts: Sequence[str], language: str) -> bool:
    if _SUNG_IN_JAPANESE.search(name) and base_language(language) != "ja":
        return True
    # Names and signs are in no language, and only a capital tells them from words.
    distinct = dict.fromkeys("\n".join(texts[:_SAMPLE_CUES]).split("\n"))
    lines = [" ".join(word for word in line.split() if not word[0].isupper()) for line in distinct]
    telling = [line for line in lines if len(line.encode()) >= _TELLING_BYTES]
    own = sum(best_rival(line, language).lead <= 0 for line in telling)
    # A style that has both languages is dialogue, however much of it is the other.
    return (
        own < _LEAST_OWN_LINES * len(telling)
        and best_rival(" ".join(telling), language).lead > SURE_LEAD
    )
