"""TTML's time expressions, which may count frames or ticks at rates that the file states."""

import re
from collections.abc import Mapping

from subtroupe.subtitles.document import clock

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,](\d{1,9})|[:;](\d{1,3})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,18}(?:\.\d+)?)(h|ms|m|s|f|t|)")


class Rates:
    def __init__(self, root: Mapping[str, str]) -> None:
        """Raises ValueError or ZeroDivisionError for a rate that is none."""
        numerator, denominator = map(
            int, re.findall(r"\d+", root.get("frameRateMultiplier", "1 1"))
        )
        frame_ms = 1000 / (int(root.get("frameRate", "30")) * numerator / denominator)
        by_frame = frame_ms / int(root.get("subFrameRate", "1")) if "frameRate" in root else 1000
        tick_ms = 1000 / int(root["tickRate"]) if "tickRate" in root else by_frame
        self._ms = {"h": 3.6e6, "m": 6e4, "s": 1e3, "": 1e3, "ms": 1, "f": frame_ms, "t": tick_ms}

    def read(self, expression: str) -> int:
        """Raises ValueError for what is no time."""
        if time := _CLOCK.fullmatch(expression.strip()):
            hours, minutes, seconds, fraction, frames = time.groups("0")
            whole = int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")
            return round(whole * 1000 + int(frames) * self._ms["f"])
        if offset := _OFFSET.fullmatch(expression.strip()):
            return round(float(offset[1]) * self._ms[offset[2]])
        raise ValueError(expression)

    def spell(self, ms: int, like: str) -> str:
        """Profiles such as IMSC ask for one kind of expression throughout a file."""
        if offset := _OFFSET.fullmatch(like.strip()):
            unit = offset[2]
            return f"{int(ms / self._ms[unit])}{unit}" if unit in ("f", "t") else f"{ms / 1000}s"
        if (time := _CLOCK.fullmatch(like.strip())) and time[5]:
            return f"{clock(ms)[:-4]}:{int(ms % 1000 / self._ms['f']):02}"
        return clock(ms, ".")
