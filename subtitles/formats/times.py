"""Clock times as people spell them in SubRip, WebVTT and ASS."""

import re

from pysrt import SubRipTime

from subtroupe.subtitles.document import clock

TIME = r"(?:(\d{1,3})[:：] ?)?(\d{1,3})[:：] ?(\d{1,2})(?:[,.:;，] ?(\d{1,6}))?"


def time_ms(hours: str, minutes: str, seconds: str, fraction: str) -> int:
    # Left to itself, pysrt reads ",5" as 5 ms.
    milliseconds = int(fraction[:3].ljust(3, "0"))
    return int(SubRipTime(int(hours), int(minutes), int(seconds), milliseconds).ordinal)


def spell_clock(point: str, ms: int, like: str) -> str:
    """Leaves out the hours where the time that it replaces does."""
    text = clock(ms, point)
    return text.removeprefix("00:") if re.fullmatch(r"\d+:\d+\.\d+", like) else text
