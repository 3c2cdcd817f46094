"""Cuts one text into pieces of given proportions, at the breaks that jar least."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from subtroupe.subtitles.breaks import Break, find_breaks
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.styled import Styled

# In the units of a break's jar: ending a quarter of a piece early or late costs about as much as
# cutting between two words instead of at a comma, and any overflow costs more than any break.
_DRIFT_COST = 40
_OVERFLOW_COST = 30


def cut(
    styled: Styled,
    shares: Sequence[float],
    room: Sequence[float],
    norms: Norms,
    names: Iterable[str] = (),
) -> list[Styled]:
    """One piece per share. Where words are fewer than pieces, a word stays up for several."""
    text = styled.text
    if len(shares) == 1:
        return [styled]
    breaks = [Break(0, 0, 0), *find_breaks(text, norms, names), Break(len(text), len(text), 0)]
    if len(breaks) - 1 < len(shares):
        words = [styled[a.start : b.end] for a, b in pairwise(breaks)]
        return [words[piece * len(words) // len(shares)] for piece in range(len(shares))]

    width_to = list(accumulate(map(norms.width, text), initial=0.0))
    total = max(width_to[-1], 1)
    aims = [total * share / sum(shares) for share in accumulate(shares)]
    # The cheapest way found so far to end a piece at each break: its cost, and its breaks.
    paths: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, (0,))}
    for piece, (aim, limit) in enumerate(zip(aims, room, strict=True)):
        last_end = len(breaks) - len(shares) + piece
        ends = [last_end] if piece == len(shares) - 1 else range(piece + 1, last_end + 1)
        extended = {}
        for end in ends:
            reached = width_to[breaks[end].end]
            drift = (reached - aim) * len(shares) / total
            cost, path = min(
                (cost + _overflow(reached - width_to[breaks[start].start], limit), path)
                for start, (cost, path) in paths.items()
                if start < end
            )
            extended[end] = (cost + breaks[end].jar + _DRIFT_COST * drift**2, (*path, end))
        paths = extended
    _, path = paths[len(breaks) - 1]
    return [styled[breaks[a].start : breaks[b].end] for a, b in pairwise(path)]


def break_lines(styled: Styled, norms: Norms, names: Iterable[str] = ()) -> list[Styled]:
    """As few balanced lines as hold the text. Text that cannot fit runs over; it is never cut."""
    width = norms.width(styled.text)
    count = min(
        norms.lines, int(-(-width // norms.line_chars)), len(find_breaks(styled.text, norms)) + 1
    )
    if count <= 1:
        return [styled]
    # Text that must run over does so evenly, with slack enough to break at a phrase.
    fits = width <= count * norms.line_chars + count - 1
    limit = norms.line_chars if fits else width / count * 1.2
    return cut(styled, [1] * count, [limit] * count, norms, names)


def _overflow(width: float, limit: float) -> float:
    return _OVERFLOW_COST + width - limit if width > limit else 0
