"""The simulator's HTTP server: keys, the limit on calls, the prompt cache and the clock."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType

from aiohttp import web

from ops.simulator import anthropic_api, openai_api
from ops.simulator.answers import answer, tool_call
from ops.simulator.batches import Batches
from ops.simulator.relay import relayed
from ops.simulator.request import HANG, Refused, Reply, Request

FIRST_TOKEN_S = 1.0
TOKENS_A_SECOND = 60
MAX_CALLS = 100
_CACHE_LIFE_S = 300
_PIECE_CHARS = 240


@dataclass
class Simulator:
    instant: bool = False
    thinking_tokens: int = 0
    key: str | None = None  # If set, every other key is refused.
    relay: Path | None = None
    # For tests of fault handling: may change a reply, or raise Refused. A stop of "" cuts the
    # stream short.
    tamper: Callable[[Request, Reply], Reply] = lambda request, reply: reply
    max_calls: int = MAX_CALLS
    slots: int | None = None  # As a local server: it works on so many, and queues the rest.
    context_tokens: int | None = None
    spend_cap_calls: int | None = None
    speed: float = 1
    totals: Counter[str] = field(default_factory=Counter)
    _in_flight: int = 0
    _cached_until: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.batches = Batches(self._batched_reply_to)
        self._working = 0
        self._freed = asyncio.Condition()

    def forget(self) -> None:
        """Its counts and its cache, so that the next run starts cold."""
        self.totals.clear()
        self._cached_until.clear()

    def application(self) -> web.Application:
        app = web.Application(client_max_size=32 * 2**20)
        app.router.add_post("/v1/messages", partial(self._serve, anthropic_api))
        app.router.add_post("/v1/chat/completions", partial(self._serve, openai_api))
        for method, path, handler in (
            ("POST", "", self.batches.create),
            ("GET", "/{batch}", self.batches.retrieve),
            ("POST", "/{batch}/cancel", self.batches.cancel),
            ("GET", "/{batch}/results", self.batches.results),
        ):
            app.router.add_route(
                method, f"/v1/messages/batches{path}", partial(self._keyed, handler)
            )
        app.router.add_get("/v1/models", self._list_models)
        app.router.add_get("/totals", self._report_totals)
        return app

    @contextmanager
    def serving(self, port: int = 0) -> Iterator[str]:
        """Serves from a thread of its own, and yields its address."""
        loop = asyncio.new_event_loop()
        runner = web.AppRunner(self.application(), handler_cancellation=True, shutdown_timeout=0.1)
        loop.run_until_complete(runner.setup())
        loop.run_until_complete(web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start())
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    async def _report_totals(self, _: web.Request) -> web.Response:
        return web.json_response(self.totals)

    async def _list_models(self, http: web.Request) -> web.Response:
        api = anthropic_api if "anthropic-version" in http.headers else openai_api
        try:
            self._check_key(api, http)
        except Refused as refused:
            return _refusal(api, refused)
        models = [{"id": name, "type": "model", "object": "model"} for name in anthropic_api.MODELS]
        return web.json_response({"object": "list", "data": models, "has_more": False})

    async def _keyed(
        self, handler: Callable[[web.Request], Awaitable[web.Response]], http: web.Request
    ) -> web.Response:
        try:
            self._check_key(anthropic_api, http)
            return await handler(http)
        except Refused as refused:
            return _refusal(anthropic_api, refused)

    async def _batched_reply_to(self, request: Request) -> Reply:
        reply = await self._reply_to(request)
        self.totals["batched"] += 1
        self._cache(request)
        return reply

    @asynccontextmanager
    async def _slot(self) -> AsyncIterator[None]:
        async with self._freed:
            await self._freed.wait_for(lambda: self._working < (self.slots or self.max_calls))
        self._working += 1
        try:
            yield
        finally:
            self._working -= 1
            async with self._freed:
                self._freed.notify_all()

    async def _serve(self, api: ModuleType, http: web.Request) -> web.StreamResponse:
        self._in_flight += 1
        try:
            self._check_key(api, http)
            request = await _read(api, http)
            if self._in_flight > self.max_calls:
                raise Refused(429, f"more than {self.max_calls} calls at a time", 1 / self.speed)
            self.totals["most_at_once"] = max(self.totals["most_at_once"], self._in_flight)
            async with self._slot():
                return await self._respond(api, http, request, await self._reply_to(request))
        except Refused as refused:
            self.totals["refused"] += 1
            return _refusal(api, refused)
        finally:
            self._in_flight -= 1

    def _check_key(self, api: ModuleType, http: web.Request) -> None:
        given = http.headers.get("x-api-key") or http.headers.get("authorization", "")
        given = given.removeprefix("Bearer").strip()
        if (self.key and given != self.key) or (api is anthropic_api and not given):
            raise Refused(401, f"invalid API key: {given}")

    async def _reply_to(self, request: Request) -> Reply:
        if self.spend_cap_calls is not None and self.totals["calls"] >= self.spend_cap_calls:
            raise Refused(429, "enforced_spend_limit_reached")
        wanted = request.input_tokens + (request.max_tokens or 0)
        if self.context_tokens and wanted > self.context_tokens:
            asked = f" ({request.max_tokens} in the completion)" * bool(request.max_tokens)
            limit = f"maximum context length is {self.context_tokens} tokens"
            raise Refused(400, f"{limit}, and you requested {wanted}{asked}")
        if self.context_tokens and not request.max_tokens:
            request.max_tokens = self.context_tokens - request.input_tokens + 1
        now = time.monotonic()
        prefixes = request.cache_prefixes
        read = max((n for key, n in prefixes if self._cached_until.get(key, 0) > now), default=0)
        if self.relay:
            reply = await relayed(request, self.relay)
        elif called := tool_call(request):
            reply = Reply(called[1], "tool_use", called[0])
        else:
            reply = Reply(answer(request))
        reply = self.tamper(request, reply)
        for stop in request.stops:
            reply.text = reply.text.partition(stop)[0]
        reply.tool = reply.tool if reply.stop == "tool_use" else ""
        reply.thinking_tokens = self.thinking_tokens
        reply.cache_read_tokens = read
        reply.cache_write_tokens = prefixes[-1][1] - read if prefixes else 0
        if request.max_tokens and reply.output_tokens > request.max_tokens:
            reply.thinking_tokens = min(reply.thinking_tokens, request.max_tokens)
            room = 4 * (request.max_tokens - reply.thinking_tokens)
            reply.text = "" if reply.tool else reply.text.encode()[:room].decode(errors="ignore")
            reply.stop, reply.tool = "max_tokens", ""
        self.totals.update(
            calls=1,
            input_tokens=request.input_tokens,
            cache_read_tokens=reply.cache_read_tokens,
            cache_write_tokens=reply.cache_write_tokens,
            output_tokens=reply.output_tokens,
        )
        return reply

    async def _respond(
        self, api: ModuleType, http: web.Request, request: Request, reply: Reply
    ) -> web.StreamResponse:
        await self._wait(FIRST_TOKEN_S / self.speed)
        if reply.stop == HANG:
            await asyncio.Event().wait()
        self._cache(request)
        writing_s = reply.output_tokens / TOKENS_A_SECOND / self.speed
        if not request.streamed:
            await self._wait(writing_s)
            return web.json_response(api.whole(request, reply))
        text = reply.text
        events = list(
            api.stream(
                request,
                reply,
                [text[n : n + _PIECE_CHARS] for n in range(0, len(text), _PIECE_CHARS)],
            )
        )
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        await response.prepare(http)
        begun = time.monotonic()
        for place, event in enumerate(events if reply.stop else events[:-2]):
            await self._wait(begun + writing_s * place / (len(events) - 1) - time.monotonic())
            await response.write(event.encode())
        return response

    def _cache(self, request: Request) -> None:
        for key, _ in request.cache_prefixes:
            self._cached_until[key] = time.monotonic() + _CACHE_LIFE_S

    async def _wait(self, seconds: float) -> None:
        if not (self.instant or self.relay):
            await asyncio.sleep(seconds)


async def _read(api: ModuleType, http: web.Request) -> Request:
    try:
        request: Request = api.read(await http.json())
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refused(400, f"the request is malformed or lacks a field: {error}") from None
    return request


def _refusal(api: ModuleType, refused: Refused) -> web.Response:
    headers = {} if refused.retry_after_s is None else {"retry-after": f"{refused.retry_after_s:g}"}
    return web.json_response(api.error(refused), status=refused.status, headers=headers)
