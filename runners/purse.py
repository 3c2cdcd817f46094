"""What a run has spent, and whether it may start another episode."""

import asyncio
from contextlib import closing
from pathlib import Path

from subtroupe.actors.gateway.ledger import Amount, Ledger, Limits
from subtroupe.errors import Stopped
from subtroupe.events.live import open_log
from subtroupe.projections.spend import Spend
from subtroupe.runners.estimate import LARGEST_CALL
from subtroupe.runners.plan import Plan
from subtroupe.runners.report import Report
from subtroupe.runners.task import Task

_ESTIMATE_MARGIN = 1.25
_MOST_TAKES = 8  # At once, over all series, unless `overlap` asks for more. Each takes memory.
_SPEND = """
SELECT count(*), sum(fresh + cached + written), sum(cached), sum(output), sum(usd) FROM (
    SELECT body.usd::DOUBLE AS usd,
           coalesce(body.reply.usage.input_tokens::BIGINT, 0) AS fresh,
           coalesce(body.reply.usage.cache_read_tokens::BIGINT, 0) AS cached,
           coalesce(body.reply.usage.cache_write_tokens::BIGINT, 0) AS written,
           coalesce(body.reply.usage.output_tokens::BIGINT, 0) AS output
    FROM events WHERE type = 'model_called' AND take = ? AND seq > ?)
"""


def spend_of(folder: Path, take: str, after_seq: int = 0) -> Spend:
    with open_log(folder) as log:
        [(calls, *sums)] = log.query(_SPEND, [take, after_seq]).rows
    return Spend(calls, *sums) if calls else Spend()


class Purse:
    def __init__(self, limits: Limits, report: Report) -> None:
        self._limits, self._report = limits, report
        self.estimated = Spend()  # For what the report's spend was for.
        self._promised: list[Amount] = []
        self._returned = asyncio.Event()
        self._turnstile = asyncio.Lock()

    async def admit(self, plan: Plan, task: Task) -> Amount:
        """Waits for the takes under way, if what is promised to them leaves no room."""
        async with self._turnstile:
            while self._promised and (
                len(self._promised) >= max(_MOST_TAKES, plan.preset.overlap + 1)
                or self._obstacle(plan, task)
            ):
                self._returned.clear()
                await self._returned.wait()
            self.require_room(plan, task)
            self._promised.append(self._needed(plan, task))
            return self._promised[-1]

    def release(self, promised: Amount) -> None:
        self._promised.remove(promised)
        self._returned.set()

    def require_room(self, plan: Plan, task: Task) -> None:
        if obstacle := self._obstacle(plan, task):
            usd, tokens = self._needed(plan, task)
            amount = f"{tokens:,} tokens" if "token" in obstacle else f"{usd:.2f} USD"
            raise Stopped(
                f"{task.report.source} may take {amount}, more than is left of {obstacle}"
            )

    def _obstacle(self, plan: Plan, task: Task) -> str | None:
        if not any(needed := self._needed(plan, task)):
            return None
        usd, tokens = map(sum, zip(needed, *self._promised, strict=True))
        with closing(Ledger(self._limits)) as ledger:
            return ledger.obstacle(Amount(usd, int(tokens)))

    def _needed(self, plan: Plan, task: Task) -> Amount:
        """Enough to finish it, going by what the earlier ones really cost."""
        likely = task.report.estimate
        if not likely.calls or not plan.connection.base_url:
            return Amount()
        overrun = self._report.spend.usd / self.estimated.usd if self.estimated.usd else 1
        needed = likely.scaled(_ESTIMATE_MARGIN * max(overrun, 1))
        return Amount(
            needed.usd + plan.connection.price.of(LARGEST_CALL),
            needed.input_tokens + needed.output_tokens + LARGEST_CALL.all_tokens,
        )
