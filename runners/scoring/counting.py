"""The five types of SubMQM error that code can count."""

import re
from collections.abc import Iterator

from subtroupe.actors.guards.junk import ECHO, find_fault, wrong_language
from subtroupe.runners.check import foreign_cues
from subtroupe.runners.scoring.sheets import Sheet
from subtroupe.subtitles.breaks import INSIDE_PHRASE, find_breaks
from subtroupe.subtitles.corrections import shown_lines
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.scoring import submqm
from subtroupe.subtitles.scoring.rows import text_in
from subtroupe.subtitles.scoring.submqm import MAJOR, MINOR, Error

_FAR_OVER = 1.2
_SLIPS_OF_SPACING = {
    "two spaces in a row": re.compile(r"\S+  +\S+"),
    "a space before a comma or a full stop": re.compile(r"\w+ [,.](?![.\w]| \.)"),
    "no space after a comma": re.compile(r"[a-zà-ÿа-я]+,[a-zà-ÿа-я]+", re.IGNORECASE),
}


def counted_errors(sheet: Sheet, norms: Norms) -> Iterator[Error]:
    for row in sheet.rows:
        cues, text = sheet.placed[row.id], text_in(sheet.placed[row.id])
        for cue in cues:
            for kind, penalty, quote, note in _in_layout(cue, norms):
                yield Error(kind, penalty, row.id, quote, note)
        fault = text and find_fault(row.text, text, sheet.source_language, norms.language)
        notes = [fault] if fault in (ECHO, wrong_language(norms.language)) else []
        for note in (notes or [detail for *_, detail in foreign_cues(cues, norms.language)])[:1]:
            yield Error(submqm.WRONG_LANGUAGE, MAJOR, row.id, text, note)


def _in_layout(cue: Cue, norms: Norms) -> Iterator[tuple[str, int, str, str]]:
    lines = [line.strip() for line in shown_lines(cue)]
    longest = max(lines, key=norms.width)
    if (width := norms.width(longest)) > norms.line_chars:
        penalty = MAJOR if width > _FAR_OVER * norms.line_chars else MINOR
        yield submqm.LINE_LENGTH, penalty, longest, f"{width:g} characters, over {norms.line_chars}"
    if len(lines) > norms.lines:
        penalty = MAJOR if len(lines) > norms.lines + 1 else MINOR
        yield (
            submqm.LINE_COUNT,
            penalty,
            " / ".join(lines),
            f"{len(lines)} lines, over {norms.lines}",
        )
    if len(lines) == 2 and _splits_a_phrase(lines[0], lines[1], norms):
        yield submqm.LINE_BREAKING, MINOR, " / ".join(lines), "it splits a phrase, and need not"
    for note, pattern in _SLIPS_OF_SPACING.items() if norms.spaced else ():
        if slip := next(filter(None, map(pattern.search, lines)), None):
            yield submqm.SPACING, MINOR, slip[0], note


def _splits_a_phrase(first: str, second: str, norms: Norms) -> bool:
    if not norms.spaced or second.startswith(("-", "–", "—")):
        return False
    text = f"{first} {second}"
    breaks = find_breaks(text, norms)
    is_in_phrase = any(b.end == len(first) and b.jar >= INSIDE_PHRASE for b in breaks)
    return is_in_phrase and any(
        b.jar < INSIDE_PHRASE
        and max(norms.width(text[: b.end]), norms.width(text[b.start :])) <= norms.line_chars
        for b in breaks
    )
