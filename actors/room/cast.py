"""The room's roles by name, and its prompts."""

from collections.abc import Callable
from typing import get_args

from msgspec.structs import fields

from subtroupe.actors.questions import Model
from subtroupe.actors.room import (
    archivist,
    critic,
    dramaturg,
    jury,
    outliner,
    plotter,
    scene_planner,
    scriptwriter,
)
from subtroupe.actors.troupe import Role, prompts_in
from subtroupe.events.story import Trope
from subtroupe.events.values import Policy

ROOM_ROLES: dict[str, Callable[[Model], Role]] = {
    outliner.OUTLINER: outliner.Outliner,
    plotter.PLOTTER: plotter.Plotter,
    critic.CRITIC: critic.Critic,
    dramaturg.DRAMATURG: dramaturg.Dramaturg,
    scene_planner.SCENE_PLANNER: scene_planner.ScenePlanner,
    scriptwriter.SCRIPTWRITER: scriptwriter.Scriptwriter,
    archivist.ARCHIVIST: archivist.Archivist,
    jury.SCRIPT_JUDGE: jury.ScriptJudge,
    jury.AUDITOR: jury.Auditor,
    jury.ARBITER: jury.Arbiter,
}


def room_policy() -> Policy:
    prompts = prompts_in("subtroupe.actors.room.prompts")
    # Listed, since not every server shows its model the schema.
    parts = (f"- `{part.name}`: {', '.join(get_args(part.type))}" for part in fields(Trope))
    trope = "\n".join([prompts.pop("trope"), "", *parts])
    return Policy({name: text.replace("$trope", trope) for name, text in prompts.items()}, {})
