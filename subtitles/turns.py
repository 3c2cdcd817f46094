"""A turn is what one speaker says within one cue."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from subtroupe.subtitles.breaks import ends_sentence
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.styled import Marks, Styled

_DASH = re.compile(r"[-‐–—－](?![-‐–—])\s*(?=\S)")
_NEGATIVE_NUMBER = re.compile(r"-\d")
_SECOND_DASH = regex.compile(r"(?<=[.!?…\"\])؟。！？♪]) *(?=[-‐–—－] ?[^\s\d-])")
_SECOND_DASH_UNSPACED = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}])\s+(?=[-－] ?\S)")
_ONLY_DASH = regex.compile(r"(?<=\w[.!?]) +(?=- ?\p{Lu})")
SPEAKER_LABEL = regex.compile(r"(\p{Lu}[\p{Lu}\d .'#-]{1,24}?)(?: ?\([^()]{1,20}\))?:(?:\s+|$)")
DESCRIPTION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|[♪♫][^♪♫]+[♪♫]")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]+")
_WIDE_SPACE = re.compile(r"[ \t\u00a0]{2,}|[\t\u00a0]")
_MOST_TAGS = 6


@dataclass(frozen=True, slots=True)
class Turn:
    cue: Cue
    words: Styled  # On one line, with only the markup that covers part of it.
    outer: Marks  # The markup that covers all of it.
    dashed: bool = False
    lines: int = 1
    is_foreign: bool = False

    @property
    def is_spoken(self) -> bool:
        return not self.is_foreign and any(char.isalpha() for char in self.words.text)

    @property
    def speaker(self) -> str:
        label = SPEAKER_LABEL.match(self.words.text)
        return _voice(self.outer) or self.cue.speaker or (label[1] if label else "")

    @property
    def is_lettered(self) -> bool:
        """Whether its markup follows the place in the line and not the words, like a gradient."""
        marks = {mark for _, stack in self.words.runs() for mark in stack}
        return len(marks) > _MOST_TAGS or any(mark.kind == "timed" for mark in marks)


def turns_of(cue: Cue, spaced: bool, is_foreign: Callable[[str], bool]) -> list[Turn]:
    lines = [part for line in cue.content.split("\n") for part in _speakers_on(line, is_foreign)]
    is_dialogue = sum(bool(_DASH.match(line.text)) for line in lines) > 1
    turns: list[Turn] = []
    for group in _groups(lines, is_dialogue, is_foreign):
        foreign = is_foreign(group[0].text)
        dash = None if foreign else _dash(group[0].text, is_dialogue)
        first = group[0][dash.end() :] if dash else group[0]
        words = Styled.join(" " if spaced else "", [first, *group[1:]])
        outer = words.outer_marks()
        turns.append(Turn(cue, words.without(outer), outer, bool(dash), len(group), foreign))
    return turns


def _groups(
    lines: Sequence[Styled], is_dialogue: bool, is_foreign: Callable[[str], bool]
) -> Iterator[Sequence[Styled]]:
    def starts_turn(above: Styled, line: Styled) -> bool:
        marks_above, marks = above.outer_marks(), line.outer_marks()
        return bool(
            _dash(line.text, is_dialogue)
            or SPEAKER_LABEL.match(line.text)
            or is_foreign(above.text)
            or is_foreign(line.text)
            or DESCRIPTION.fullmatch(above.text)
            or DESCRIPTION.fullmatch(line.text)
            or _voice(marks_above) != _voice(marks)
            # Captions for the deaf tell speakers apart by colour.
            or (marks_above != marks and ends_sentence(above.text.rpartition(" ")[2]))
        )

    starts = [n for n in range(len(lines)) if not n or starts_turn(lines[n - 1], lines[n])]
    return (lines[start:end] for start, end in pairwise([*starts, len(lines)]))


def _dash(line: str, is_dialogue: bool) -> re.Match[str] | None:
    return _DASH.match(line) if is_dialogue or not _NEGATIVE_NUMBER.match(line) else None


def _voice(marks: Marks) -> str:
    return next((mark.voice for mark in reversed(marks) if mark.voice), "")


def _speakers_on(raw: Styled, is_foreign: Callable[[str], bool]) -> list[Styled]:
    if is_foreign(raw.text):
        return [raw]
    line = raw.sub(_DIRECTION_MARKS, lambda _: "").sub(_WIDE_SPACE, lambda _: " ").strip()
    patterns = (_SECOND_DASH, _SECOND_DASH_UNSPACED) if _DASH.match(line.text) else (_ONLY_DASH,)
    starts = {found.end() for pattern in patterns for found in pattern.finditer(line.text)}
    if not line.is_uniform:
        voices = pairwise(map(_voice, line.marks))
        starts |= {place for place, (was, now) in enumerate(voices, 1) if now and now != was}
    edges = sorted({0, *starts, len(line.text)})
    return [part for start, end in pairwise(edges) if (part := line[start:end].strip()).text]
