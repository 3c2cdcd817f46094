"""Decides when a request is sent, never what is in it: concurrency, retries, cache and budget."""

import asyncio
import random
import time
from collections.abc import Callable

from subtroupe.actors.gateway.calls import (
    Backend,
    Exchange,
    Prompt,
    Request,
    Transient,
    usage_bounds,
)
from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.gateway.ledger import Amount, Ledger
from subtroupe.errors import Stopped, SubtroupeError
from subtroupe.events.values import Usage

_FIRST_WAIT_S = 0.5
_LONGEST_WAIT_S = 30


class Dispatcher:
    """Serves one connection. After a stop it sends nothing more, but calls in flight finish."""

    def __init__(self, connection: Connection, backend: Backend, ledger: Ledger) -> None:
        self.connection = connection
        self.backend = backend
        self.trouble = ""
        self._ledger = ledger
        self._allowed = float(connection.concurrency)
        self._in_flight = 0
        self._shrunk_at = 0.0
        self._not_before = 0.0
        self._turnstile = asyncio.Lock()
        self._settled = asyncio.Event()
        self._stopped = asyncio.Event()
        self._stop_cause: SubtroupeError = Stopped("the run was stopped")
        self._cache_writes: dict[tuple[str, ...], asyncio.Event] = {}

    def stop(self, cause: SubtroupeError | None = None) -> None:
        if cause and not self._stopped.is_set():
            self._stop_cause = cause
        self._stopped.set()
        self._settled.set()

    async def send(self, request: Request) -> tuple[Exchange, float]:
        """Returns the exchange, and the seconds that its last try took."""
        begun = await self._after_first_of_its_kind(request)
        try:
            return await self._keep_trying(request, begun)
        except SubtroupeError as error:
            self.stop(error)
            raise
        finally:
            begun()

    async def _after_first_of_its_kind(self, request: Request) -> Callable[[], None]:
        """A cached prompt is readable only once the reply that wrote it has begun."""
        if not isinstance(request, Prompt):
            return lambda: None
        prefix = request.schema_name, request.system[0], *(tool.name for tool in request.tools)
        if prefix in self._cache_writes:
            await self._cache_writes[prefix].wait()
        return self._cache_writes.setdefault(prefix, asyncio.Event()).set

    async def _keep_trying(
        self, request: Request, begun: Callable[[], None]
    ) -> tuple[Exchange, float]:
        likely, most = map(self._amount, usage_bounds(request))
        give_up_at, backoff_s = None, _FIRST_WAIT_S
        while True:
            hold = await self._admit(most, likely)
            started, spent = time.monotonic(), likely
            try:
                exchange = await self._try(request, begun)
            except Transient as fault:
                spent, self.trouble = likely if fault.billed else Amount(), str(fault)
                wait_s = self._slow_down(fault, started, backoff_s)
                give_up_at = give_up_at or time.monotonic() + self.connection.patience_s
                if time.monotonic() + wait_s > give_up_at:
                    raise Stopped(f"{self.connection.base_url} keeps failing: {fault}") from None
            except SubtroupeError:
                spent = Amount()
                raise
            else:
                spent, self.trouble = self._amount(exchange.reply.usage), ""
                self._allowed = min(self._allowed + 0.25, self.connection.concurrency)
                return exchange, time.monotonic() - started
            finally:
                self._in_flight -= 1
                self._settled.set()
                self._ledger.settle(hold, spent)
            await self._sleep(wait_s)
            backoff_s = min(2 * backoff_s, _LONGEST_WAIT_S)

    async def _try(self, request: Request, begun: Callable[[], None]) -> Exchange:
        try:
            async with asyncio.timeout(self.connection.timeout_s):
                return await self.backend.send(request, begun)
        except TimeoutError:
            raise Transient(f"no reply in {self.connection.timeout_s:g} s", billed=True) from None

    async def _admit(self, most: Amount, likely: Amount) -> int:
        """Waits, first come first served, for a free place and for room in the budget."""
        async with self._turnstile:
            while True:
                await self._sleep(self._not_before - time.monotonic())
                if self._stopped.is_set():
                    raise type(self._stop_cause)(*self._stop_cause.args)
                if self._in_flight < int(self._allowed):
                    hold = self._ledger.hold(most, likely, self.connection.timeout_s)
                    if isinstance(hold, int):
                        self._in_flight += 1
                        return hold
                    if not self._in_flight:
                        raise Stopped(f"the next call could exceed {hold}")
                self._settled.clear()
                await self._settled.wait()

    def _slow_down(self, fault: Transient, started: float, backoff_s: float) -> float:
        now = time.monotonic()
        # Calls that were sent together fail together, and count as one signal.
        if started > self._shrunk_at:
            self._allowed, self._shrunk_at = max(self._allowed / 2, 1), now
        if fault.wait_s is None:
            return backoff_s * random.uniform(0.5, 1)
        self._not_before = max(self._not_before, now + fault.wait_s)
        return max(fault.wait_s, _FIRST_WAIT_S / 10)

    async def _sleep(self, seconds: float) -> None:
        if seconds > 0:
            stopping = asyncio.create_task(self._stopped.wait())
            try:
                await asyncio.wait([stopping], timeout=seconds)
            finally:
                stopping.cancel()

    def _amount(self, usage: Usage) -> Amount:
        return Amount(self.connection.price.of(usage), usage.all_tokens)
