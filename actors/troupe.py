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
ROLES: dict[str, Callable[[Model], Role]] = {
    MEMORY_KEEPER: MemoryKeeper,
    ROUTER: Router,
    **dict.fromkeys(TRANSLATORS, Translator),
    JUDGE: Judge,
    REFINER: Refiner,
    REVISER: Reviser,
    OPTIMIZER: Optimizer,
}


def default_policy() -> Policy:
    prompts = {
        file.name.removesuffix(".md"): file.read_text("utf-8").strip()
        for file in files("subtroupe.actors.prompts").iterdir()
        if file.name.endswith(".md")
    }
    return Policy(dict(sorted(prompts.items())), DEFAULT_ROUTES, DEFAULT_TOOLS)
