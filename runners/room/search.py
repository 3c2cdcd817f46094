"""The tree search for the events that lead to one anchor. Siblings are expanded side by side."""

from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.actors.room.critic import CRITIC
from subtroupe.actors.room.plotter import PLOTTER
from subtroupe.actors.together import together
from subtroupe.events.room import BranchesMarked, LegChosen
from subtroupe.events.room_orders import Fork, MarkChains, MarkEvents, ProposeEvents
from subtroupe.events.story import Branch, Craft, Leg
from subtroupe.projections.room.pacing import steps_of
from subtroupe.projections.room.story import Story
from subtroupe.runners.room.sitting import RoomTake, Stuck

_EVENTS_SO_FAR = 6


class _Subtree(NamedTuple):
    marked: list[BranchesMarked]
    ends: list[tuple[int, ...]]


async def search_leg(take: RoomTake, story: Story, depth: int, craft: Craft) -> LegChosen:
    piece = _piece(len(story.legs), ())
    if not depth:
        return LegChosen(take.work(piece), Leg((), ()), causes=take.cited([]))
    so_far = [step.event for step in steps_of(story.outline, story.legs)[-_EVENTS_SO_FAR:]]
    bank = [branch.trope for leg in story.legs for branch in leg.chosen]
    root = Fork(story.outline, len(story.legs), tuple(so_far), (), depth, tuple(bank), craft)
    marked, ends = await _grow(take, root, [])
    leg = Leg(tuple(branch for each in marked for branch in each.branches), ())
    ranked = await take.ask(MarkChains, CRITIC, piece, marked, root, leg, tuple(ends))
    return LegChosen(take.work(piece), replace(leg, chains=ranked.chains), causes=(ranked.id,))


async def _grow(take: RoomTake, fork: Fork, causes: list[BranchesMarked]) -> _Subtree:
    marked = await _expand(take, fork, causes)
    kept = _best_first(marked)[: fork.craft.kept]
    if fork.steps_left == 1:
        return _Subtree(marked, [branch.path for branch in kept])

    async def below(branch: Branch) -> _Subtree | Stuck:
        try:
            way, left = (*fork.way, branch), fork.steps_left - 1
            return await _grow(take, replace(fork, way=way, steps_left=left), marked)
        except Stuck as stuck:
            return stuck

    grown = await together(map(below, kept))
    # One branch that the model fails on is no reason to give up the others.
    if not (subtrees := [each for each in grown if isinstance(each, _Subtree)]):
        raise next(each for each in grown if isinstance(each, Stuck))
    return _Subtree(
        marked + [each for subtree in subtrees for each in subtree.marked],
        [end for subtree in subtrees for end in subtree.ends],
    )


async def _expand(take: RoomTake, fork: Fork, causes: list[BranchesMarked]) -> list[BranchesMarked]:
    piece = _piece(fork.anchor, fork.way[-1].path if fork.way else ())
    proposed = await take.ask(ProposeEvents, PLOTTER, piece, causes, fork)
    events = dict(enumerate(proposed.events, 1))
    marked = [await take.ask(MarkEvents, CRITIC, piece, [proposed], fork, events)]
    # Seeded by the node, so that the order in which nodes finish changes nothing.
    if Random(f"{fork.craft.seed}/{piece}").random() < fork.craft.mutation:
        mutated = await take.ask(
            ProposeEvents, PLOTTER, piece, marked, fork, _best_first(marked)[0]
        )
        mutant = {len(events) + 1: mutated.events[0]}
        marked.append(await take.ask(MarkEvents, CRITIC, piece, [mutated], fork, mutant, True))
    return marked


def _best_first(marked: list[BranchesMarked]) -> list[Branch]:
    return sorted((b for each in marked for b in each.branches), key=lambda branch: -branch.score)


def _piece(anchor: int, path: tuple[int, ...]) -> str:
    return "anchor " + ".".join(map(str, (anchor + 1, *path)))
