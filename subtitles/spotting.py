"""Draft subtitles for a screenplay that has no picture yet, timed by reading speed."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import ceil

from subtroupe.subtitles.breaks import AFTER_SENTENCE, ends_sentence, find_breaks
from subtroupe.subtitles.cutting import Slot, break_lines, cut
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.layout import directed
from subtroupe.subtitles.merging import MAX_GAP_MS
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.screenplay import Scene
from subtroupe.subtitles.styled import Styled

_GAP_MS = 120
_SCENE_MS = 2000
_ACTION_MS = 1000, 4000
_EASE = 1.15  # The limit is for the fastest line, and a translation is often longer.


def spotted(scenes: Sequence[Scene], norms: Norms) -> Iterator[tuple[int, Cue]]:
    """Each cue, after the number of its line. Action takes time and has no cue."""
    now, line_numbers, cue_numbers = 0, count(), count(1)
    for scene in scenes:
        now += _SCENE_MS
        for line, number in zip(scene.lines, line_numbers, strict=False):
            if not line.speaker:
                now += min(max(_reading_ms(line.text, norms), _ACTION_MS[0]), _ACTION_MS[1])
                continue
            for rows in (box for run in _runs(line.text, norms) for box in _boxes(run, norms)):
                ms = _reading_ms("".join(row.text for row in rows), norms)
                content = Styled.join("\n", [directed(row, norms) for row in rows])
                yield number, Cue(next(cue_numbers), now, now + ms, content)
                now += ms + _GAP_MS
            # Or a line that breaks off would be read as one sentence with the next speaker's.
            now += 0 if _is_closed(line.text) else MAX_GAP_MS


def _is_closed(text: str) -> bool:
    return ends_sentence(text) and not text.endswith(("…", "..."))


def _reading_ms(text: str, norms: Norms) -> int:
    seconds = _EASE * norms.width(text) / norms.chars_per_second
    return 10 * ceil(100 * min(max(seconds, norms.shortest_seconds), norms.longest_seconds))


def _runs(text: str, norms: Norms) -> Iterator[Styled]:
    """Whole sentences, as many at a time as one cue holds."""
    ends = [b for b in find_breaks(text, norms) if b.jar == AFTER_SENTENCE]
    start = 0
    for end, following in zip(ends, [*(b.end for b in ends[1:]), len(text)], strict=False):
        if len(_boxes(Styled.plain(text[start:following]), norms)) > 1:
            yield Styled.plain(text[start : end.end])
            start = end.start
    yield Styled.plain(text[start:])


def _boxes(text: Styled, norms: Norms) -> list[list[Styled]]:
    """The fewest cues that hold it and can be read in the longest time that one may show."""
    room = min(norms.lines * norms.line_chars, norms.longest_seconds * norms.chars_per_second)
    most, boxes = len(find_breaks(text.text, norms)) + 1, []
    for pieces in range(min(ceil(norms.width(text.text) / room) or 1, most), most + 1):
        parts = cut(text, [Slot(1, room)] * pieces, norms)
        boxes = [break_lines(part, norms) for part in parts]
        widths = [[norms.width(row.text) for row in rows] for rows in boxes]
        # More cues do not help a word that is longer than a line.
        is_ample = pieces > 2 * norms.width(text.text) / room + 1
        if is_ample or all(max(w) <= norms.line_chars and sum(w) <= room for w in widths):
            break
    return boxes
