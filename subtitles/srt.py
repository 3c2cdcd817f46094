"""SubRip. Blocks are found by their timing lines, since numbers and blank lines go missing."""

import re
from functools import partial

from pysrt import SubRipTime

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import Cue, Document
from subtroupe.subtitles.styled import Mark, Marks, Styled

_LINE_END = re.compile(r"\r*\n|\r")
_LINE = re.compile(r"[^\r\n]+")
_TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[,.:] ?(\d{1,6}))?"
_TIMING = re.compile(rf"[\s\ufeff]*{_TIME}\s*[-–—]{{1,3}} ?>\s*{_TIME}(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"\s*-?\d+:\d\S*\s*-+>|.*?-->\s*\d+:\d|\s*\d+:\d+:\d+,\d+\W+\d+:\d+:\d")
_NUMBER = re.compile(r"[\s\ufeff]*\d+\s*")
_MARKUP = re.compile(r"<(/?)([ibus]|font)(?:\s[^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)
# SubRip has no escapes, so what a player would take for syntax is swapped for a look-alike.
_SYNTAX = re.compile(
    r"<(?=/?[A-Za-z][^<>]*>|/?[A-Za-z]*$)|\{(?=\\|\w:|$)|\\(?=[Nnh])"  # A tag or an override.
    r"|(?<=-)>|(?<=\d):(?=\d\d?:\d\d?[,.]\d)"  # A timing line.
)
_LOOK_ALIKES = {"<": "‹", "{": "(", "\\": "⧵", ">": "›", ":": "∶"}


def parse_srt(text: str) -> Document:
    lines = [line for line in _LINE.finditer(text) if line[0].strip(" \t\ufeff\x1a\0")]
    timings = [
        (place, timing)
        for place, line in enumerate(lines)
        if ":" in line[0] and (timing := _timing_of(line, text))
    ]
    if not timings:
        raise BadInput("no SRT cue found: no line looks like 00:00:01,000 --> 00:00:02,000")
    ends = [_body_end(lines, place, text) for place, _ in timings[1:]] + [len(lines)]
    cues = [
        _cue(number, timing, lines[place], lines[place + 1 : end])
        for number, ((place, timing), end) in enumerate(zip(timings, ends, strict=True), 1)
    ]
    line_end = _LINE_END.match(text, lines[timings[0][0]].end())
    return Document(text, tuple(cues), partial(_spell, line_end[0] if line_end else "\n"))


def _timing_of(line: re.Match[str], text: str) -> re.Match[str] | None:
    timing = _TIMING.fullmatch(line[0])
    if not timing and _BROKEN_TIMING.match(line[0]):
        number = len(_LINE_END.findall(text, 0, line.start())) + 1
        raise BadInput(f"line {number}: cannot read the times in {line[0].strip()[:80]!r}")
    return timing


def _body_end(lines: list[re.Match[str]], next_timing: int, text: str) -> int:
    """A number above a timing line belongs to it, unless a blank line shows it to be dialogue."""
    above = lines[next_timing - 1]
    if not _NUMBER.fullmatch(above[0]):
        return next_timing

    def blank_before(place: int) -> bool:
        return len(_LINE_END.findall(text, lines[place - 1].end(), lines[place].start())) > 1

    is_dialogue = blank_before(next_timing) and not blank_before(next_timing - 1)
    return next_timing if is_dialogue else next_timing - 1


def _cue(
    number: int, timing: re.Match[str], timing_line: re.Match[str], body: list[re.Match[str]]
) -> Cue:
    span = (body[0].start(), body[-1].end()) if body else (timing_line.end(), timing_line.end())
    times = timing.groups("0")
    content = _styled("\n".join(line[0] for line in body))
    return Cue(number, _time_ms(*times[:4]), _time_ms(*times[4:]), content, span)


def _time_ms(hours: str, minutes: str, seconds: str, fraction: str) -> int:
    # Left to itself, pysrt reads ",5" as 5 ms.
    milliseconds = int(fraction[:3].ljust(3, "0"))
    return int(SubRipTime(int(hours), int(minutes), int(seconds), milliseconds).ordinal)


def _styled(raw: str) -> Styled:
    runs: list[tuple[str, Marks]] = []
    stack: Marks = ()
    position = 0
    for tag in _MARKUP.finditer(raw):
        runs.append((raw[position : tag.start()], stack))
        position = tag.end()
        closing = f"</{tag[2]}>" if tag[2] else ""
        if not tag[1]:
            stack += (Mark(tag[0], closing),)
        elif opened := [
            i for i, mark in enumerate(stack) if mark.closing.lower() == closing.lower()
        ]:
            stack = stack[: opened[-1]] + stack[opened[-1] + 1 :]
    runs.append((raw[position:], stack))
    # An override with no text after it, such as a final {\an8}, applies to the whole cue.
    used = {mark for text, marks in runs if text.strip() for mark in marks}
    trailing = tuple(mark for mark in stack if not mark.closing and mark not in used)
    styled = Styled.of_runs(runs)
    return styled.within(trailing) if trailing else styled


def _spell(line_end: str, content: Styled) -> str:
    return content.render(_escape).replace("\n", line_end)


def _escape(text: str) -> str:
    return _SYNTAX.sub(lambda found: _LOOK_ALIKES[found[0]], text)
