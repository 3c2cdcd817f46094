"""Asking again: in smaller groups about the sentences with no usable answer, or as a whole."""

from collections.abc import Awaitable, Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from subtroupe.actors.gateway.calls import CUT_OFF, TOO_LONG
from subtroupe.actors.questions import Answer, Answered, Inquiry, Model, Question
from subtroupe.actors.together import together
from subtroupe.events.values import Rejection

# The largest group of each retry. Going down to one keeps a refused line from sinking its scene.
RETRY_GROUP_SIZES = (4, 1)
SHIFTED = "it translates a neighbouring line"
_TRIAL_SENTENCES = 3
_LEAST_HALF = 3


class HasId(Protocol):
    @property
    def id(self) -> int: ...


Item = TypeVar("Item")
Merging = TypeVar("Merging", bound=Struct)
Numbered = TypeVar("Numbered", bound=HasId)
# Takes each sentence's item out of an answer, or says why it cannot be used.
Read = Callable[[Answer, tuple[int, ...]], Awaitable[Mapping[int, Item | Rejection]]]


@dataclass
class Harvest(Generic[Answer, Item]):
    items: dict[int, Item] = field(default_factory=dict)
    answers: list[Answer] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)


async def ask_for_each(
    model: Model,
    question: Question[Answer],
    read: Read[Answer, Item],
    group_size: int | None = None,
    retries: Sequence[int] = RETRY_GROUP_SIZES,
) -> Harvest[Answer, Item]:
    harvest: Harvest[Answer, Item] = Harvest()
    reasons: dict[int, str] = {}

    async def ask(groups: Sequence[tuple[int, ...]], retry: int) -> None:
        results = await together(_ask(model, question, read, g, retry, reasons) for g in groups)
        for part in results:
            harvest.items |= part.items
            harvest.answers += part.answers
            harvest.rejections += part.rejections
            harvest.calls += part.calls
            reasons.update((rejection.sentence, rejection.reason) for rejection in part.rejections)

    ids = question.work.sentences
    for retry, most in enumerate([group_size or len(ids), *retries]):
        wanted = [number for number in ids if number not in harvest.items]
        # A shift in a small group is hard to see, and on its own a line has nowhere to go.
        alone = [(number,) for number in wanted if reasons.get(number) == SHIFTED]
        groups = alone + even_groups([n for n in wanted if reasons.get(n) != SHIFTED], most)
        if retry > 1 and not harvest.items and len(groups) > _TRIAL_SENTENCES:
            # A model that has failed every line twice gets a few more tries, not one for each.
            trial = groups[:: len(groups) // _TRIAL_SENTENCES][:_TRIAL_SENTENCES]
            await ask(trial, retry)
            groups = [group for group in groups if harvest.items and group not in trial]
        await ask(groups, retry)
    return harvest


async def ask_whole(
    model: Model,
    question: Inquiry[Answer],
    fault_in: Callable[[Answer], str] = lambda _: "",
    hopeless: Container[str] = (),
    tries: int = 2,
) -> Answered[Answer]:
    """For a question that is not about each sentence, and so is just asked again."""
    calls: tuple[str, ...] = ()
    for retry in range(tries):
        told = await model.ask(replace(question, work=replace(question.work, retry=retry)))
        calls += told.calls
        failure = told.failure if told.answer is None else fault_in(told.answer)
        if not failure:
            return replace(told, calls=calls)
        if failure in hopeless:
            break
        question = replace(question, turned_down={0: failure})
    return Answered(None, failure, calls)


async def ask_in_halves(model: Model, question: Question[Merging]) -> Answered[Merging]:
    """For a model with a small context. Lists are joined, and of two texts the first stands."""
    told, passage = await ask_whole(model, question, hopeless=(TOO_LONG,)), question.passage
    middle = len(passage.sentences) // 2
    if told.failure not in (TOO_LONG, CUT_OFF) or middle < _LEAST_HALF:
        return told
    halves = await together(
        ask_in_halves(
            model,
            replace(
                question,
                work=replace(question.work, sentences=tuple(s.id for s in half)),
                passage=replace(passage, sentences=half, before=(), after=()),
            ),
        )
        for half in (passage.sentences[:middle], passage.sentences[middle:])
    )
    calls = told.calls + halves[0].calls + halves[1].calls
    first, second = (half.answer for half in halves)
    if first is None or second is None:
        return replace(halves[first is None], calls=calls)
    pairs = zip(astuple(first), astuple(second), strict=True)
    joined = (a + b if isinstance(a, tuple) else a or b for a, b in pairs)
    return Answered(type(first)(*joined), "", calls)


def only_item(items: Iterable[Numbered], number: int) -> Numbered | Rejection:
    found = [item for item in items if item.id == number]
    if len(found) == 1:
        return found[0]
    return Rejection(
        number, "the reply gave it more than once" if found else "the reply left it out"
    )


def even_groups(items: Sequence[Item], most: int) -> list[tuple[Item, ...]]:
    """As few as can be, in order, and of nearly one size."""
    size, count = len(items), -(-len(items) // max(most, 1))
    return [tuple(items[size * n // count : size * (n + 1) // count]) for n in range(count)]


async def _ask(
    model: Model,
    question: Question[Answer],
    read: Read[Answer, Item],
    ids: tuple[int, ...],
    retry: int,
    reasons: Mapping[int, str],
) -> Harvest[Answer, Item]:
    work = replace(question.work, sentences=ids, retry=retry)
    turned_down = {number: reasons[number] for number in ids if number in reasons}
    answered = await model.ask(replace(question, work=work, turned_down=turned_down))
    if answered.answer is None:
        failed = [Rejection(number, answered.failure) for number in ids]
        return Harvest(rejections=failed, calls=list(answered.calls))
    found = await read(answered.answer, ids)
    return Harvest(
        {number: item for number in ids if not isinstance(item := found[number], Rejection)},
        [answered.answer],
        [item for number in ids if isinstance(item := found[number], Rejection)],
        list(answered.calls),
    )
