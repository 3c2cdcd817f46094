"""The series bible: all that the writers know of a story, as Markdown."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from subtroupe.projections.room.goals import tree_of
from subtroupe.projections.room.retrieval import world_after
from subtroupe.projections.room.story import Story
from subtroupe.runners.room.markdown import escaped
from subtroupe.runners.room.outline_file import cast_and_terms

BIBLE_FILE = "bible.md"


def bible_of(story: Story) -> str:
    episodes, set_ups = story.episodes, list(story.set_ups(len(story.episodes) + 1))
    is_whole = len(episodes) == len(story.plans)
    summaries = (
        f"{n}. {plan.title + ': ' if plan.title else ''}"
        + (
            episodes[n].record.summary or plan.synopsis
            if n in episodes
            else f"(planned) {plan.synopsis}"
        )
        for n, plan in story.plans.items()
    )
    sections = {
        "Episodes": summaries,
        "Set-ups and pay-offs": (
            f'{memo.text} Set up in episode {memo.episode} ("{memo.quote.text}"), '
            f'and paid off in episode {paid[0]} ("{paid[1].text}").'
            for memo, paid in set_ups
            if paid
        ),
        "Never paid off" if is_whole else "Not yet paid off": (
            f'{memo.text} Set up in episode {memo.episode} ("{memo.quote.text}").'
            for memo, paid in set_ups
            if not paid
        ),
        "Goals that were not met": (goal.text for goal in story.unmet_goals().values()),
        "Where the scripts left the plan": (
            f"Episode {n}: {episode.repair.reason}"
            for n, episode in episodes.items()
            if episode.repair
        ),
        f"The world after episode {len(episodes)}": sorted(
            f"{s.subject}, {s.aspect}: {s.value}" for s in world_after(list(episodes.values()))
        ),
    }
    outline = replace(story.outline, characters=story.characters, terms=story.terms)
    blocks = [f"# {escaped(outline.title)}", escaped(outline.story), *cast_and_terms(outline)]
    for heading, items in sections.items():
        blocks += _section(heading, (f"- {escaped(item)}" for item in items))
    blocks += _section("What the ending depends on", _goals(story))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(heading: str, rows: Iterable[str]) -> list[str]:
    return [f"## {heading}", text] if (text := "\n".join(rows)) else []


def _goals(story: Story) -> Iterator[str]:
    tree = tree_of(story.goals)
    for depth, label in tree.walk(tree.root) if story.goals else ():
        goal = story.goals[label]
        when = "dropped" if goal.is_dropped else f"episode {goal.completed_in}"
        yield f"{'  ' * depth}- {label} ({when}): {escaped(goal.text)}"
