"""Cuts a sentence into the plain clauses that a translation model can take, and joins them again.

Such a model drops the second of two sentences, and garbles brackets, notes and capitals.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from subtroupe.subtitles.breaks import ends_clause, ends_sentence
from subtroupe.subtitles.inline_tags import untagged

_KEPT = re.compile(r"(^[A-ZÀ-Þ][A-ZÀ-Þ\d .'#-]{1,24}:\s+|\s*[\[\]♪♫]+\s*|^\(|\)$)")
_EDGES = re.compile(r"([\s.…]*)(.*?)((?:\.{2,}|…|[-–—]+)?\s*)", re.DOTALL)
_HYPHEN_CHAIN = re.compile(r"[^\W\d]+(?:-[\w']{2,}){4,}")


class Grain(NamedTuple):
    least_words: int  # Before a comma ends a clause.
    most_words: int


SENTENCES, CLAUSES, PHRASES = Grain(25, 40), Grain(3, 40), Grain(1, 5)


class Segment(NamedTuple):
    text: str
    is_spoken: bool

    @property
    def for_model(self) -> str:
        return self.text.capitalize() if self._is_shouted else self.text

    def from_model(self, translation: str) -> str:
        if not self.text.startswith("-"):  # The model opens some fragments with a speaker's dash.
            translation = translation.lstrip("- ")
        if not ends_sentence(self.text) and not translation.endswith("..."):
            translation = translation.removesuffix(".")
        return translation.upper() if self._is_shouted else translation

    @property
    def _is_shouted(self) -> bool:
        return self.text.isupper() and len(self.text) > 4


def segments_of(tagged: str, grain: Grain = SENTENCES) -> list[Segment]:
    """A finer grain is for a sentence that the model has mangled, or copied, whole."""
    segments = []
    text = _HYPHEN_CHAIN.sub(lambda chain: chain[0].replace("-", " "), untagged(tagged))
    for place, part in enumerate(_KEPT.split(text)):
        for clause in [part] if place % 2 else _clauses(part, grain):
            edges = _EDGES.fullmatch(clause)
            if place % 2 or not edges or not any(char.isalpha() for char in clause):
                segments.append(Segment(clause, False))
            else:
                segments += [
                    Segment(edges[1], False),
                    Segment(edges[2], True),
                    Segment(edges[3], False),
                ]
    return [segment for segment in segments if segment.text]


def joined(segments: Sequence[Segment], translations: Sequence[str]) -> str:
    """`translations` has one text for each spoken segment."""
    pending = iter(translations)
    return "".join(s.from_model(next(pending)) if s.is_spoken else s.text for s in segments).strip()


def _clauses(text: str, grain: Grain) -> Iterator[str]:
    clause: list[str] = []
    for word in re.findall(r"\s*[^\s。！？]+[。！？]*\s*|[\s。！？]+", text):
        clause.append(word)
        pauses = ends_clause(word.strip()) and len(clause) >= grain.least_words
        if ends_sentence(word.strip()) or pauses or len(clause) >= grain.most_words:
            yield "".join(clause)
            clause = []
    yield "".join(clause)
