"""Any server that speaks OpenAI's Chat Completions API."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

import msgspec

from subtroupe.actors.gateway.calls import CUT_OFF, REFUSED, Prompt
from subtroupe.actors.gateway.chat.servers import Body, CallPiece, Piece, ServerBackend
from subtroupe.events.values import Frame, ToolCall, Usage

_FAILURES = {"length": CUT_OFF, "content_filter": REFUSED}


class _Function(msgspec.Struct):
    name: str | None = None
    arguments: str | None = None


class _Call(msgspec.Struct):
    index: int | None = None
    id: str | None = None
    function: _Function = msgspec.field(default_factory=_Function)


class _Message(msgspec.Struct):
    content: str | None = None
    tool_calls: list[_Call] | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    delta: _Message | None = None
    message: _Message | None = None
    finish_reason: str | None = None


class _PromptDetails(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0
    prompt_tokens_details: _PromptDetails | None = None

    def counted(self) -> Usage:
        cached = (self.prompt_tokens_details or _PromptDetails()).cached_tokens or 0
        # Some servers count thinking only in the total.
        written = max(self.completion_tokens, self.total_tokens - self.prompt_tokens)
        return Usage(self.prompt_tokens - cached, written, cached)


class _Chunk(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None
    error: None = None  # So that a chunk which has one does not pass for a reply.


_NO_ROOM_FOR_LIMIT = re.compile(
    r"in the completion|output tokens|max_(?:completion_)?tokens.{0,40}too large"
)


class OpenAIBackend(ServerBackend):
    path = "chat/completions"
    # Servers differ on these, and say so when they refuse a request.
    _limit_field = "max_tokens"
    _takes_limit = _takes_schema = True
    _streams = True

    def _body(self, prompt: Prompt) -> Body:
        schema = {"name": prompt.schema_name, "strict": True, "schema": prompt.schema}
        body = {
            "model": self._connection.name,
            **self._conversation(prompt),
        }
        if self._takes_limit:
            body[self._limit_field] = prompt.max_tokens
        if prompt.stops:
            body["stop"] = prompt.stops
        if prompt.is_effort_stated:
            body["reasoning_effort"] = prompt.effort
        if prompt.schema:
            strict = {"type": "json_schema", "json_schema": schema}
            body["response_format"] = strict if self._takes_schema else {"type": "json_object"}
        if self._streams:
            body |= {"stream": True, "stream_options": {"include_usage": True}}
        if urlsplit(self._connection.base_url).hostname == "openrouter.ai":
            # Otherwise it may pick a provider that ignores the schema.
            body["provider"] = {"require_parameters": True}
        return body

    def _spelled(self, called: ToolCall, result: str) -> tuple[Body, Body]:
        function = {"name": called.name, "arguments": called.arguments}
        return (
            {"id": called.id, "type": "function", "function": function},
            {"role": "tool", "tool_call_id": called.id, "content": result},
        )

    def _shown(self, caption: str, frames: Sequence[Frame]) -> Body:
        urls = ({"url": f"data:image/jpeg;base64,{frame.jpeg}"} for frame in frames)
        images = [{"type": "image_url", "image_url": url} for url in urls]
        return {"role": "user", "content": [{"type": "text", "text": caption}, *images]}

    def _adapts(self, prompt: Prompt, refused: Body, complaint: str) -> bool:
        if "max_completion_tokens" in complaint and "nsupported" in complaint:
            self._limit_field = "max_completion_tokens"
        elif _NO_ROOM_FOR_LIMIT.search(complaint):
            # The room to think in overflows a small context. A runaway reply is still cut off.
            self._takes_limit = False
        elif "response_format" in complaint or "json_schema" in complaint:
            self._takes_schema = False
        elif "stream" in complaint:
            self._streams = False
        return self._body(prompt) != refused

    def _piece(self, chunk: str) -> Piece:
        read = msgspec.json.decode(chunk, type=_Chunk)
        choice = read.choices[0] if read.choices else _Choice()
        message = choice.delta or choice.message or _Message()
        ending = _FAILURES.get(choice.finish_reason, "") if choice.finish_reason else None
        usage = read.usage.counted() if read.usage else None
        calls = [
            CallPiece(c.index, c.id or "", c.function.name or "", c.function.arguments or "")
            for c in message.tool_calls or ()
        ]
        return Piece(message.content or "", usage, REFUSED if message.refusal else ending, calls)
