"""Anthropic's Message Batches. A batch is answered in order, so the cache is always warm."""

import json
import re
import time
from collections.abc import Awaitable, Callable
from math import inf
from typing import Any

from aiohttp import web

from ops.simulator import anthropic_api
from ops.simulator.request import Refused, Reply, Request

Json = dict[str, Any]
_MOST_REQUESTS = 100_000


class Batches:
    def __init__(self, reply_to: Callable[[Request], Awaitable[Reply]]) -> None:
        self.seconds = 0.0  # That a batch takes.
        self._reply_to = reply_to
        self._results: dict[str, tuple[float, list[Json]]] = {}

    async def create(self, http: web.Request) -> web.Response:
        requests = (await http.json())["requests"]
        names = {each["custom_id"] for each in requests}
        if not 1 <= len(requests) == len(names) <= _MOST_REQUESTS:
            raise Refused(400, "requests: give from 1 to 100,000, each with its own custom_id")
        if not all(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name) for name in names):
            raise Refused(400, "custom_id: use up to 64 letters, digits, hyphens and underscores")
        results = [
            {"custom_id": each["custom_id"], "result": await self._result(each["params"])}
            for each in requests
        ]
        batch = f"msgbatch_{len(self._results)}"
        self._results[batch] = time.monotonic(), results[::-1]  # The service keeps no order.
        return self._described(batch, http)

    async def retrieve(self, http: web.Request) -> web.Response:
        return self._described(http.match_info["batch"], http)

    async def cancel(self, http: web.Request) -> web.Response:
        """Half of its requests have been answered by then."""
        batch = http.match_info["batch"]
        results = self._results[batch][1]
        for each in results[1::2]:
            each["result"] = {"type": "canceled"}
        self._results[batch] = -inf, results
        return self._described(batch, http)

    async def results(self, http: web.Request) -> web.Response:
        lines = map(json.dumps, self._results[http.match_info["batch"]][1])
        return web.Response(text="\n".join(lines), content_type="application/binary")

    async def _result(self, params: Json) -> Json:
        try:
            if params.get("stream"):
                raise Refused(400, "stream: a batch cannot be streamed")
            request = anthropic_api.read(params)
            reply = await self._reply_to(request)
        except Refused as refused:
            return {"type": "errored", "error": anthropic_api.error(refused)}
        if not reply.stop:
            return {"type": "expired"}
        return {"type": "succeeded", "message": anthropic_api.whole(request, reply)}

    def _described(self, batch: str, http: web.Request) -> web.Response:
        if batch not in self._results:
            raise Refused(404, f"message batch: {batch}")
        has_ended = time.monotonic() >= self._results[batch][0] + self.seconds
        url = f"{http.url.origin()}/v1/messages/batches/{batch}/results"
        return web.json_response(
            {
                "id": batch,
                "type": "message_batch",
                "processing_status": "ended" if has_ended else "in_progress",
                "results_url": url if has_ended else None,
            }
        )
