"""Claude, through the Anthropic SDK."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import anthropic
import httpx2
import msgspec
from anthropic.types import Message

from subtroupe.actors.gateway.calls import CUT_OFF, REFUSED, TOO_LONG, Exchange, Prompt, Transient
from subtroupe.actors.gateway.chat.http_faults import reply_for_error, without_key
from subtroupe.actors.gateway.connection import Connection
from subtroupe.events.values import Frame, Reply, ToolCall, Usage

_FAILURES = {
    "end_turn": "",
    "tool_use": "",
    "refusal": REFUSED,
    "max_tokens": CUT_OFF,
    "model_context_window_exceeded": TOO_LONG,
}
_WEB_SEARCH = {"type": "web_search_20260318", "name": "web_search", "allowed_callers": ["direct"]}


class ClaudeBackend:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.client = anthropic.AsyncAnthropic(
            api_key=connection.key(),
            base_url=connection.base_url,
            max_retries=0,  # The dispatcher retries, and times each try.
            timeout=httpx2.Timeout(None, connect=10),
            open_telemetry=False,
        )

    async def close(self) -> None:
        await self.client.close()

    async def send(self, prompt: Prompt, begun: Callable[[], None]) -> Exchange:
        body = body_of(prompt, self._connection.name)
        try:
            return exchange_of(body, await self._stream(body, begun), self._connection)
        except anthropic.APIStatusError as error:
            return failed(
                body, error.status_code, error.body, error.response.headers, self._connection
            )

    async def _stream(self, body: dict[str, Any], begun: Callable[[], None]) -> Message:
        message = None
        try:
            async with self.client.messages.stream(**body) as stream:
                async for _ in stream:
                    begun()
                    message = stream.current_message_snapshot
        except (anthropic.APIConnectionError, httpx2.HTTPError) as error:
            reason = f"the connection failed ({type(error.__cause__ or error).__name__})"
            raise Transient(reason, billed=message is not None) from None
        # The SDK raises nothing when a stream just ends.
        if message is None or message.stop_reason is None:
            raise Transient("the reply was cut short", billed=message is not None)
        return message


def exchange_of(body: object, message: Message, connection: Connection) -> Exchange:
    received = without_key(message.to_json(indent=None, warnings=False), connection)
    text = "".join(block.text for block in message.content if block.type == "text")
    stop = str(message.stop_reason)
    failure = _FAILURES.get(stop, f"the reply stopped with {stop}")
    calls = tuple(
        ToolCall(block.id, block.name, msgspec.json.encode(block.input).decode())
        for block in message.content
        if block.type == "tool_use" and stop == "tool_use"
    )
    turn = without_key(_turn(message), connection) if calls else ""
    reply = Reply(without_key(text, connection), _usage(message), failure, calls, turn)
    return Exchange(body, received, reply)


def failed(
    body: object, status: int, error: object, headers: Mapping[str, str], connection: Connection
) -> Exchange:
    """Raises, unless the fault lies in this request's text."""
    said = error if isinstance(error, str) else msgspec.json.encode(error).decode()
    reply = reply_for_error(status, said, headers, connection)
    return Exchange(body, without_key(said, connection), reply)


def body_of(prompt: Prompt, model: str) -> dict[str, Any]:
    messages: list[dict[str, Any]] = [{"role": "user", "content": prompt.user}]
    for each in prompt.rounds:
        results = [
            {
                "type": "tool_result",
                "tool_use_id": called.id,
                "content": _content(result, each.frames.get(called.id)),
            }
            for called, result in each.results
        ]
        messages.append({"role": "assistant", "content": msgspec.json.decode(each.turn)})
        messages.append({"role": "user", "content": results})
    body: dict[str, Any] = {
        "model": model,
        "max_tokens": prompt.max_tokens,
        "system": [
            {"type": "text", "text": block, "cache_control": {"type": "ephemeral"}}
            for block in prompt.system
        ],
        "messages": messages,
        "output_config": {"effort": prompt.effort},
    }
    if prompt.web_searches:
        body["tools"] = [_WEB_SEARCH | {"max_uses": prompt.web_searches}]
    elif prompt.schema:
        body["output_config"]["format"] = {"type": "json_schema", "schema": prompt.schema}
    if prompt.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in prompt.tools
        ]
    return body | ({"tool_choice": {"type": "none"}} if prompt.must_answer else {})


def _content(result: str, frames: Sequence[Frame] | None) -> object:
    if not frames:
        return result
    sources = ({"type": "base64", "media_type": "image/jpeg", "data": f.jpeg} for f in frames)
    return [{"type": "text", "text": result}, *({"type": "image", "source": s} for s in sources)]


def _turn(message: Message) -> str:
    """Thinking must go back as it came, but without what the SDK adds to a streamed block."""
    blocks = [
        block.to_dict(mode="json", exclude_none=True, warnings=False)
        for block in message.content
        if block.type != "text" or block.text.strip()
    ]
    kept = [{k: v for k, v in block.items() if k != "parsed_output"} for block in blocks]
    return msgspec.json.encode(kept).decode()


def _usage(message: Message) -> Usage:
    usage = message.usage
    return Usage(
        usage.input_tokens,
        usage.output_tokens,
        usage.cache_read_input_tokens or 0,
        usage.cache_creation_input_tokens or 0,
        usage.server_tool_use.web_search_requests if usage.server_tool_use else 0,
    )
