"""OpenAI-compatible servers, and Ollama by its own API, which can refuse to truncate."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import httpx2
import msgspec

from subtroupe.actors.gateway.calls import (
    CUT_OFF,
    REFUSED,
    Exchange,
    Prompt,
    Transient,
    usage_bounds,
)
from subtroupe.actors.gateway.chat.http_faults import reply_for_error, without_key
from subtroupe.actors.gateway.connection import Connection, is_loopback
from subtroupe.events.values import Reply, Usage

Body = dict[str, Any]
_FAILURES = {"length": CUT_OFF, "content_filter": REFUSED}


def client_options(connection: Connection) -> dict[str, Any]:
    key = connection.key()
    return {
        "base_url": connection.base_url,
        "headers": {"Authorization": f"Bearer {key}"} if key else {},
        # A proxy named in the environment is for the outside world.
        "trust_env": not is_loopback(connection.base_url),
    }


class _ServerBackend(ABC):
    path: str

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._client = httpx2.AsyncClient(
            **client_options(connection),
            timeout=httpx2.Timeout(None, connect=10),
            limits=httpx2.Limits(max_connections=None),
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def send(self, prompt: Prompt, begun: Callable[[], None]) -> Exchange:
        begun()  # These servers cache by themselves, and charge nothing to fill the cache.
        body = self._body(prompt)
        try:
            response = await self._client.post(self.path, json=body)
        except httpx2.HTTPError as error:
            billed = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise Transient(
                f"the connection failed ({type(error).__name__})", billed=billed
            ) from None
        received = without_key(response.text, self._connection)
        if response.is_success:
            try:
                reply = self._read(received)
            except msgspec.DecodeError:
                pass
            else:
                # A server that counts nothing must not slip past the budget.
                usage = reply.usage if reply.usage != Usage() else usage_bounds(prompt)[0]
                return Exchange(body, received, msgspec.structs.replace(reply, usage=usage))
        elif response.status_code in (400, 422) and self._adapts(prompt, body, received):
            return await self.send(prompt, begun)
        reply = reply_for_error(response.status_code, received, response.headers, self._connection)
        return Exchange(body, received, reply)

    @abstractmethod
    def _body(self, prompt: Prompt) -> Body: ...

    @abstractmethod
    def _read(self, received: str) -> Reply: ...

    def _adapts(self, prompt: Prompt, refused: Body, complaint: str) -> bool:
        """Whether the same prompt would now be sent in a form that the server may take."""
        return False


def _messages(prompt: Prompt) -> list[Body]:
    return [
        {"role": "system", "content": "\n\n".join(prompt.system)},
        {"role": "user", "content": prompt.user},
    ]


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _PromptDetails(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0
    prompt_tokens_details: _PromptDetails | None = None


class _Completion(msgspec.Struct):
    choices: tuple[_Choice]
    usage: _Usage | None = None


class OpenAIBackend(_ServerBackend):
    path = "chat/completions"
    # Servers differ on these two, and say so when they refuse a request.
    _limit_field = "max_tokens"
    _takes_schema = True

    def _body(self, prompt: Prompt) -> Body:
        schema = {"name": prompt.schema_name, "strict": True, "schema": prompt.schema}
        body = {
            "model": self._connection.name,
            "messages": _messages(prompt),
            self._limit_field: prompt.max_tokens,
            "response_format": {"type": "json_schema", "json_schema": schema}
            if self._takes_schema
            else {"type": "json_object"},
        }
        if urlsplit(self._connection.base_url).hostname == "openrouter.ai":
            # Otherwise it may pick a provider that ignores the schema.
            body["provider"] = {"require_parameters": True}
        return body

    def _adapts(self, prompt: Prompt, refused: Body, complaint: str) -> bool:
        if "max_completion_tokens" in complaint and "nsupported" in complaint:
            self._limit_field = "max_completion_tokens"
        elif "response_format" in complaint or "json_schema" in complaint:
            self._takes_schema = False
        return self._body(prompt) != refused

    def _read(self, received: str) -> Reply:
        completion = msgspec.json.decode(received, type=_Completion)
        [choice], counted = completion.choices, completion.usage or _Usage()
        cached = (counted.prompt_tokens_details or _PromptDetails()).cached_tokens or 0
        # Some servers count thinking only in the total.
        written = max(counted.completion_tokens, counted.total_tokens - counted.prompt_tokens)
        failure = (
            REFUSED if choice.message.refusal else _FAILURES.get(choice.finish_reason or "", "")
        )
        usage = Usage(counted.prompt_tokens - cached, written, cached)
        return Reply(choice.message.content or "", usage, failure)


class _OllamaReply(msgspec.Struct):
    message: _Message
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaBackend(_ServerBackend):
    path = "api/chat"

    def _body(self, prompt: Prompt) -> Body:
        return {
            "model": self._connection.name,
            "messages": _messages(prompt),
            "format": prompt.schema,
            "stream": False,
            "think": False,
            # By default Ollama drops the start of a prompt that outgrows the context.
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": self._connection.context_tokens,
                "num_predict": prompt.max_tokens,
            },
        }

    def _read(self, received: str) -> Reply:
        reply = msgspec.json.decode(received, type=_OllamaReply)
        usage = Usage(reply.prompt_eval_count, reply.eval_count)
        return Reply(reply.message.content or "", usage, _FAILURES.get(reply.done_reason, ""))
