"""How new a trope is, and how much a story's tropes repeat."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log
from statistics import fmean
from typing import get_args

from msgspec.structs import astuple

from subtroupe.events.story import Method, Outcome, Response, Trope

_PARTS = 4
_WORN = 6


def novelty(trope: Trope, bank: Iterable[Trope]) -> float:
    """The share of its parts in which it differs from the nearest in the bank."""
    shared = (sum(a == b for a, b in zip(astuple(trope), astuple(t), strict=True)) for t in bank)
    return 1 - max(shared, default=0) / _PARTS


def worn(bank: Sequence[Trope]) -> list[str]:
    """The commonest mechanisms, and among equals the latest."""
    counts = Counter(f"{trope.method} > {trope.outcome}" for trope in reversed(bank))
    return [mechanism for mechanism, _ in counts.most_common(_WORN)]


def repetition(tropes: Sequence[Trope], size: int) -> float | None:
    """The share of the runs of so many parts that an earlier trope had already."""
    starts = range(_PARTS - size + 1)
    grams = [(start, astuple(t)[start : start + size]) for t in tropes for start in starts]
    return 1 - len(set(grams)) / len(grams) if grams else None


def conditional_entropy(tropes: Sequence[Trope]) -> float | None:
    """The mean over method given cause, outcome given method, and response given outcome."""
    links = [
        _entropy([astuple(trope)[place : place + 2] for trope in tropes], len(get_args(kind)))
        for place, kind in enumerate((Method, Outcome, Response))
    ]
    defined = [link for link in links if link is not None]
    return fmean(defined) if defined else None


def _entropy(pairs: Iterable[tuple[str, ...]], choices: int) -> float | None:
    """Each condition's is divided by the most that it could be. One seen once tells nothing."""
    followers = defaultdict[str, Counter[str]](Counter)
    for given, follower in pairs:
        followers[given][follower] += 1
    supported = [(c.total(), c.values()) for c in followers.values() if c.total() > 1]
    shares = [
        sum(n / total * log(total / n) for n in counts) / log(min(total, choices))
        for total, counts in supported
    ]
    return fmean(shares, [total for total, _ in supported]) if supported else None
