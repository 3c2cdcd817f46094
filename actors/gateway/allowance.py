"""A limit on what one take spends, which ends that take and not the run."""

import asyncio


class AllowanceSpent(Exception):
    pass


class Allowance:
    """As with the budget, a call in flight counts at the most that it could cost."""

    def __init__(self, usd: float) -> None:
        self._left_usd = usd
        self._in_flight = 0
        self._settled = asyncio.Event()

    async def hold(self, most_usd: float) -> None:
        while most_usd > self._left_usd:
            if not self._in_flight:
                self._left_usd = 0  # So that no smaller call is bought for work that is given up.
                raise AllowanceSpent
            self._settled.clear()
            await self._settled.wait()
        self._left_usd -= most_usd
        self._in_flight += 1

    def settle(self, held_usd: float, spent_usd: float) -> None:
        self._left_usd += held_usd - spent_usd
        self._in_flight -= 1
        self._settled.set()
