"""From the chosen events to each episode's outline, and from the ending back to the tree."""

from subtroupe.actors.asking import even_groups
from subtroupe.actors.room.dramaturg import DRAMATURG
from subtroupe.actors.room.outliner import OUTLINER
from subtroupe.actors.together import together
from subtroupe.events.room import EpisodesPlanned, GoalsFound, SeriesPlanned
from subtroupe.events.room_orders import FindPrerequisites, PlanEpisodes
from subtroupe.events.story import Craft, EpisodePlan, Goal
from subtroupe.projections.room.goals import ENDING
from subtroupe.projections.room.pacing import EPISODES_A_CALL, Step, dealt, levels_for, steps_of
from subtroupe.projections.room.story import Story
from subtroupe.runners.room.sitting import RoomTake

_NEIGHBOURS = 3


async def plan_series(take: RoomTake, story: Story, episodes: int, craft: Craft) -> SeriesPlanned:
    steps = steps_of(story.outline, story.legs)
    if craft.direct:
        return SeriesPlanned(take.work("plan"), _bare(steps, episodes), {}, causes=take.cited([]))
    shares = dealt(steps, episodes)
    events = {n: tuple(step.event for step in own) for n, own in shares.items()}
    # An anchor's hook is of use only where an episode ends on it.
    ends = {n: own[-1] for n, own in shares.items() if own and not own[-1].branch}
    hooks = {n: story.outline.anchors[step.anchor].hook for n, step in ends.items()}

    async def outline(group: tuple[int, ...]) -> EpisodesPlanned:
        before = [event for n in range(1, group[0]) for event in events[n]][-_NEIGHBOURS:]
        after = [e for n in range(group[-1] + 1, episodes + 1) for e in events[n]][:_NEIGHBOURS]
        details = {n: events[n] for n in group}, hooks, tuple(before), tuple(after), episodes
        piece = f"episodes {group[0]}-{group[-1]}"
        return await take.ask(PlanEpisodes, OUTLINER, piece, [], story.outline, *details)

    planned = await together(map(outline, even_groups(list(events), EPISODES_A_CALL)))
    plans = {number: plan for each in planned for number, plan in each.plans.items()}
    goals = (
        {ENDING: Goal(story.outline.anchors[-1].event, "", episodes)} if craft.look_ahead else {}
    )
    level, found = list(goals), list[GoalsFound]()
    for _ in range(levels_for(episodes)):
        newest = await together(
            take.ask(
                FindPrerequisites,
                DRAMATURG,
                f"goal {label}",
                planned,
                story.outline,
                plans,
                label,
                goals,
            )
            for label in level
        )
        below = {label: goal for each in newest for label, goal in each.goals.items()}
        goals, level, found = goals | below, list(below), found + newest
    return SeriesPlanned(take.work("plan"), plans, goals, causes=take.cited([*planned, *found]))


def _bare(steps: list[Step], episodes: int) -> dict[int, EpisodePlan]:
    """In direct writing an episode knows only its anchors, or the one that comes next."""
    plans, upcoming = {}, ""
    for number, own in reversed(dealt(steps, episodes).items()):
        upcoming = own[0].event if own else upcoming
        synopsis = " ".join(step.event for step in own) or f"On the way to: {upcoming}"
        plans[number] = EpisodePlan("", synopsis, "")
    return dict(sorted(plans.items()))
