"""The outliner: the four stages with their anchors, and later each episode's outline."""

from msgspec import Struct

from subtroupe.actors.keeping.limits import is_term
from subtroupe.actors.room.consulting import Member, Unusable, clean, setting_of
from subtroupe.events.room import EpisodesPlanned, Outlined
from subtroupe.events.room_orders import PlanEpisodes, WriteOutline
from subtroupe.events.stored import Decision
from subtroupe.events.story import STAGES, Anchor, Coinage, EpisodePlan, Outline, Person
from subtroupe.projections.room.pacing import MOST_ANCHORS

OUTLINER = "outliner"
MOST_CHARACTERS = MOST_TERMS = 16
MOST_STORY_CHARS = 3000
_MOST_TITLE_CHARS = 100


class NumberedPlan(EpisodePlan, frozen=True):
    episode: int


class Plans(Struct):
    episodes: tuple[NumberedPlan, ...]


class Outliner(Member):
    async def handle(self, order: WriteOutline | PlanEpisodes) -> Decision:
        if isinstance(order, WriteOutline):
            fields = {
                "premise": order.premise,
                "episodes": order.episodes,
                "anchors": order.anchors,
            }
            tokens = 2500 + 200 * order.anchors
            return await self._consult(
                order, "outline", fields, Outline, lambda told: _outlined(told, order), tokens
            )
        episodes = [
            {"episode": n, "events": events, "leaves_open": order.hooks.get(n, "")}
            for n, events in order.events.items()
        ]
        around = {"before": order.before, "episodes": episodes, "after": order.after}
        fields = setting_of(order.outline) | {"last_episode": order.last} | around
        return await self._consult(
            order,
            "episodes",
            fields,
            Plans,
            lambda told: _planned(told, order),
            600 * len(episodes),
        )


def _outlined(told: Outline, order: WriteOutline) -> Outlined:
    anchors = [Anchor(a.stage, clean(a.event), clean(a.hook)) for a in told.anchors]
    anchors = sorted((a for a in anchors if a.event), key=lambda a: STAGES.index(a.stage))
    if {anchor.stage for anchor in anchors} != set(STAGES):
        raise Unusable("each of the four stages needs an anchor")
    if not order.anchors / 2 <= len(anchors) <= min(2 * order.anchors, MOST_ANCHORS):
        raise Unusable(f"it has {len(anchors)} anchors, and should have {order.anchors}")
    outline = Outline(
        clean(told.title, _MOST_TITLE_CHARS),
        clean(told.story, MOST_STORY_CHARS),
        people_in(told.characters)[:MOST_CHARACTERS],
        terms_in(told.terms)[:MOST_TERMS],
        tuple(anchors),
    )
    if not (outline.title and outline.story and outline.characters):
        raise Unusable("it needs a title, a story and characters")
    return Outlined(order.work, outline)


def people_in(told: tuple[Person, ...]) -> tuple[Person, ...]:
    people = (Person(clean(p.name), p.gender, clean(p.description)) for p in told)
    return tuple({person.name: person for person in people if is_term(person.name)}.values())


def terms_in(told: tuple[Coinage, ...]) -> tuple[Coinage, ...]:
    terms = (Coinage(clean(each.term), clean(each.meaning)) for each in told)
    return tuple({each.term: each for each in terms if is_term(each.term)}.values())


def plan_in(told: EpisodePlan) -> EpisodePlan:
    return EpisodePlan(
        clean(told.title, _MOST_TITLE_CHARS), clean(told.synopsis, 1200), clean(told.hook)
    )


def _planned(told: Plans, order: PlanEpisodes) -> EpisodesPlanned:
    plans = {each.episode: plan_in(each) for each in told.episodes if clean(each.synopsis)}
    if lacking := order.events.keys() - plans.keys():
        raise Unusable(f"episode {min(lacking)} has no synopsis")
    return EpisodesPlanned(order.work, {number: plans[number] for number in order.events})
