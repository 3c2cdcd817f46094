"""Every role in this process: for replay, for tests, and for `--ray none`."""

from typing import cast

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.recorder import Recorder
from subtroupe.actors.troupe import role_named
from subtroupe.events.assignments import Order, Result


class InProcessTroupe:
    def __init__(self, log: Recorder, gateway: Gateway) -> None:
        self.log = log
        self.gateway = gateway

    async def start(self) -> None:
        await self.gateway.prepare()

    async def assign(self, order: Order[Result]) -> Result:
        return cast(Result, await role_named(order.work.role, self.gateway).handle(order))
