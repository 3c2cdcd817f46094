"""Cuts one text into pieces of given proportions, at the breaks that jar least."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from subtroupe.subtitles.breaks import AFTER_SENTENCE, Break, find_breaks, last_resorts
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.styled import Styled

# In the units of a break's jar: ending a quarter of a piece early or late costs about as much as
# cutting between two words instead of at a comma, and any overflow costs more than any break.
_DRIFT_COST = 40
_HURRY_COST = 3
_OVERFLOW_COST = 70


class Slot(NamedTuple):
    share: float
    room: float
    readable: float = inf  # In the time for which it shows.

    def cost(self, width: float) -> float:
        overflow = _OVERFLOW_COST + width - self.room if width > self.room else 0
        return overflow + _HURRY_COST * (width > self.readable)


def cut(
    styled: Styled, slots: Sequence[Slot], norms: Norms, names: Iterable[str] = ()
) -> list[Styled]:
    """One piece per slot. Where words are fewer than slots, a word stays up for several."""
    if len(slots) == 1:
        return [styled]
    breaks = find_breaks(styled.text, norms, names)
    if len(breaks) + 1 < len(slots):
        words = _pieces(styled, breaks)
        return [words[piece * len(words) // len(slots)] for piece in range(len(slots))]
    return _pieces(styled, _cheapest(styled.text, breaks, slots, norms))


def break_lines(
    styled: Styled, norms: Norms, names: Iterable[str] = (), most: int | None = None
) -> list[Styled]:
    """As few balanced lines as hold the text. Text that cannot fit runs over; it is never cut."""
    text, most, limit = styled.text, most or norms.lines, norms.line_chars
    width = norms.width(text)
    if width <= limit or most == 1:
        return [styled]
    breaks = find_breaks(text, norms, names)
    every_break = sorted({b.end: b for b in [*last_resorts(text), *breaks]}.values())
    for count in range(2, min(most, len(every_break) + 1) + 1):
        lines = _pieces(styled, _cheapest(text, every_break, [Slot(1, limit)] * count, norms))
        if all(norms.width(line.text) <= limit for line in lines):
            return lines
    # Text that must run over does so evenly, with slack enough to break at a phrase.
    count = min(most, len(breaks) + 1)
    return cut(styled, [Slot(1, max(width / count * 1.2, limit))] * count, norms, names)


def _cheapest(
    text: str, inner: Sequence[Break], slots: Sequence[Slot], norms: Norms
) -> list[Break]:
    breaks = [Break(0, 0, 0), *inner, Break(len(text), len(text), 0)]
    width_to = list(accumulate(map(norms.width, text), initial=0.0))
    total, shares = max(width_to[-1], 1), [slot.share for slot in slots]
    aims = [total * share / sum(shares) for share in accumulate(shares)]
    # The cheapest way found so far to end a piece at each break: its cost, and its breaks.
    paths: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, ())}
    for piece, (aim, slot) in enumerate(zip(aims, slots, strict=True)):
        last_end = len(breaks) - len(slots) + piece
        ends = [last_end] if piece == len(slots) - 1 else range(piece + 1, last_end + 1)
        extended = {}
        for end in ends:
            reached = width_to[breaks[end].end]
            drift = (reached - aim) * len(slots) / total
            cost, path = min(
                (cost + slot.cost(reached - width_to[breaks[start].start]), path)
                for start, (cost, path) in paths.items()
                if start < end
            )
            # A piece that ends with a sentence is read as a whole, so its size matters less.
            weight = _DRIFT_COST / (3 if breaks[end].jar == AFTER_SENTENCE else 1)
            extended[end] = (cost + breaks[end].jar + weight * drift**2, (*path, end))
        paths = extended
    return [breaks[place] for place in paths[len(breaks) - 1][1][:-1]]


def _pieces(styled: Styled, breaks: Sequence[Break]) -> list[Styled]:
    edges = [Break(0, 0, 0), *breaks, Break(len(styled.text), 0, 0)]
    return [styled[before.start : after.end] for before, after in pairwise(edges)]
