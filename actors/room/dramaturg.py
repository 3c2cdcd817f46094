"""The dramaturg: builds the dependency tree backward, and repairs it when a script departs."""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from subtroupe.actors.room.consulting import Fields, Member, clean, setting_of
from subtroupe.actors.room.outliner import NumberedPlan, plan_in
from subtroupe.events.room import GoalsFound, Repaired
from subtroupe.events.room_orders import FindPrerequisites, RepairTree
from subtroupe.events.stored import Decision
from subtroupe.events.story import Commission, Goal, Record, Repair
from subtroupe.projections.room.goals import ENDING, in_causal_order, new_label, open_at, tree_of

DRAMATURG = "dramaturg"
MOST_PREREQUISITES = 4
_MOST_ADVANCES = 3
_MOST_GOAL_CHARS = 240


class Prerequisite(Struct):
    text: str
    set_up_in: int
    advanced_in: tuple[int, ...]
    completed_in: int


class Prerequisites(Struct):
    prerequisites: tuple[Prerequisite, ...]


class GoalChange(Struct):
    goal: str
    action: Literal["change", "drop", "add prerequisite"]
    text: str
    completed_in: int


class Mending(Struct):
    changes: tuple[GoalChange, ...]
    episodes: tuple[NumberedPlan, ...]


class Dramaturg(Member):
    async def handle(self, order: FindPrerequisites | RepairTree) -> Decision:
        if isinstance(order, FindPrerequisites):
            due = order.goals[order.label].completed_in
            episodes = [{"episode": n, "synopsis": p.synopsis} for n, p in order.plans.items()]
            fields = setting_of(order.outline) | {
                "episodes": episodes[:due],
                "known_goals": [g.text for name, g in order.goals.items() if name != order.label],
                "goal": {"text": order.goals[order.label].text, "completed_in": due},
            }
            return await self._consult(
                order, "goals", fields, Prerequisites, lambda told: _found(told, order), 1000
            )
        number = order.commission.episode
        fields = setting_of(order.outline) | {
            "episode": number,
            "last_episode": order.last,
            "planned": order.commission.plan,
            "written": order.record.summary,
            "departures": list(departures(order.commission, order.record, order.goals)),
            "goals": goal_fields(open_at(number, order.goals)),
            "next_episodes": [{"episode": n, "plan": plan} for n, plan in order.plans.items()],
        }
        return await self._consult(
            order, "repair", fields, Mending, lambda told: _mended(told, order), 3000
        )


def goal_fields(goals: Mapping[str, Goal]) -> list[Fields]:
    return [{"goal": name, "text": g.text, "due": g.completed_in} for name, g in goals.items()]


def departures(commission: Commission, record: Record, goals: Mapping[str, Goal]) -> Iterator[str]:
    if record.departure:
        yield record.departure
    for label in _missed(commission, record):
        yield f"{label} was due, and is not met: {goals[label].text}"
    for label in _early(commission, record, goals):
        yield f"{label} is met early: {goals[label].text}"


def _missed(commission: Commission, record: Record) -> list[str]:
    due = (label for label, duty in commission.duties.items() if duty == "completes")
    return [label for label in due if label not in record.goals_met]


def _early(commission: Commission, record: Record, goals: Mapping[str, Goal]) -> list[str]:
    later = open_at(commission.episode + 1, goals).keys() - {ENDING}
    return [label for label in record.goals_met if label in later]


def _found(told: Prerequisites, order: FindPrerequisites) -> GoalsFound:
    goals, due = dict[str, Goal](), order.goals[order.label].completed_in
    for each in told.prerequisites[:MOST_PREREQUISITES]:
        end = min(max(each.completed_in, 1), due)
        start = each.set_up_in if 0 < each.set_up_in < end else 0
        between = sorted({n for n in each.advanced_in if start < n < end})[-_MOST_ADVANCES:]
        if text := clean(each.text, _MOST_GOAL_CHARS):
            goal = Goal(text, order.label, end, start, tuple(between))
            goals[new_label(order.label, goals)] = goal
    return GoalsFound(order.work, goals)


def _mended(told: Mending, order: RepairTree) -> Repaired:
    """Only the future can change, and the ending stays in the last episode."""
    number, goals, record = order.commission.episode, dict(order.goals), order.record
    for label in _missed(order.commission, record):
        goals[label] = replace(goals[label], completed_in=number + 1)
    for label in _early(order.commission, record, goals):
        goals[label] = replace(goals[label], completed_in=number)
        for moot in open_at(number + 1, goals).keys() & tree_of(goals).below(label):
            goals[moot] = replace(
                goals[moot], completed_in=number, is_dropped=moot not in record.goals_met
            )
    for change in told.changes[: 2 * MOST_PREREQUISITES]:
        label, text = change.goal.strip(), clean(change.text, _MOST_GOAL_CHARS)
        if not (goal := open_at(number + 1, goals).get(label)):
            continue
        due = min(max(change.completed_in, number + 1), order.last)
        if change.action == "add prerequisite" and text:
            goals[new_label(label, goals)] = Goal(text, label, min(due, goal.completed_in))
        elif change.action == "change":
            due = order.last if label == ENDING else due
            goals[label] = replace(goal, text=text or goal.text, completed_in=due)
        elif change.action == "drop" and label != ENDING:
            goals[label] = replace(goal, is_dropped=True)
    changed = {n: g for n, g in in_causal_order(goals).items() if g != order.goals.get(n)}
    plans = {p.episode: plan_in(p) for p in told.episodes if clean(p.synopsis)}
    plans = {n: plans[n] for n, old in order.plans.items() if plans.get(n, old) != old}
    reason = " ".join(departures(order.commission, record, order.goals))
    return Repaired(order.work, Repair(reason, changed, plans))
