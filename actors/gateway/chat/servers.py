"""What all chat servers but Claude's share: a streamed reply, which is dropped if it runs away."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any, NamedTuple

import httpx2
import msgspec

from subtroupe.actors.gateway.calls import Exchange, Prompt, Transient, usage_bounds
from subtroupe.actors.gateway.chat.http_faults import reply_for_error, without_key
from subtroupe.actors.gateway.connection import Connection, is_loopback
from subtroupe.events.values import Frame, Reply, ToolCall, Usage

Body = dict[str, Any]
RAN_AWAY = "the reply went on and on"
_LOOP_CHARS = 600
_NO_IMAGES = re.compile("image|vision|multi-?modal|mmproj", re.IGNORECASE)
_UNSEEN = "The frames cannot be shown to this model. Do without them."


class CallPiece(NamedTuple):
    """A tool call, or a part of one that later chunks with the same place continue."""

    place: int | None
    id: str
    name: str
    arguments: str


class Piece(NamedTuple):
    """A chunk of a stream, or a whole reply from a server that does not stream."""

    text: str = ""
    usage: Usage | None = None
    ending: str | None = None  # In the last piece: why the reply holds no answer, or else "".
    calls: Sequence[CallPiece] = ()


def client_options(connection: Connection) -> dict[str, Any]:
    key = connection.key()
    return {
        "base_url": connection.base_url,
        "headers": {"Authorization": f"Bearer {key}"} if key else {},
        # A proxy named in the environment is for the outside world.
        "trust_env": not is_loopback(connection.base_url),
    }


class ServerBackend(ABC):
    path: str
    _takes_tools = _takes_images = True  # Until the server says otherwise.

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
        body = self._body(prompt)
        has_images = self._takes_images and any(each.frames for each in prompt.rounds)
        try:
            async with self._client.stream("POST", self.path, json=body) as response:
                if response.is_success:
                    return await self._gathered(prompt, body, response, begun)
                await response.aread()
        except httpx2.HTTPError as error:
            billed = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise Transient(
                f"the connection failed ({type(error).__name__})", billed=billed
            ) from None
        has_images = has_images and response.status_code in (400, 404, 415, 422, 500)
        if has_images and _NO_IMAGES.search(response.text):
            self._takes_images = False
            return await self.send(prompt, begun)
        # Many models, and servers as they are started by default, have no tools.
        if (
            "tools" in body
            and response.status_code in (400, 404, 422, 500)
            and "tool" in response.text.lower()
        ):
            self._takes_tools = False
            return await self.send(prompt, begun)
        if response.status_code in (400, 422) and self._adapts(prompt, body, response.text):
            return await self.send(prompt, begun)
        return self._failed(body, response, response.text)

    @abstractmethod
    def _body(self, prompt: Prompt) -> Body: ...

    @abstractmethod
    def _piece(self, chunk: str) -> Piece:
        """Raises msgspec.DecodeError for anything else, such as an error."""

    @abstractmethod
    def _spelled(self, called: ToolCall, result: str) -> tuple[Body, Body]:
        """A call as an entry of `tool_calls`, and the message that answers it."""

    @abstractmethod
    def _shown(self, caption: str, frames: Sequence[Frame]) -> Body:
        """A user's message, since a tool's can hold no image."""

    def _conversation(self, prompt: Prompt) -> Body:
        messages: list[Body] = [
            {"role": "system", "content": "\n\n".join(prompt.system)},
            {"role": "user", "content": prompt.user},
        ]
        for said, told in prompt.turns:
            messages += [{"role": "assistant", "content": said}, {"role": "user", "content": told}]
        if not (prompt.tools and self._takes_tools):
            return {"messages": messages}
        for each in prompt.rounds:
            calls, results = zip(*(self._spelled(*pair) for pair in each.results), strict=True)
            messages += [{"role": "assistant", "content": "", "tool_calls": calls}, *results]
            if seen := [called for called, _ in each.results if called.id in each.frames]:
                frames = [frame for called in seen for frame in each.frames[called.id]]
                caption = f"The frames, in order, for {', '.join(c.arguments for c in seen)}"
                unseen = {"role": "user", "content": _UNSEEN}
                messages.append(self._shown(caption, frames) if self._takes_images else unseen)
        functions = (
            {"name": tool.name, "description": tool.description, "parameters": tool.schema}
            for tool in prompt.tools
        )
        tools = [{"type": "function", "function": function} for function in functions]
        return {"messages": messages} | ({} if prompt.must_answer else {"tools": tools})

    def _adapts(self, prompt: Prompt, refused: Body, complaint: str) -> bool:
        """Whether the same prompt would now be sent in a form that the server may take."""
        return False

    async def _gathered(
        self, prompt: Prompt, body: Body, response: httpx2.Response, begun: Callable[[], None]
    ) -> Exchange:
        kind = response.headers.get("content-type", "")
        is_stream = "event-stream" in kind or "ndjson" in kind
        text, usage, ending, last = "", None, None, ""
        calls: list[CallPiece] = []
        async for last in _chunks(response, is_stream):
            begun()
            try:
                piece = self._piece(last)
            except msgspec.DecodeError:
                return self._failed(body, response, last)
            text, usage = text + piece.text, piece.usage or usage
            ending = ending or (ending if piece.ending is None else piece.ending)
            calls += piece.calls
            if is_stream and (_runs_away(text, prompt) or len(calls) > 4 * prompt.reply_tokens):
                ending = RAN_AWAY
                break
        if is_stream and ending is None:
            raise Transient("the reply was cut short", billed=True)
        # A server that counts nothing must not slip past the budget.
        if usage is None or usage == Usage():
            likely = usage_bounds(prompt)[0]
            usage = Usage(likely.input_tokens, max(likely.output_tokens, len(text.encode()) // 3))
        reply = Reply(
            without_key(text, self._connection),
            usage,
            ending or "",
            () if ending else _whole(calls),
        )
        return Exchange(body, without_key(last, self._connection), reply)

    def _failed(self, body: Body, response: httpx2.Response, said: str) -> Exchange:
        received = without_key(said, self._connection)
        reply = reply_for_error(response.status_code, received, response.headers, self._connection)
        return Exchange(body, received, reply)


def _whole(pieces: Sequence[CallPiece]) -> tuple[ToolCall, ...]:
    calls: list[ToolCall] = []
    places: dict[int | None, int] = {}
    for place, call_id, name, arguments in pieces:
        if name:
            places[place] = len(calls)
            calls.append(ToolCall(call_id or f"call_{len(calls)}", name, arguments))
        elif place in places:
            begun = calls[places[place]]
            calls[places[place]] = ToolCall(begun.id, begun.name, begun.arguments + arguments)
    return tuple(calls)


async def _chunks(response: httpx2.Response, is_stream: bool) -> AsyncIterator[str]:
    if not is_stream:
        await response.aread()
        yield response.text
        return
    # Not aiter_lines, which also splits at the Unicode line separators that JSON may hold.
    pending = ""
    async for text in response.aiter_text():
        *lines, pending = (pending + text).split("\n")
        for line in lines:
            if (chunk := line.removeprefix("data:").strip()).startswith("{"):
                yield chunk


def _runs_away(text: str, prompt: Prompt) -> bool:
    """A weak model loops until it has used up even the room that it was given to think in."""
    if "<think>" in text[:20]:
        text = text.partition("</think>")[2]
    if len(text) > 4 * prompt.reply_tokens:
        return True
    tail = text[-_LOOP_CHARS:]
    return text.find(tail, max(len(text) - 3 * _LOOP_CHARS // 2, 0), len(text) - 1) >= 0 and bool(
        tail
    )
