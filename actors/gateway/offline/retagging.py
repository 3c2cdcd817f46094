"""Puts a sentence's inline tags around the matching words of a translation that has none."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import pairwise

from subtroupe.subtitles.inline_tags import from_tagged
from subtroupe.subtitles.styled import Marks, Styled


def tagged_phrases(source: str) -> list[str]:
    return [text.strip() for text, marks in from_tagged(source).runs() if marks and text.strip()]


def retagged(source: str, translation: str, phrases: Mapping[str, str]) -> str:
    """`phrases` has each tagged phrase's translation on its own, as a clue to where it went."""
    styled = from_tagged(source)
    words = [word.span() for word in re.finditer(r"[\w'’-]+", translation)]
    marks: list[Marks] = [()] * len(translation)
    position = 0
    for text, stack in styled.runs():
        if stack and text.strip() and words:
            place = (position + len(text) / 2) / len(styled.text)
            clues = text.strip(), phrases.get(text.strip(), text)
            start, end = _likeliest_span(translation, words, clues, place)
            marks[start:end] = [stack] * (end - start)
        position += len(text)
    placed = Styled(translation, tuple(marks))
    # So that markup does not close and open again around each space and comma.
    for (_, end), (start, _) in pairwise(words):
        between = Styled.join("-", [placed[end - 1 : end], placed[start : start + 1]]).marks[1]
        marks[end:start] = [between] * (start - end)
    return Styled(translation, tuple(marks)).render()


def _likeliest_span(
    text: str, words: list[tuple[int, int]], clues: tuple[str, str], place: float
) -> tuple[int, int]:
    def fit(span: tuple[int, int]) -> float:
        found = text[slice(*span)].casefold()
        likeness = max(SequenceMatcher(None, clue.casefold(), found).ratio() for clue in clues)
        return likeness - abs(sum(span) / 2 / len(text) - place) / 2

    count = min(len(clues[1].split()), len(words))
    spans = [
        (words[first][0], words[first + length - 1][1])
        for length in range(max(count - 1, 1), count + 2)
        for first in range(len(words) - length + 1)
    ]
    return max(spans, key=fit)
