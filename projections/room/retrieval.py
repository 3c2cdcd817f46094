"""What an episode is given: memories by its goals, and the world state by who is in it.

Each part is bounded, so that a late episode's requests are no larger than an early one's.
"""

from collections.abc import Iterator, Mapping, Sequence

from subtroupe.events.story import Commission, Craft, Duty, Episode, Memo, Retrieved, State
from subtroupe.projections.room.goals import duties_of, standing_for, tree_of
from subtroupe.projections.room.story import Story
from subtroupe.projections.tree import most_important
from subtroupe.subtitles.screenplay import lines_of
from subtroupe.subtitles.terms import mention_test

_MOST_DIRECT = 24
_OTHER_SET_UPS = 12
_MOST_STATES = 16
_MOST_NEWCOMERS = 6
_SUMMARIES, _LAST_LINES = 2, 4


def commission_for(number: int, story: Story, craft: Craft) -> Commission:
    earlier, plan = story.before(number), story.plans[number]
    duties = duties_of(number, story.goals)
    memories = _retrieved(number, duties, story, craft)
    previously = tuple(_previously(earlier))
    texts = [plan.synopsis, plan.hook, *(story.goals[label].text for label in duties)]
    is_planned = mention_test(" ".join(texts))
    is_there = mention_test(" ".join([*texts, *previously, *(m.memo.text for m in memories)]))

    def is_named(name: str) -> bool:
        return any(map(is_there, (name, name.split()[0])))

    people = [p for e in earlier for p in e.record.characters if is_named(p.name)]
    terms = [term for e in earlier for term in e.record.terms if is_there(term.term)]
    states = world_after(earlier)[::-1]
    states.sort(
        key=lambda s: (not any(map(is_planned, s.subject.split())), not is_named(s.subject))
    )
    return Commission(
        episode=number,
        plan=plan,
        up_next=story.plans[number + 1].synopsis if number + 1 in story.plans else "",
        cast=(*story.outline.characters, *people[-_MOST_NEWCOMERS:]),
        terms=(*story.outline.terms, *terms[-_MOST_NEWCOMERS:]),
        duties=duties,
        goals={label: story.goals[label] for label in duties},
        memories=memories,
        world=tuple(states[:_MOST_STATES]),
        previously=previously,
    )


def set_ups_to_watch(commission: Commission, story: Story) -> tuple[Memo, ...]:
    """Those that it was given or paid off before a rewrite, and some that it may pay unasked."""
    given = [each.memo for each in commission.memories if each.is_open]
    others = [memo for memo in story.open_set_ups(commission.episode) if memo not in given]
    earlier = story.episodes.get(commission.episode)
    paid = [memo for memo in others if earlier and memo.label in earlier.record.pay_offs]
    return tuple(dict.fromkeys([*given, *paid, *most_important(reversed(others), _OTHER_SET_UPS)]))


def world_after(episodes: Sequence[Episode]) -> list[State]:
    """What changed last comes last."""
    world: dict[tuple[str, str], State] = {}
    for state in (state for episode in episodes for state in episode.record.world):
        key = state.subject.casefold(), state.aspect.casefold()
        world.pop(key, None)
        world[key] = state
    return list(world.values())


def _retrieved(
    number: int, duties: Mapping[str, Duty], story: Story, craft: Craft
) -> tuple[Retrieved, ...]:
    tree, unpaid = tree_of(story.goals), {memo.label for memo in story.open_set_ups(number)}
    tops = {below: top for top in duties for below in tree.below(top)}
    direct, indirect = list[Retrieved](), dict[str, Retrieved]()
    # Among equals, the later is kept.
    memos = [memo for episode in story.before(number) for memo in episode.record.memos][::-1]
    for memo in most_important(memos, len(memos)):
        linked, is_open = [standing_for(g, story.goals) for g in memo.goals], memo.label in unpaid
        if own := sorted(duties.keys() & linked, key=lambda g: (duties[g] != "completes", g)):
            direct.append(Retrieved(memo, own[0], True, is_open))
        elif memo.kind != "foreshadowing" and (under := [g for g in linked if g in tops]):
            indirect[memo.label] = Retrieved(memo, tops[under[0]], False, is_open)
    direct.sort(key=lambda each: (not each.is_open, duties[each.goal] != "completes"))
    chosen = [*direct[:_MOST_DIRECT], *list(indirect.values())[: craft.subtree_memories]]
    return tuple(sorted(chosen, key=lambda each: (each.memo.episode, each.memo.quote.line)))


def _previously(earlier: Sequence[Episode]) -> Iterator[str]:
    yield from filter(None, (episode.record.summary for episode in earlier[-_SUMMARIES:]))
    for line in lines_of(earlier[-1].scenes)[-_LAST_LINES:] if earlier else ():
        yield line.spoken
