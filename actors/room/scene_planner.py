"""The scene planner: cuts an episode into scenes, each with a goal to serve."""

from msgspec import Struct

from subtroupe.actors.room.commissions import commission_fields
from subtroupe.actors.room.consulting import Member, Unusable, clean
from subtroupe.events.room import ScenesPlanned
from subtroupe.events.room_orders import PlanScenes
from subtroupe.events.stored import Decision
from subtroupe.events.story import ScenePlan

SCENE_PLANNER = "scene-planner"
_MOST_SCENES = 12


class ScenePlans(Struct):
    scenes: tuple[ScenePlan, ...]


class ScenePlanner(Member):
    async def handle(self, order: PlanScenes) -> Decision:
        def read(told: ScenePlans) -> ScenesPlanned:
            scenes = [
                ScenePlan(clean(s.heading), clean(s.goal), clean(s.beats, 1200))
                for s in told.scenes
            ]
            if not (0 < len(scenes) <= _MOST_SCENES and all(scene.beats for scene in scenes)):
                raise Unusable(f"it needs 1 to {_MOST_SCENES} scenes, each with its beats")
            return ScenesPlanned(order.work, tuple(scenes))

        tokens = 1000 + 5 * order.seconds
        return await self._consult(
            order, "scenes", commission_fields(order), ScenePlans, read, tokens
        )
