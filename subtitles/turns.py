"""A turn is what one speaker says within one cue."""

import re
from dataclasses import dataclass

from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.styled import Marks, Styled

_DASH = re.compile(r"[-‐–—](?![-‐–—])\s*(?=\S)")
_NEGATIVE_NUMBER = re.compile(r"-\d")
_DASH_AFTER_SENTENCE = re.compile(r"(?<=[.!?…\"\])。！？]) +(?=[-‐–—] ?[^\s-])")
_SPEAKER_LABEL = re.compile(r"[A-ZÀ-Þ][A-ZÀ-Þ\d .'#-]{1,24}:\s")


@dataclass(frozen=True, slots=True)
class Turn:
    cue: Cue
    words: Styled  # On one line, with only the markup that covers part of it.
    outer: Marks  # The markup that covers all of it.
    dashed: bool

    @property
    def is_spoken(self) -> bool:
        return any(char.isalpha() for char in self.words.text)


def turns_of(cue: Cue, spaced: bool = True) -> list[Turn]:
    lines = [line for raw in cue.content.split("\n") if (line := _single_spaced(raw)).text]
    if lines and _DASH.match(lines[0].text):
        lines = [part for line in lines for part in _speakers_on(line)]
    is_dialogue = sum(bool(_DASH.match(line.text)) for line in lines) > 1
    groups: list[tuple[bool, list[Styled]]] = []
    for line in lines:
        dash = _DASH.match(line.text)
        if dash and (is_dialogue or not _NEGATIVE_NUMBER.match(line.text)):
            groups.append((True, [line[dash.end() :]]))
        elif not groups or has_speaker_label(line.text):
            groups.append((False, [line]))
        else:
            groups[-1][1].append(line)
    turns = []
    for dashed, parts in groups:
        words = Styled.join(" " if spaced else "", parts)
        outer = words.outer_marks()
        turns.append(Turn(cue, words.without(outer), outer, dashed))
    return turns


def has_speaker_label(text: str) -> bool:
    return bool(_SPEAKER_LABEL.match(text))


def _single_spaced(line: Styled) -> Styled:
    line = line.strip()
    if "  " not in line.text and "\t" not in line.text:
        return line
    return Styled.join(" ", (line[slice(*w.span())] for w in re.finditer(r"[^ \t]+", line.text)))


def _speakers_on(line: Styled) -> list[Styled]:
    parts, start = [], 0
    for gap in _DASH_AFTER_SENTENCE.finditer(line.text):
        parts.append(line[start : gap.start()])
        start = gap.end()
    return [*parts, line[start:]]
