"""Claude's Message Batches for one series. The log names each, so a later run collects it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import anthropic
import httpx2
from anthropic.types.messages import MessageBatchResult

from subtroupe.actors.gateway.calls import Exchange, Prompt, Request, Transient
from subtroupe.actors.gateway.chat.claude import ClaudeBackend, body_of, exchange_of, failed
from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.recorder import Recorder
from subtroupe.errors import Stopped, SubtroupeError
from subtroupe.events.records import to_record
from subtroupe.events.stored import BatchSubmitted

QUIET_S = 2.0  # With no new request, after which those that have gathered are sent.
_LONGEST_POLL_S = 60
_HTTP_TIMEOUT_S = 300
_MOST_REQUESTS = 2000  # Far within the service's 256 MB.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
}

T = TypeVar("T")
Results = dict[str, MessageBatchResult]


class Batches:
    def __init__(
        self, connection: Connection, claude: ClaudeBackend, log: Recorder, series: str
    ) -> None:
        self._connection, self._log, self._series = connection, log, series
        self._api = claude.client.with_options(timeout=_HTTP_TIMEOUT_S).messages.batches
        self._gathered: dict[str, Any] = {}
        self._next: asyncio.Task[str] | None = None
        self._results: dict[str, asyncio.Task[Results]] = {}
        self._submitted: dict[str, str] = {}  # By call.
        self._left_open = asyncio.create_task(log.open_batches(series))
        self._tried: set[tuple[str, str]] = set()
        self._tasks: set[asyncio.Task[Any]] = set()

    async def send(self, call: str, prompt: Request, _: Callable[[], None]) -> Exchange:
        assert isinstance(prompt, Prompt)
        body = body_of(prompt, self._connection.name)
        batch = self._submitted.get(call) or (await self._awaited(self._left_open)).get(call)
        if batch is None or (batch, call) in self._tried:
            batch = self._submitted[call] = await self._awaited(self._join(call, body))
        result = await self._result(batch, call)
        if result and result.type == "succeeded":
            return exchange_of(body, result.message, self._connection)
        self._tried.add((batch, call))
        if result and result.type == "errored":
            status = _STATUSES.get(result.error.error.type, 500)
            return failed(body, status, result.error.to_dict(mode="json"), {}, self._connection)
        raise Transient(f"its batch {result.type if result else 'is gone'}")

    async def salvage(self, call: str, prompt: Request) -> Exchange | None:
        """For a run without batches: what one that an earlier run left has answered already."""
        assert isinstance(prompt, Prompt)
        batch = (await self._awaited(self._left_open)).get(call)
        result = await self._result(batch, call) if batch else None
        if result and result.type == "succeeded":
            body = body_of(prompt, self._connection.name)
            return exchange_of(body, result.message, self._connection)
        return None

    def stop(self) -> None:
        """Nobody waits any longer. The batches go on at the service."""
        for task in self._tasks:
            task.cancel()

    async def _result(self, batch: str, call: str) -> MessageBatchResult | None:
        if batch not in self._results:
            self._results[batch] = self._start(self._collect(batch))
        return (await self._awaited(self._results[batch])).pop(call, None)

    def _join(self, call: str, body: object) -> asyncio.Task[str]:
        if self._next is None or len(self._gathered) >= _MOST_REQUESTS:
            self._gathered = {}
            self._next = self._start(self._submit(self._gathered))
        self._gathered[call] = body
        return self._next

    async def _submit(self, bodies: dict[str, Any]) -> str:
        count = 0
        while count < len(bodies):
            count = len(bodies)
            await asyncio.sleep(QUIET_S)
        if bodies is self._gathered:
            self._next = None
        requests: Any = [{"custom_id": call, "params": body} for call, body in bodies.items()]

        async def create() -> str:
            batch = await self._asking(self._api.create(requests=requests))
            await self._log.append(
                self._series, [to_record(BatchSubmitted(batch.id, tuple(bodies)))]
            )
            return batch.id

        return await asyncio.shield(create())

    async def _collect(self, batch: str) -> Results:
        wait_s, heard_at = QUIET_S, time.monotonic()
        while True:
            try:
                if (results := await self._asking(self._results_of(batch))) is not None:
                    return results
                heard_at = time.monotonic()
            except Transient as fault:
                if time.monotonic() > heard_at + wait_s + self._connection.patience_s:
                    raise Stopped(f"{self._connection.base_url} keeps failing: {fault}") from None
            await asyncio.sleep(wait_s := min(1.5 * wait_s, _LONGEST_POLL_S))

    async def _results_of(self, batch: str) -> Results | None:
        try:
            status = (await self._api.retrieve(batch)).processing_status
            if status == "in_progress" and not self._connection.batch:
                # It may end at any moment, and then refuses to be cancelled.
                with suppress(anthropic.BadRequestError):
                    await self._api.cancel(batch)
            if status != "ended":
                return None
            return {each.custom_id: each.result async for each in await self._api.results(batch)}
        except anthropic.NotFoundError:  # It has been deleted, or is another account's.
            return {}

    async def _asking(self, request: Awaitable[T]) -> T:
        try:
            return await request
        except anthropic.APIStatusError as error:
            headers = error.response.headers
            refusal = failed(None, error.status_code, error.body, headers, self._connection)
            raise SubtroupeError(f"the batch was refused: {refusal.reply.failure}") from None
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            raise Transient(f"the connection failed ({type(error).__name__})") from None

    def _start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _awaited(self, task: asyncio.Task[T]) -> T:
        """Many wait for one task, and none of them may cancel it."""
        await asyncio.wait([task])
        if task.cancelled():
            raise Stopped("the run was stopped")
        return task.result()
