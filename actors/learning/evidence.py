"""What a trial's marks say about each translator and route."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

from subtroupe.events.assignments import Case
from subtroupe.events.lessons import Standing
from subtroupe.events.values import Preset

_WEAK_SHARE = 0.1
_MOST_WORST_CASES = 12
MOST_CORRECTIONS = 12


def marks_in(case: Case) -> dict[str, float]:
    """By translator. Empty if the judge gave none, which says nothing about any of them."""
    scored = {c.translator: c.score for c in case.candidates if c.score is not None}
    return dict.fromkeys(case.route.translators, 0.0) | scored if scored else {}


def standings_of(cases: Sequence[Case], preset: Preset) -> tuple[Standing, ...]:
    rounds: defaultdict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for case in cases:
        marks = marks_in(case)
        for translator, mark in marks.items():
            rival = max((m for other, m in marks.items() if other != translator), default=0)
            for route in ("", case.route.kind):
                rounds[route, translator].append((mark, rival))
    return tuple(
        Standing(
            translator,
            route,
            drafts=len(pairs),
            mean=round(sum(mark for mark, _ in pairs) / len(pairs), 2),
            weak=sum(mark < preset.rescue_below for mark, _ in pairs),
            best=sum(mark >= rival for mark, rival in pairs),
            alone=sum(mark > rival for mark, rival in pairs),
        )
        for (route, translator), pairs in sorted(rounds.items())
    )


def weak_translators(standings: Sequence[Standing], preset: Preset) -> tuple[str, ...]:
    return tuple(
        s.translator
        for s in standings
        if not s.route and (s.mean < preset.refine_below or s.weak >= _WEAK_SHARE * s.drafts)
    )


def is_weak(best_marks: Sequence[float], preset: Preset) -> bool:
    """Whether the team as a whole often needs the refiner."""
    return sum(mark < preset.refine_below for mark in best_marks) >= _WEAK_SHARE * len(best_marks)


def telling_cases(cases: Sequence[Case], weak: Sequence[str], preset: Preset) -> tuple[Case, ...]:
    """Those that the user corrected, and each weak translator's worst in turn."""
    marks = [marks_in(case) for case in cases]
    worst_first = [
        sorted((m[name], n) for n, m in enumerate(marks) if m.get(name, 10) < preset.refine_below)
        for name in weak
    ]
    in_turn = dict.fromkeys(n for _, n in filter(None, chain(*zip_longest(*worst_first))))
    corrected = [place for place, case in enumerate(cases) if case.corrected]
    places = {*corrected[:MOST_CORRECTIONS], *list(in_turn)[:_MOST_WORST_CASES]}
    return tuple(cases[place] for place in sorted(places))
