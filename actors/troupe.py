"""The cast list: each role's name and class, and the policy that a new series starts with."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, Protocol

from subtroupe.actors.judge import JUDGE, Judge
from subtroupe.actors.memory_keeper import MEMORY_KEEPER, MemoryKeeper
from subtroupe.actors.optimizer import OPTIMIZER, Optimizer
from subtroupe.actors.questions import Model
from subtroupe.actors.refiner import REFINER, Refiner
from subtroupe.actors.reviser import REVISER, Reviser
from subtroupe.actors.router import DEFAULT_ROUTES, DEFAULT_TOOLS, Router
from subtroupe.actors.translator import TRANSLATORS, Translator
from subtroupe.events.stored import Decision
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
}


def role_named(name: str, model: Model) -> Role:
    if name in ROLES:
        return ROLES[name](model)
    # On demand, or each of a translation's ten processes would load the writers too.
    from subtroupe.actors.room.cast import ROOM_ROLES

    return ROOM_ROLES[name](model)


def default_policy() -> Policy:
    return Policy(prompts_in("subtroupe.actors.prompts"), DEFAULT_ROUTES, DEFAULT_TOOLS)


def prompts_in(package: str) -> dict[str, str]:
    prompts = {
        file.name.removesuffix(".md"): file.read_text("utf-8").strip()
        for file in files(package).iterdir()
        if file.name.endswith(".md")
    }
    return dict(sorted(prompts.items()))
