"""The goals of a story as a dependency tree, and what each episode owes them."""

from collections.abc import Mapping

from msgspec.structs import replace

from subtroupe.events.story import Duty, Goal
from subtroupe.projections.tree import Tree

ENDING = "G"  # Its prerequisites are G1, G2 and so on, and theirs G1.1, G1.2.


def tree_of(goals: Mapping[str, Goal]) -> Tree[str]:
    """A dropped goal stays in it, so that its memories still serve those above."""
    return Tree(ENDING, {label: goal.parent for label, goal in goals.items() if goal.parent})


def new_label(parent: str, goals: Mapping[str, Goal]) -> str:
    place = sum(goal.parent == parent for goal in goals.values()) + 1
    return f"{parent}{'.' * (parent != ENDING)}{place}"


def standing_for(label: str, goals: Mapping[str, Goal]) -> str:
    while goals[label].is_dropped:
        label = goals[label].parent
    return label


def open_at(episode: int, goals: Mapping[str, Goal]) -> dict[str, Goal]:
    return {name: g for name, g in goals.items() if g.completed_in >= episode and not g.is_dropped}


def duties_of(episode: int, goals: Mapping[str, Goal]) -> dict[str, Duty]:
    """An episode that no goal names advances the one that is due next."""
    duties, unmet = dict[str, Duty](), open_at(episode, goals)
    for label, goal in unmet.items():
        if goal.completed_in == episode:
            duties[label] = "completes"
        elif goal.set_up_in == episode:
            duties[label] = "sets up"
        elif episode in goal.advanced_in:
            duties[label] = "advances"
    due = sorted(unmet, key=lambda label: (unmet[label].completed_in, -len(label)))
    return duties or dict.fromkeys(due[:1], "advances")


def in_causal_order(goals: Mapping[str, Goal]) -> dict[str, Goal]:
    """Puts a goal off until its prerequisites are met."""
    tree, ordered = tree_of(goals), dict(goals)
    for label, goal in goals.items():
        for above in () if goal.is_dropped else tree.above(label):
            due = max(ordered[above].completed_in, goal.completed_in)
            ordered[above] = replace(ordered[above], completed_in=due)
    return ordered
