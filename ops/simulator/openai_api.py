"""OpenAI's Chat Completions API: what it refuses, and how it spells a reply."""

import json
from collections.abc import Iterator
from typing import Any

from ops.simulator.request import Refused, Reply, Request, image_in, tokens_in
from ops.simulator.schemas import check_schema

Json = dict[str, Any]

_FIELDS = {
    "model", "messages", "max_tokens", "max_completion_tokens", "response_format", "stream",
    "stream_options", "temperature", "top_p", "seed", "stop", "tools", "tool_choice",
    "reasoning_effort", "user",
}  # fmt: skip
_FINISH_REASONS = {"max_tokens": "length", "refusal": "content_filter", "tool_use": "tool_calls"}


def read(body: Json) -> Request:
    if unknown := sorted(body.keys() - _FIELDS):
        raise Refused(400, f"Unrecognized request argument supplied: {unknown[0]}")
    wanted = body.get("response_format", {}).get("json_schema", {})
    schema = wanted.get("schema", {})
    if wanted.get("strict"):
        check_schema(schema, all_required=True)
    messages = [(message["role"], _text(message.get("content"))) for message in body["messages"]]
    called = [call["id"] for m in body["messages"] for call in m.get("tool_calls") or ()]
    if called != [m["tool_call_id"] for m in body["messages"] if m["role"] == "tool"]:
        raise Refused(400, "each of an assistant's calls must be followed by its result")
    tools = [tool["function"] for tool in body.get("tools", [])]
    extras = [json.dumps(part, separators=(",", ":")) for part in (schema, tools) if part]
    parts = [
        (m["role"], p)
        for m in body["messages"]
        if isinstance(m.get("content"), list)
        for p in m["content"]
    ]
    if any(role != "user" and "image_url" in part for role, part in parts):
        raise Refused(400, "image URLs are only allowed for messages with role 'user'")
    urls = (part["image_url"]["url"] for _, part in parts if "image_url" in part)
    images = [image_in(url.removeprefix("data:image/jpeg;base64,")) for url in urls]
    return Request(
        model=body["model"],
        system="\n\n".join(text for role, text in messages if role in ("system", "developer")),
        user=next(text for role, text in messages if role == "user"),
        schema=schema,
        max_tokens=body.get("max_completion_tokens") or body.get("max_tokens"),
        input_tokens=sum(map(tokens_in, [*(text for _, text in messages), *extras]))
        + sum(cost for _, cost in images),
        images=[data for data, _ in images],
        stops=body.get("stop", []),
        streamed=bool(body.get("stream")),
        tools=[{"name": tool["name"], "schema": tool.get("parameters", {})} for tool in tools],
        tool_results=[
            text for role, text in messages if role == "tool" or text.startswith("<information>")
        ],
    )


def _text(content: str | list[Json] | None) -> str:
    return (
        "".join(p.get("text", "") for p in content) if isinstance(content, list) else content or ""
    )


def error(refused: Refused) -> Json:
    return {"error": {"message": str(refused), "type": "invalid_request_error", "code": None}}


def whole(request: Request, reply: Reply) -> Json:
    choice = {"index": 0, "message": _message(reply, reply.text), "finish_reason": _finish(reply)}
    return _envelope(request, "chat.completion") | {
        "choices": [choice],
        "usage": _usage(request, reply),
    }


def stream(request: Request, reply: Reply, pieces: list[str]) -> Iterator[str]:
    def chunk(delta: Json, finish: str | None = None, **more: object) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        body = _envelope(request, "chat.completion.chunk") | {"choices": choices} | more
        return f"data: {json.dumps(body)}\n\n"

    if reply.tool:
        yield chunk(_message(reply, ""))
    for piece in pieces:
        more = {"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}
        yield chunk(more if reply.tool else _message(reply, piece))
    yield chunk({}, _finish(reply), usage=_usage(request, reply))
    yield "data: [DONE]\n\n"


def _message(reply: Reply, text: str) -> Json:
    if not reply.tool:
        return {"role": "assistant", "content": text}
    call = {
        "index": 0,
        "id": "call_1",
        "type": "function",
        "function": {"name": reply.tool, "arguments": text},
    }
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def _envelope(request: Request, kind: str) -> Json:
    return {"id": "chatcmpl-1", "object": kind, "created": 0, "model": request.model}


def _finish(reply: Reply) -> str:
    return _FINISH_REASONS.get(reply.stop, "stop")


def _usage(request: Request, reply: Reply) -> Json:
    read_tokens, written = request.input_tokens, reply.output_tokens
    return {
        "prompt_tokens": read_tokens,
        "completion_tokens": written,
        "total_tokens": read_tokens + written,
    }
