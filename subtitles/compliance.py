"""Where cues fall outside the norms of their language."""

from collections.abc import Iterator, Sequence

from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.repeats import find_repeats, shown_until

# What a translation can mend, and what only other timings can.
LINE, LINES, SPEED = "line", "lines", "speed"
DURATION, OVERLAP = "duration", "overlap"


def breaches(cues: Sequence[Cue], norms: Norms) -> Iterator[tuple[int, str, str]]:
    """A cue's number, the kind of breach, and its details. Signs and effects are exempt."""
    by_time = sorted(filter(is_dialogue, cues), key=lambda cue: cue.start_ms)
    repeats = find_repeats(by_time, lambda cue: cue.content.text)
    # Layers and frames that show the same words without a gap are one cue to the viewer.
    ends = {cue.number: shown_until(cue, repeats.get(cue.number, ())) for cue in by_time}
    folded = {c.number for n, later in repeats.items() for c in later if c.end_ms <= ends[n]}
    showing: dict[tuple[str, bool], Cue] = {}
    for cue in by_time:
        if cue.number in folded:
            continue
        for kind, detail in _own_breaches(cue, (ends[cue.number] - cue.start_ms) / 1000, norms):
            yield cue.number, kind, detail
        before = showing.get((cue.style, cue.top))
        if before and before.end_ms > cue.start_ms:
            yield cue.number, OVERLAP, f"it starts before cue {before.number} ends"
        showing[cue.style, cue.top] = cue


def is_dialogue(cue: Cue) -> bool:
    return not cue.is_sign and not cue.copied_as and bool(cue.content.text.strip())


def line_widths(text: str, norms: Norms) -> list[float]:
    return [norms.width(line.strip()) for line in text.strip().split("\n")]


def reading_speed(widths: Sequence[float], seconds: float) -> float:
    return round(sum(widths) / seconds, 1) if seconds > 0 else 0


def _own_breaches(cue: Cue, seconds: float, norms: Norms) -> Iterator[tuple[str, str]]:
    widths = line_widths(cue.content.text, norms)
    if max(widths) > norms.line_chars:
        yield LINE, f"a line of {max(widths):g} characters, over {norms.line_chars}"
    if len(widths) > norms.lines:
        yield LINES, f"{len(widths)} lines, over {norms.lines}"
    if seconds <= 0:
        yield DURATION, "it does not end after it starts"
        return
    if (speed := reading_speed(widths, seconds)) > norms.chars_per_second:
        yield SPEED, f"{speed:g} characters a second, over {norms.chars_per_second:g}"
    if seconds < norms.shortest_seconds:
        yield DURATION, f"shown for {seconds:g} s, under {norms.shortest_seconds:g}"
    if seconds > norms.longest_seconds:
        yield DURATION, f"shown for {seconds:g} s, over {norms.longest_seconds:g}"
