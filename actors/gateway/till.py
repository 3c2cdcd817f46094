"""The run's budget, as every dispatcher shares it."""

import asyncio

from subtroupe.actors.gateway.ledger import Amount, Ledger
from subtroupe.errors import Stopped


class Till:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._held = 0
        self._turnstile = asyncio.Lock()
        self._settled = asyncio.Event()

    async def hold(self, most: Amount, likely: Amount, seconds: float) -> int:
        """Waits for room, since the calls in flight will cost less than is held for them."""
        async with self._turnstile:
            while not isinstance(hold := self._ledger.hold(most, likely, seconds), int):
                if not self._held:
                    raise Stopped(f"the next call could exceed {hold}")
                self._settled.clear()
                await self._settled.wait()
            self._held += 1
            return hold

    def settle(self, hold: int, spent: Amount) -> None:
        self._held -= 1
        self._settled.set()
        self._ledger.settle(hold, spent)
