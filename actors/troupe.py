"""The cast list: each role's name and class, and the policy that a new series starts with."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, Protocol, get_args

from msgspec.structs import fields

from subtroupe.actors.judge import JUDGE, Judge
from subtroupe.actors.memory_keeper import MEMORY_KEEPER, MemoryKeeper
from subtroupe.actors.optimizer import OPTIMIZER, Optimizer
from subtroupe.actors.questions import Model
from subtroupe.actors.refiner import REFINER, Refiner
from subtroupe.actors.reviser import REVISER, Reviser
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
from subtroupe.actors.router import DEFAULT_ROUTES, DEFAULT_TOOLS, Router
from subtroupe.actors.translator import TRANSLATORS, Translator
from subtroupe.events.stored import Decision
from subtroupe.events.story import Trope
from subtroupe.events.values import Policy

ROUTER = "router"


class Role(Protocol):
    async def handle(self, assignment: Any, /) -> Decision: ...


# In the order in which an episode first needs them, which is the order in which they start.
EPISODE_ROLES: dict[str, Callable[[Model], Role]] = {
    MEMORY_KEEPER: MemoryKeeper,
    ROUTER: Router,
    **dict.fromkeys(TRANSLATORS, Translator),
    JUDGE: Judge,
    REFINER: Refiner,
    REVISER: Reviser,
}
ROLES: dict[str, Callable[[Model], Role]] = {
    **EPISODE_ROLES,
    OPTIMIZER: Optimizer,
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


def default_policy() -> Policy:
    return Policy(_prompts("subtroupe.actors.prompts"), DEFAULT_ROUTES, DEFAULT_TOOLS)


def room_policy() -> Policy:
    prompts = _prompts("subtroupe.actors.room.prompts")
    # Listed, since not every server shows its model the schema.
    parts = (f"- `{part.name}`: {', '.join(get_args(part.type))}" for part in fields(Trope))
    trope = "\n".join([prompts.pop("trope"), "", *parts])
    return Policy({name: text.replace("$trope", trope) for name, text in prompts.items()}, {})


def _prompts(package: str) -> dict[str, str]:
    prompts = {
        file.name.removesuffix(".md"): file.read_text("utf-8").strip()
        for file in files(package).iterdir()
        if file.name.endswith(".md")
    }
    return dict(sorted(prompts.items()))
