"""The blocks of SubRip and WebVTT, found by their timing lines.

Numbers and blank lines go missing or stray, so neither can be relied on.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import LINE, LINE_END, Span, line_at
from subtroupe.subtitles.formats.times import TIME, time_ms

_TIMING = re.compile(
    rf"[\s\ufeff]*(?:\d{{1,6}}\s+)?{TIME}\s*(?:[-–—]{{1,3}} ?(?:>|&gt;)|→)\s*({TIME})"
    r"((?:\s+[A-Za-z][\w-]*:\S+)*)(?:\s+(\S.*)|\s*)"
)
_BROKEN_TIMING = re.compile(
    r"\s*-?\d+[:.]\d\S*\s*-+>|.*?-->\s*\d+:\d|\s*\d+:\d+:\d+[,.]\d+\W+\d+:\d+:\d"
)
_NUMBER = re.compile(r"[\s\ufeff]*\d+\s*")
_VTT_ASIDE = re.compile(r"\ufeff?(?:NOTE|STYLE|REGION|WEBVTT|Region:)(?:\s|$)")
_BLANK = " \t\ufeff\x1a\0\u00a0"

Line = re.Match[str]


class Block(NamedTuple):
    start_ms: int
    end_ms: int
    end_span: Span
    settings: str
    body: str  # Its lines, joined by line feeds.
    span: Span


def find_blocks(text: str, *, is_vtt: bool) -> Iterator[Block]:
    timing: re.Match[str] | None = None
    lines: list[Line] = []  # From one timing line to the next, less the blank ones.
    for line in LINE.finditer(text):
        if line[0].strip(_BLANK):
            lines.append(line)
            if next_timing := _timing(line):
                if timing:
                    yield _block(timing, lines, len(lines) - 1, is_vtt)
                timing, lines = next_timing, [line]
    if timing:
        yield _block(timing, lines, len(lines), is_vtt)


def _block(timing: re.Match[str], lines: list[Line], stop: int, is_vtt: bool) -> Block:
    if stop > 1 and _is_label(lines, stop - 1, is_vtt):
        stop -= 1
    if is_vtt:
        asides = (place for place in range(1, stop) if _VTT_ASIDE.match(lines[place][0]))
        stop = next((place for place in asides if _follows_blank(lines, place)), stop)
    spans = [line.span() for line in lines[1:stop]]
    if timing[11]:  # Words on the timing line itself.
        spans.insert(0, timing.span(11))
    parts = timing.groups("0")
    return Block(
        time_ms(*parts[:4]),
        time_ms(*parts[5:9]),
        timing.span(5),
        timing[10],
        "\n".join([timing.string[start:end] for start, end in spans]),
        (spans[0][0], spans[-1][1]) if spans else (timing.end(), timing.end()),
    )


def line_end_of(text: str) -> str:
    found = LINE_END.search(text)
    return found[0] if found else "\n"


def _timing(line: Line) -> re.Match[str] | None:
    words = line[0]
    if ":" not in words and ">" not in words:
        return None
    timing = _TIMING.fullmatch(line.string, line.start(), line.end())
    if not timing and _BROKEN_TIMING.match(words):
        number = line_at(line.string, line.start())
        raise BadInput(f"line {number}: cannot read the times in {words.strip()[:80]!r}")
    return timing


def _is_label(lines: list[Line], place: int, is_vtt: bool) -> bool:
    """Whether the last line of a block is the next one's number or id, and not dialogue."""
    is_last = place + 1 == len(lines)
    if _NUMBER.fullmatch(lines[place][0]):
        return _follows_blank(lines, place) or not (is_last or _follows_blank(lines, place + 1))
    return (
        is_vtt
        and not is_last
        and _follows_blank(lines, place)
        and not _follows_blank(lines, place + 1)
    )


def _follows_blank(lines: list[Line], place: int) -> bool:
    line = lines[place]
    return len(LINE_END.findall(line.string, lines[place - 1].end(), line.start())) > 1
