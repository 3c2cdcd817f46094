"""Every role in this process: for replay, for tests, and for `--ray none`."""

from typing import cast

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.recorder import Recorder
from subtroupe.actors.troupe import ROLES
from subtroupe.events.assignments import Order, Result


class InProcessTroupe:
    def __init__(self, log: Recorder, gateway: Gateway) -> None:
        self.log = log
        self.gateway = gateway
        self._roles = {name: make(gateway) for name, make in ROLES.items()}

    async def start(self) -> None:
        await self.gateway.prepare()

    async def assign(self, order: Order[Result]) -> Result:
        return cast(Result, await self._roles[order.work.role].handle(order))
