"""Finds the lines of a reply that translate a neighbour of the sentence whose id they bear.

Without reading them, a translation is tied to its source by its length, by how it ends, and by the
names, figures and tags that the two share.
"""

import re
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

from subtroupe.subtitles.inline_tags import untagged

_ANCHOR = re.compile(r"<\w+>|\d+|[♪\[]|[^\W\d_]{4,}|\b[A-Z][a-z]{2}\b")
_ENDINGS = dict.fromkeys("?？؟", "?") | dict.fromkeys("!！", "!") | dict.fromkeys(".。।", ".")
# Costs are in units of log likelihood.
_LENGTH_SPREAD = 0.22
_SLIP_COST = 12.0
_SLIP_COST_AT_A_GAP = 4.0  # A reply that has lost a line has very likely slipped too.
_ODD_COST = 6.0


class _Traits(NamedTuple):
    length: int
    is_question: bool
    ending: str
    anchors: frozenset[str]


def shifted_lines(
    sources: Mapping[int, str], texts: Mapping[int, str], asked: Sequence[int]
) -> set[int]:
    """`sources` has the sentences that were asked for, and the neighbours shown with them."""
    given = [number for number in asked if number in texts]
    if not given:
        return set()
    theirs = {number: _traits(text) for number, text in sources.items()}
    ours = {number: _traits(texts[number]) for number in given}
    ratio = sum(ours[n].length for n in given) / sum(theirs[n].length for n in given)
    slip = _SLIP_COST if len(given) == len(asked) else _SLIP_COST_AT_A_GAP
    order = [asked[0] - 1, *asked, asked[-1] + 1]
    # The cheapest reading so far that ends at each offset, and the lines that it takes as shifted.
    paths: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, ())}
    for place, number in enumerate(asked, 1):
        if number not in ours:
            continue
        extended = {}
        for offset in (0, 1, -1):
            cost, shifted = min(
                (cost + (0 if was == offset or not offset else slip / (1 + abs(was))), shifted)
                for was, (cost, shifted) in paths.items()
            )
            source = theirs.get(order[place + offset])
            cost += _cost(source, ours[number], ratio) if source else _ODD_COST
            extended[offset] = cost, (*shifted, number) if offset else shifted
        paths = extended
    return set(min(paths.values())[1])


def _traits(text: str) -> _Traits:
    plain = untagged(text).rstrip(" \"'”“»)")
    return _Traits(
        max(len(plain), 1),
        any(mark in plain for mark in "?？؟"),
        _ENDINGS.get(plain[-1:], ""),
        frozenset(word[:5].lower() for word in _ANCHOR.findall(text)),
    )


def _cost(source: _Traits, text: _Traits, ratio: float) -> float:
    # A few characters either way mean little in a short line.
    stretch = log((text.length / ratio + 8) / (source.length + 8)) / _LENGTH_SPREAD
    return (
        min(stretch**2 / 2, 4.5)
        + 3.0 * (source.is_question != text.is_question)
        + 1.0 * (source.ending != text.ending)
        - 2.5 * min(len(source.anchors & text.anchors), 2)
    )
