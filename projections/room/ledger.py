"""The score that a ledger of faults and merits comes to."""

from collections.abc import Iterable

from subtroupe.events.story import Aspect, Remark

_START = 90
_POINTS = {"fault": {"S": -10, "A": -6, "B": -4}, "merit": {"S": 3, "A": 1}}


def ledger_score(remarks: Iterable[Remark], aspect: Aspect) -> float:
    points = sum(_POINTS[r.kind].get(r.grade, 0) for r in remarks if r.aspect == aspect)
    return min(max(_START + points, 0), 100)
