"""Decides when a request is sent, never what is in it: concurrency, retries, cache and budget."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus

from subtroupe.actors.gateway.calls import (
    Backend,
    Exchange,
    Prompt,
    Request,
    Transient,
    usage_bounds,
)
from subtroupe.actors.gateway.connection import ANTHROPIC, Connection
from subtroupe.actors.gateway.ledger import Amount
from subtroupe.actors.gateway.throttle import Party, Throttle
from subtroupe.actors.gateway.till import Till
from subtroupe.errors import Stopped, SubtroupeError
from subtroupe.events.values import Usage

_FIRST_WAIT_S = 0.5
_LONGEST_WAIT_S = 30
_MOST_TRIES = 20  # At one call that fails while others succeed.

Send = Callable[[Request, Callable[[], None]], Awaitable[Exchange]]


class Dispatcher:
    """Serves one connection. After a stop it sends nothing more, but calls in flight finish."""

    def __init__(self, connection: Connection, backend: Backend, till: Till) -> None:
        self.connection = connection
        self.backend = backend
        self.trouble = ""
        self._till = till
        self._throttle = Throttle(connection.concurrency, connection.most_concurrency)
        self._deadlines: list[asyncio.Timeout] = []  # In the order in which they were sent.
        self._being_answered = 0
        self._succeeded_at = self._not_before = 0.0
        self._stopped = asyncio.Event()
        self._stop_cause: SubtroupeError = Stopped("the run was stopped")
        self._cache_writes: dict[tuple[str, ...], asyncio.Event] = {}

    def stop(self, cause: SubtroupeError | None = None) -> None:
        if cause and not self._stopped.is_set():
            self._stop_cause = cause
        self._stopped.set()

    async def send(
        self, request: Request, party: Party = (), via: Send | None = None
    ) -> tuple[Exchange, float]:
        """Returns the exchange, and the seconds that its last try took."""
        begun = await self._after_first_of_its_kind(request)
        try:
            return await self._keep_trying(request, party, via or self.backend.send, begun)
        finally:
            begun()

    async def _after_first_of_its_kind(self, request: Request) -> Callable[[], None]:
        """Claude's cached prompt is readable only once the reply that wrote it has begun."""
        connection = self.connection
        if not isinstance(request, Prompt) or connection.provider != ANTHROPIC or connection.batch:
            return lambda: None
        prefix = request.schema_name, request.system[0], *(tool.name for tool in request.tools)
        if prefix in self._cache_writes:
            await self._cache_writes[prefix].wait()
        return self._cache_writes.setdefault(prefix, asyncio.Event()).set

    async def _keep_trying(
        self, request: Request, party: Party, send: Send, begun: Callable[[], None]
    ) -> tuple[Exchange, float]:
        failing_since, tries = 0.0, 0
        while True:
            level = await self._throttle.enter(party)
            try:
                exchange, seconds = await self._paid_try(request, send, begun)
            except Transient as fault:
                self._throttle.failed(
                    level, is_rate_limit=fault.status == HTTPStatus.TOO_MANY_REQUESTS
                )
                now, tries = time.monotonic(), tries + 1
                self.trouble, failing_since = str(fault), failing_since or now
                wait_s = self._wait_after(fault, tries)
                since = (
                    failing_since
                    if tries >= _MOST_TRIES
                    else max(failing_since, self._succeeded_at)
                )
                if now + wait_s > since + self.connection.patience_s:
                    self.stop(Stopped(f"{self.connection.base_url} keeps failing: {fault}"))
                    self._require_running()
            except SubtroupeError as error:
                self.stop(error)
                raise
            else:
                self._throttle.succeeded(level, self._being_answered)
                self.trouble, self._succeeded_at = "", time.monotonic()
                return exchange, seconds
            finally:
                self._throttle.leave(party)
            await self._sleep(wait_s)

    async def _paid_try(
        self, request: Request, send: Send, begun: Callable[[], None]
    ) -> tuple[Exchange, float]:
        while (wait_s := self._not_before - time.monotonic()) > 0 and not self._stopped.is_set():
            await self._sleep(wait_s)
        self._require_running()
        likely, most = map(self._amount, usage_bounds(request))
        hold = await self._till.hold(most, likely, self.connection.timeout_s)
        started, spent = time.monotonic(), likely
        try:
            self._require_running()
            exchange = await self._timed_try(request, send, begun)
            spent = self._amount(exchange.reply.usage)
            return exchange, time.monotonic() - started
        except (Transient, SubtroupeError) as fault:
            spent = likely if isinstance(fault, Transient) and fault.billed else Amount()
            raise
        finally:
            self._till.settle(hold, spent)

    async def _timed_try(self, request: Request, send: Send, begun: Callable[[], None]) -> Exchange:
        """A call's time starts anew when one ahead of it ends: a server may be queueing it."""
        is_answered = False

        def on_reply() -> None:
            nonlocal is_answered
            if not is_answered:
                is_answered = True
                self._being_answered += 1
                begun()

        try:
            async with asyncio.timeout(self.connection.timeout_s) as deadline:
                self._deadlines.append(deadline)
                exchange = await send(request, on_reply)
                for behind in self._deadlines[self._deadlines.index(deadline) + 1 :]:
                    with suppress(RuntimeError):  # Its time has just run out.
                        behind.reschedule(
                            asyncio.get_running_loop().time() + self.connection.timeout_s
                        )
                return exchange
        except TimeoutError:
            raise Transient(f"no reply in {self.connection.timeout_s:g} s", billed=True) from None
        finally:
            self._deadlines.remove(deadline)
            self._being_answered -= is_answered

    def _wait_after(self, fault: Transient, tries: int) -> float:
        if fault.wait_s is None:
            return float(
                min(_FIRST_WAIT_S * 2 ** min(tries - 1, 10), _LONGEST_WAIT_S)
            ) * random.uniform(0.5, 1)
        self._not_before = max(self._not_before, time.monotonic() + fault.wait_s)
        return max(fault.wait_s, _FIRST_WAIT_S / 10)

    def _require_running(self) -> None:
        if self._stopped.is_set():
            raise type(self._stop_cause)(*self._stop_cause.args)

    async def _sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopped.wait(), seconds)

    def _amount(self, usage: Usage) -> Amount:
        return Amount(self.connection.price.of(usage), usage.all_tokens)
