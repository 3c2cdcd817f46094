"""Those who assess a script: the readers who fill the ledger, the auditor and the arbiter."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from subtroupe.actors.room.consulting import Fields, Member, Unusable, clean, quoted
from subtroupe.events.room import PatternsFound, Rated, Remarked
from subtroupe.events.room_orders import FillLedger, FindPatterns, Rate, Reading, ReviewLedger
from subtroupe.events.stored import Decision
from subtroupe.events.story import Aspect, Grade, Remark, Trope

SCRIPT_JUDGE, AUDITOR, ARBITER = "script-judge", "auditor", "arbiter"
# Each judge covers everything, but starts from another side, so that they do not write as one.
STANCES = "a continuity editor", "a producer", "a viewer"
_MOST_REMARKS = 16


class Pattern(Struct):
    quote: str
    trope: Trope


class Patterns(Struct):
    summary: str
    patterns: tuple[Pattern, ...]


class Rating(Struct):
    reasons: str
    logic: float
    quality: float


class Entry(Struct):
    kind: Literal["fault", "merit"]
    aspect: Aspect
    episode: int
    quote: str
    text: str
    grade: Literal["S", "A", "B"]


class Entries(Struct):
    entries: tuple[Entry, ...]


class Merged(Struct):
    ids: tuple[int, ...]
    reason: str
    grade: Grade


class Audit(Struct):
    merged: tuple[Merged, ...]


class Ruling(Struct):
    id: int
    reason: str
    grade: Grade


class Rulings(Struct):
    rulings: tuple[Ruling, ...]


class ScriptJudge(Member):
    async def handle(self, order: FindPatterns | Rate | FillLedger) -> Decision:
        fields = _fields(order)
        if isinstance(order, FindPatterns):
            return await self._consult(
                order, "patterns", fields, Patterns, lambda told: _patterns(told, order), 2000
            )
        if isinstance(order, Rate):
            return await self._consult(
                order, "rating", fields, Rating, lambda told: _rated(told, order), 800
            )
        fields["read_as"] = STANCES[order.judge - 1]
        return await self._consult(
            order, "ledger", fields, Entries, lambda told: _entered(told, order), 4000
        )


class Auditor(Member):
    async def handle(self, order: ReviewLedger) -> Decision:
        return await self._consult(
            order, "audit", _fields(order), Audit, lambda told: _audited(told, order), 4000
        )


class Arbiter(Member):
    async def handle(self, order: ReviewLedger) -> Decision:
        return await self._consult(
            order, "arbitration", _fields(order), Rulings, lambda told: _ruled(told, order), 3000
        )


def _fields(order: Reading[Any]) -> Fields:
    remarks = order.remarks if isinstance(order, ReviewLedger) else ()
    return {
        "previously": order.previously,
        "scripts": [{"episode": number, "text": text} for number, text in order.scripts.items()],
        "ledger": [{"id": number, "entry": each} for number, each in enumerate(remarks, 1)],
    }


def _patterns(told: Patterns, order: FindPatterns) -> PatternsFound:
    scripts = list(order.scripts.values())
    tropes = tuple(each.trope for each in told.patterns if quoted(each.quote, scripts))
    if len(tropes) < len(told.patterns) / 2:
        raise Unusable("its quotations are not word for word in the script")
    return PatternsFound(order.work, clean(told.summary), tropes)


def _rated(told: Rating, order: Rate) -> Rated:
    if not (0 <= told.logic <= 100 and 0 <= told.quality <= 100):
        raise Unusable("a mark is not from 0 to 100")
    return Rated(order.work, {"logic": told.logic, "quality": told.quality})


def _entered(told: Entries, order: FillLedger) -> Remarked:
    remarks, entries = [], told.entries[:_MOST_REMARKS]
    for e in entries:
        having = [n for n, script in order.scripts.items() if quoted(e.quote, [script])]
        if having:
            number = e.episode if e.episode in having else having[0]
            told_of = clean(e.text), number, clean(e.quote), (order.judge,)
            remarks.append(Remark(e.kind, e.aspect, e.grade, *told_of))
    if len(remarks) < len(entries) / 2:
        raise Unusable("its quotations are not word for word in the scripts")
    return Remarked(order.work, tuple(remarks), len(entries) - len(remarks))


def _audited(told: Audit, order: ReviewLedger) -> Remarked:
    """Each entry counts once. One that the auditor passes over goes to the arbiter."""
    left, remarks = dict(enumerate(order.remarks, 1)), []
    for merged in told.merged:
        ids = [n for n in dict.fromkeys(merged.ids) if n in left]
        same = [
            left.pop(n) for n in ids if order.remarks[n - 1].kind == order.remarks[ids[0] - 1].kind
        ]
        if same:
            judges = tuple(sorted({judge for each in same for judge in each.judges}))
            dispute = _dispute(same, judges, merged)
            remarks.append(replace(same[0], grade=merged.grade, judges=judges, dispute=dispute))
    if len(left) > len(order.remarks) / 2:
        raise Unusable("it leaves out most of the entries")
    remarks += [replace(each, dispute="the auditor passed it over") for each in left.values()]
    return Remarked(order.work, tuple(remarks))


def _dispute(same: Sequence[Remark], judges: Sequence[int], merged: Merged) -> str:
    grades = sorted({each.grade for each in same})
    is_overruled = merged.grade == "dismissed" and (len(judges) > 1 or "S" in grades)
    if is_overruled or {"S", "B"} <= {*grades, merged.grade}:
        return (
            f"graded {' and '.join(grades)}; the auditor has {merged.grade}: {clean(merged.reason)}"
        )
    return ""


def _ruled(told: Rulings, order: ReviewLedger) -> Remarked:
    rulings = {ruling.id: ruling for ruling in told.rulings}
    if lacking := set(range(1, len(order.remarks) + 1)) - rulings.keys():
        raise Unusable(f"entry {min(lacking)} has no ruling")
    settled = (
        replace(each, grade=rulings[number].grade, ruling=clean(rulings[number].reason))
        for number, each in enumerate(order.remarks, 1)
    )
    return Remarked(order.work, tuple(settled))
