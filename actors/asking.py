"""Asks about some sentences, then again in smaller groups about those with no usable answer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from msgspec.structs import replace

from subtroupe.actors.questions import Answer, Model, Question
from subtroupe.actors.together import together
from subtroupe.events.values import Rejection

# The largest group of each retry. Going down to one keeps a refused line from sinking its scene.
RETRY_GROUP_SIZES = (4, 1)


class HasId(Protocol):
    @property
    def id(self) -> int: ...


Item = TypeVar("Item")
Numbered = TypeVar("Numbered", bound=HasId)


@dataclass
class Harvest(Generic[Answer, Item]):
    items: dict[int, Item] = field(default_factory=dict)
    answers: list[Answer] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)

    def add(self, other: "Harvest[Answer, Item]") -> None:
        self.items |= other.items
        self.answers += other.answers
        self.rejections += other.rejections
        self.calls += other.calls


async def ask_for_each(
    model: Model,
    question: Question[Answer],
    read: Callable[[Answer, int], Item | Rejection],
    group_size: int | None = None,
    retries: Sequence[int] = RETRY_GROUP_SIZES,
) -> Harvest[Answer, Item]:
    """`read` takes one sentence's item out of an answer, or says why it cannot be used."""

    async def ask_group(ids: tuple[int, ...], retry: int) -> Harvest[Answer, Item]:
        work = replace(question.work, sentences=ids, retry=retry)
        answered = await model.ask(replace(question, work=work))
        harvest: Harvest[Answer, Item] = Harvest(calls=list(answered.calls))
        if answered.answer is None:
            harvest.rejections = [Rejection(number, answered.failure) for number in ids]
        else:
            harvest.answers = [answered.answer]
            for number in ids:
                item = read(answered.answer, number)
                if isinstance(item, Rejection):
                    harvest.rejections.append(item)
                else:
                    harvest.items[number] = item
        if retry < len(retries):
            failed = tuple(rejection.sentence for rejection in harvest.rejections)
            harvest.add(await ask_groups(failed, retries[retry], retry + 1))
        return harvest

    async def ask_groups(ids: tuple[int, ...], most: int, retry: int) -> Harvest[Answer, Item]:
        count = -(-len(ids) // most)
        groups = [ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count)]
        harvest: Harvest[Answer, Item] = Harvest()
        for part in await together(ask_group(group, retry) for group in groups):
            harvest.add(part)
        return harvest

    ids = question.work.sentences
    return await ask_groups(ids, group_size or len(ids) or 1, 0)


def only_item(items: Iterable[Numbered], number: int) -> Numbered | Rejection:
    found = [item for item in items if item.id == number]
    if len(found) == 1:
        return found[0]
    return Rejection(
        number, "the reply gave it more than once" if found else "the reply left it out"
    )
