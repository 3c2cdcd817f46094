"""A role as an actor. It has a file of its own, so that ten processes import nothing else."""

from typing import Any

from subtroupe.actors.questions import Model
from subtroupe.actors.troupe import role_named
from subtroupe.events.assignments import Order
from subtroupe.events.stored import Decision


class RoleActor:
    def __init__(self, name: str, model: Model) -> None:
        self._role = role_named(name, model)

    async def handle(self, order: Order[Any]) -> Decision:
        return await self._role.handle(order)
