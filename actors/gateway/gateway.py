"""The gateway: answers roles' questions from the log where it can, and from a model otherwise."""

import asyncio
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from subtroupe.actors.gateway import aids
from subtroupe.actors.gateway.allowance import Allowance
from subtroupe.actors.gateway.calls import (
    Backend,
    Exchange,
    Request,
    ToolUse,
    Unanswered,
    usage_bounds,
)
from subtroupe.actors.gateway.chat import engine as chat_engine
from subtroupe.actors.gateway.chat import tagged
from subtroupe.actors.gateway.connection import (
    ANTHROPIC,
    BATCH_SHARE,
    NEOAMT,
    OFFLINE,
    OLLAMA,
    Aids,
    Connection,
)
from subtroupe.actors.gateway.dispatcher import Dispatcher
from subtroupe.actors.gateway.ledger import Amount, Ledger, Limits
from subtroupe.actors.gateway.offline import engine as offline_engine
from subtroupe.actors.gateway.till import Till
from subtroupe.actors.questions import Answer, Answered, Inquiry, SpotQuestion
from subtroupe.actors.recorder import Recorder
from subtroupe.actors.tools.kit import SEARCH_WEB, Query
from subtroupe.errors import Stopped, SubtroupeError, disk_is_full
from subtroupe.events.assignments import Job
from subtroupe.events.digest import digest
from subtroupe.events.records import to_record
from subtroupe.events.stored import Called, ModelCalled, ToolUsed, call_id
from subtroupe.events.values import Reply, Work
from subtroupe.projections.spend import Spend
from subtroupe.subtitles.detection import best_rival

if TYPE_CHECKING:
    from subtroupe.actors.gateway.chat.batches import Batches
    from subtroupe.actors.gateway.workbench import Workbench

UNRECORDED = "the log has no reply to this request"
_ENGINES = {OFFLINE: offline_engine.answer, NEOAMT: tagged.answer}


class Gateway:
    def __init__(
        self,
        log: Recorder,
        connections: Mapping[str, Connection],
        limits: Limits | None,
        make_backend: Callable[[Connection], Backend] | None = None,
    ) -> None:
        """`connections` is by series. A series without one is answered from its log alone."""
        self._make_backend = make_backend or backend_for
        self._log = log
        self._connections = connections
        self._limits = limits
        self._ledger = Ledger(limits) if limits and connections else None
        self._till = Till(self._ledger) if self._ledger else None
        self._batches: dict[tuple[str, Connection], Batches] = {}
        self._stop: SubtroupeError | None = None
        self._dispatchers: dict[Connection, Dispatcher] = {}
        self._under_way: dict[tuple[str, str], asyncio.Task[Reply]] = {}
        self._allowances: dict[str, Allowance] = {}
        self._workbenches: dict[Aids, Workbench] = {}
        self._spend = Spend()

    async def ask(self, question: Inquiry[Answer]) -> Answered[Answer]:
        job, calls = question.job, []
        job = replace(job, model=job.preset.models.get(question.work.role, job.model))

        async def call(work: Work, request: Request | ToolUse) -> Reply:
            request_hash = digest(job.model, type(request).__name__, request)
            calls.append(call_id(work, request_hash))
            key = job.series, calls[-1]
            if key not in self._under_way:
                task = asyncio.create_task(self._reply(job, work, request, request_hash))
                task.add_done_callback(lambda done: self._finished(key, done))
                self._under_way[key] = task
            # A reply that is being paid for gets recorded even if its asker has given up.
            return await asyncio.shield(self._under_way[key])

        provider = job.model.partition(":")[0]
        is_spotting = isinstance(question, SpotQuestion)
        engine: Any = aids.spot if is_spotting else _ENGINES.get(provider, chat_engine.answer)
        try:
            answer = await engine(question, call)
        except Unanswered as failure:
            return Answered(None, str(failure), tuple(calls))
        # A trained model has each line in calls of its own, which go out in any order.
        return Answered(answer, "", tuple(sorted(calls) if provider == NEOAMT else calls))

    async def rival_leads(self, texts: list[str], language: str) -> list[float]:
        """Asked here so that one process, and not every role's, holds the model for it."""
        return [best_rival(text, language).lead for text in texts]

    async def prepare(self) -> None:
        """Imports the SDK, or loads the model, that the first series needs."""
        self._dispatcher(next(iter(self._connections), ""), "")

    async def status(self) -> tuple[Spend, str]:
        """What this gateway has bought so far, and the fault that it is waiting out, if any."""
        return self._spend, next((d.trouble for d in self._dispatchers.values() if d.trouble), "")

    async def drain(self) -> None:
        """Sends nothing more, and returns once the replies in flight are in the log."""
        self._halt(Stopped("the run was stopped"))
        while self._under_way:
            await asyncio.wait(self._under_way.values())

    async def close(self) -> None:
        for task in self._under_way.values():
            task.cancel()
        await self.drain()
        for dispatcher in self._dispatchers.values():
            await dispatcher.backend.close()
        for workbench in self._workbenches.values():
            workbench.close()
        if self._ledger:
            self._ledger.close()

    async def _reply(
        self, job: Job, work: Work, request: Request | ToolUse, request_hash: str
    ) -> Reply:
        call = call_id(work, request_hash)
        if recorded := await self._log.find_reply(job.series, call):
            return recorded
        dispatcher = self._dispatcher(job.series, job.model)
        if dispatcher is None:
            return Reply("", failure=UNRECORDED)
        called: Called
        if isinstance(request, ToolUse):
            reply = await self._tool_result(job, request, self._connections[job.series])
            called = ToolUsed(work, request_hash, reply, request.tool, request.arguments)
        else:
            (sent, received, reply), seconds, usd = await self._buy(job, call, request, dispatcher)
            called = ModelCalled(
                work, request_hash, reply, job.model, sent, received, usd, round(seconds, 3)
            )
            self._spend += Spend.of([called])
        try:
            had = await self._log.append(job.series, [to_record(called, job.take)])
        except Exception as error:
            # Nothing more is bought that could not be kept.
            self._halt(
                error
                if isinstance(error, SubtroupeError)
                else disk_is_full(error) or Stopped(str(error))
            )
            raise
        # Another gateway may have got there first, and only the committed reply may be used.
        return (had and await self._log.find_reply(job.series, call)) or reply

    async def _buy(
        self, job: Job, call: str, request: Request, dispatcher: Dispatcher
    ) -> tuple[Exchange, float, float]:
        """Returns the exchange, its seconds and its cost."""
        connection = dispatcher.connection
        if self._till and connection.provider == ANTHROPIC and not connection.batch:
            batches = self._batches_of(job.series, dispatcher)
            if left := await batches.salvage(call, request):
                usage = left.reply.usage
                paid = Amount(BATCH_SHARE * connection.price.of(usage), usage.all_tokens)
                self._till.settle(await self._till.hold(Amount(), paid, connection.timeout_s), paid)
                return left, 0, paid.usd
        exchange, seconds = await self._send(job, call, request, dispatcher)
        return exchange, seconds, connection.price.of(exchange.reply.usage)

    async def _send(
        self, job: Job, call: str, request: Request, dispatcher: Dispatcher
    ) -> tuple[Exchange, float]:
        is_batched = dispatcher.connection.batch
        via = partial(self._batches_of(job.series, dispatcher).send, call) if is_batched else None
        send = partial(dispatcher.send, request, (job.series, job.take), via)
        if job.allowance_usd is None:
            return await send()
        allowance = self._allowances.setdefault(job.take, Allowance(job.allowance_usd))
        price = dispatcher.connection.notional_price
        most_usd = spent_usd = price.of(usage_bounds(request)[1])
        await allowance.hold(most_usd)
        try:
            exchange, seconds = await send()
            spent_usd = price.of(exchange.reply.usage)
            return exchange, seconds
        finally:
            allowance.settle(most_usd, spent_usd)

    async def _tool_result(self, job: Job, use: ToolUse, connection: Connection) -> Reply:
        if use.result:
            return Reply(use.result)
        if use.tool in aids.TOOLS:
            from subtroupe.actors.gateway.workbench import Workbench

            if connection.aids not in self._workbenches:
                self._workbenches[connection.aids] = Workbench(connection.aids)
            return await self._workbenches[connection.aids].use(use, job.video)
        query = msgspec.json.decode(use.arguments, type=Query).query
        if use.tool == SEARCH_WEB:
            from subtroupe.actors.gateway.searxng import search_web

            return await search_web(connection.searxng, query)
        found = await self._log.look_up(job.series, use.take, use.tool, query)
        return Reply(msgspec.json.encode(found).decode())

    def _finished(self, key: tuple[str, str], task: asyncio.Task[Any]) -> None:
        del self._under_way[key]
        if not task.cancelled():
            task.exception()  # Whoever still waits is told; nobody else need be.

    def _halt(self, cause: SubtroupeError) -> None:
        self._stop = self._stop or cause
        for dispatcher in self._dispatchers.values():
            dispatcher.stop(cause)
        for batches in self._batches.values():
            batches.stop()

    def _dispatcher(self, series: str, model: str) -> Dispatcher | None:
        if series not in self._connections or self._till is None:
            return None
        connection = self._connections[series].for_model(model)
        if connection not in self._dispatchers:
            dispatcher = Dispatcher(connection, self._make_backend(connection), self._till)
            self._dispatchers[connection] = dispatcher
            if self._stop:
                dispatcher.stop(self._stop)
        return self._dispatchers[connection]

    def _batches_of(self, series: str, dispatcher: Dispatcher) -> "Batches":
        from subtroupe.actors.gateway.chat.batches import Batches
        from subtroupe.actors.gateway.chat.claude import ClaudeBackend

        key = series, dispatcher.connection
        if key not in self._batches:
            assert isinstance(dispatcher.backend, ClaudeBackend)
            self._batches[key] = Batches(key[1], dispatcher.backend, self._log, series)
        return self._batches[key]


def backend_for(connection: Connection) -> Backend:
    """Imported on demand, since each brings in a large library."""
    if connection.provider == OFFLINE:
        from subtroupe.actors.gateway.offline.backend import OfflineBackend

        return OfflineBackend(connection)
    if connection.provider == ANTHROPIC:
        from subtroupe.actors.gateway.chat.claude import ClaudeBackend

        return ClaudeBackend(connection)
    from subtroupe.actors.gateway.chat.ollama import OllamaBackend
    from subtroupe.actors.gateway.chat.openai_compatible import OpenAIBackend

    return (OllamaBackend if connection.provider == OLLAMA else OpenAIBackend)(connection)
