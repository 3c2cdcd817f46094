"""The archivist: records what a script establishes. Nothing is kept without a true quotation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Literal, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from subtroupe.actors.room.consulting import Fields, Member, Unusable, clean, quoted
from subtroupe.actors.room.dramaturg import goal_fields
from subtroupe.actors.room.outliner import people_in, terms_in
from subtroupe.events.room import Archived, ContinuityChecked
from subtroupe.events.room_orders import Archive, CheckContinuity
from subtroupe.events.stored import Decision
from subtroupe.events.story import Coinage, Memo, Person, Quote, Record, State
from subtroupe.projections.room.goals import ENDING
from subtroupe.subtitles.screenplay import Scene, lines_of
from subtroupe.subtitles.terms import mention_test

ARCHIVIST = "archivist"
_MOST_MEMOS, _MOST_STATES, _MOST_NAMES = 8, 10, 4
_MOST_MEMO_CHARS = 240
_MOST_LINKS = 3


class Quoting(Protocol):
    @property
    def quote(self) -> str: ...


Q = TypeVar("Q", bound=Quoting)


class Noted(Struct):
    kind: Literal["event", "clue", "foreshadowing"]
    text: str
    quote: str
    importance: int
    goals: tuple[str, ...]
    same_as: str = ""


class Borne(Struct):
    label: str
    quote: str


class Changed(State, frozen=True):
    quote: str


class Finding(Struct):
    text: str
    quote: str


class Archiving(Struct):
    summary: str
    memories: tuple[Noted, ...] = ()
    pay_offs: tuple[Borne, ...] = ()
    goals_met: tuple[Borne, ...] = ()
    world: tuple[Changed, ...] = ()
    new_characters: tuple[Person, ...] = ()
    new_terms: tuple[Coinage, ...] = ()
    departures: tuple[Finding, ...] = ()


class Conflicts(Struct):
    conflicts: tuple[Finding, ...]


class Archivist(Member):
    async def handle(self, order: Archive | CheckContinuity) -> Decision:
        if isinstance(order, Archive):
            return await self._consult(
                order,
                "archive",
                _fields(order),
                Archiving,
                lambda told: _archived(told, order),
                4000,
            )
        fields = {
            "no_longer": order.no_longer,
            "now": order.now,
            "script": _script(order.scenes),
        }
        return await self._consult(
            order, "continuity", fields, Conflicts, lambda told: _checked(told, order), 800
        )


def _fields(order: Archive) -> Fields:
    own, earlier = order.commission, order.earlier or Record()
    return {
        "episode": own.episode,
        "characters": [person.name for person in own.cast],
        "terms": [each.term for each in own.terms],
        "world": [[state.subject, state.aspect, state.value] for state in own.world],
        "goals": goal_fields(order.goals),
        "set_ups": [{"label": memo.label, "text": memo.text} for memo in order.set_ups],
        "plan": own.plan,
        "earlier_memories": [{"label": memo.label, "text": memo.text} for memo in earlier.memos],
        "earlier_world": [[state.subject, state.aspect, state.value] for state in earlier.world],
        "script": _script(order.scenes),
    }


def _script(scenes: Sequence[Scene]) -> list[Fields]:
    return [{"scene": s.heading, "lines": [line.spoken for line in s.lines]} for s in scenes]


def _founded(items: Iterable[Q], order: Archive | CheckContinuity) -> list[tuple[Q, Quote]]:
    """A quotation may have the speaker's name before it."""
    lines = lines_of(order.scenes)
    plain, spoken = [line.text for line in lines], [line.spoken for line in lines]
    found = ((item, quoted(item.quote, plain) or quoted(item.quote, spoken)) for item in items)
    return [(item, quote) for item, quote in found if quote]


def _archived(told: Archiving, order: Archive) -> Archived:
    claims: list[Quoting] = [*told.memories, *told.pay_offs, *told.goals_met, *told.world]
    unfounded = len(claims) - len(_founded(claims, order))
    if unfounded > len(claims) / 2 or not clean(told.summary):
        raise Unusable("it needs a summary, and quotations that are word for word in the script")
    is_there = mention_test(" ".join(line.spoken for line in lines_of(order.scenes)))
    known = {p.name for p in order.commission.cast} | {t.term for t in order.commission.terms}

    def is_new(name: str) -> bool:
        return name not in known and is_there(name.lower())

    def borne_out(items: Sequence[Borne], labels: Iterable[str]) -> dict[str, Quote]:
        wanted, found = set(labels), _founded(items, order)
        return {each.label.strip(): quote for each, quote in found if each.label.strip() in wanted}

    world = (
        State(s.kind, clean(s.subject, 80), clean(s.aspect, 80), clean(s.value, _MOST_MEMO_CHARS))
        for s, _ in _founded(told.world, order)
    )
    record = Record(
        summary=clean(told.summary),
        memos=tuple(_memos(told.memories, order)),
        pay_offs=borne_out(told.pay_offs, (memo.label for memo in order.set_ups)),
        goals_met=borne_out(told.goals_met, order.goals),
        world=tuple(state for state in world if state.subject)[:_MOST_STATES],
        characters=tuple(p for p in people_in(told.new_characters) if is_new(p.name))[:_MOST_NAMES],
        terms=tuple(each for each in terms_in(told.new_terms) if is_new(each.term))[:_MOST_NAMES],
        departure=clean(" ".join(each.text for each, _ in _founded(told.departures, order))),
        unfounded=unfounded,
    )
    return Archived(order.work, record)


def _memos(told: Sequence[Noted], order: Archive) -> Iterator[Memo]:
    """After a rewrite, one that still holds keeps its label, and so all that refers to it."""
    number, places = order.commission.episode, count(order.next_memo)
    earlier = {memo.label: memo for memo in order.earlier.memos} if order.earlier else {}
    found = sorted(_founded(told, order), key=lambda pair: -pair[0].importance)
    for noted, quote in sorted(found[:_MOST_MEMOS], key=lambda pair: pair[1].line):
        text = clean(noted.text, _MOST_MEMO_CHARS)
        twin = next((label for label, memo in earlier.items() if memo.text == text), "")
        goals = tuple(dict.fromkeys(g.strip() for g in noted.goals if g.strip() in order.goals))
        if same := earlier.pop(twin or noted.same_as.strip(), None):
            yield replace(same, quote=quote)
        elif text:
            # One that names no goal serves the ending.
            links = goals[:_MOST_LINKS] or (ENDING,) * (ENDING in order.goals)
            importance = min(max(noted.importance, 1), 5)
            yield Memo(
                f"M{number}.{next(places)}", number, noted.kind, text, quote, importance, links
            )


def _checked(told: Conflicts, order: CheckContinuity) -> ContinuityChecked:
    found = _founded(told.conflicts, order)
    if told.conflicts and not found:
        raise Unusable("its quotations are not word for word in the script")
    return ContinuityChecked(order.work, clean(" ".join(each.text for each, _ in found)))
