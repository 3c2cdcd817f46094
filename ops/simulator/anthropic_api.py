"""Anthropic's Messages API: what it refuses, and how it spells a reply."""

import json
from collections.abc import Iterator
from hashlib import sha256
from itertools import pairwise
from typing import Any

from ops.simulator.request import Refused, Reply, Request, image_in, tokens_in
from ops.simulator.schemas import check_schema

Json = dict[str, Any]

MODELS = ("claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-5-5")
_FIELDS = {
    "model", "max_tokens", "messages", "system", "output_config", "stream", "tools", "tool_choice",
    "thinking", "metadata", "stop_sequences", "service_tier",
}  # fmt: skip
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_WEB_SEARCH = "web_search_20260318"
_THINKING = {"type": "thinking", "thinking": "", "signature": "c2ln"}
_TOOL_USE_FIELDS = {"type", "id", "name", "input", "caller", "cache_control"}
_MAX_BREAKPOINTS = 4
_LEAST_CACHED_TOKENS = 512


def read(body: Json) -> Request:
    _check(body)
    output = body.get("output_config", {})
    schema = output.get("format", {}).get("schema", {})
    if schema:
        check_schema(schema, all_required=False)
    system = _blocks(body.get("system", []))
    turns = [_blocks(message["content"]) for message in body["messages"]]
    _check_tool_turns(turns, body)
    searches_web = any(tool.get("type") == _WEB_SEARCH for tool in body.get("tools", []))
    if searches_web and schema:
        raise Refused(400, "citations cannot be used with output_config.format")
    blocks = [*body.get("tools", []), *system, *(block for turn in turns for block in turn)]
    if sum("cache_control" in block for block in blocks) > _MAX_BREAKPOINTS:
        raise Refused(400, f"at most {_MAX_BREAKPOINTS} blocks may have cache_control")

    # The schema is part of the prompt, so changing it voids the cache.
    prefix = sha256(json.dumps([body["model"], schema]).encode())
    tokens, prefixes = tokens_in(json.dumps(schema, separators=(",", ":"))) if schema else 0, []
    images = [image_in(data) for block in blocks for data in _take_images(block)]
    for block in blocks:
        text = block.get("text") or json.dumps(
            {k: v for k, v in block.items() if k != "cache_control"}
        )
        prefix.update(text.encode())
        tokens += tokens_in(text)
        if "cache_control" in block and tokens >= _LEAST_CACHED_TOKENS:
            prefixes.append((prefix.hexdigest(), tokens))
    return Request(
        model=body["model"],
        system=_text(system),
        user=_text(turns[0]),
        schema=schema,
        max_tokens=body["max_tokens"],
        input_tokens=tokens + sum(cost for _, cost in images),
        images=[data for data, _ in images],
        streamed=bool(body.get("stream")),
        tools=[
            {"name": t["name"], "description": t.get("description"), "schema": t["input_schema"]}
            for t in body.get("tools", [])
            if t.get("type") != _WEB_SEARCH
        ],
        tool_results=[str(b["content"]) for b in blocks if b.get("type") == "tool_result"],
        may_call=body.get("tool_choice", {}).get("type") != "none",
        searches_web=searches_web,
        cache_prefixes=prefixes,
    )


def _take_images(block: Json) -> list[str]:
    """Leaves a tool's result with its text alone."""
    if block.get("type") != "tool_result" or isinstance(block["content"], str):
        return []
    parts, block["content"] = block["content"], _text(block["content"])
    sources = [part["source"] for part in parts if part["type"] == "image"]
    if any(
        (source["type"], source["media_type"]) != ("base64", "image/jpeg") for source in sources
    ):
        raise Refused(400, "image.source: not a JPEG in base 64")
    return [source["data"] for source in sources]


def _check(body: Json) -> None:
    if unknown := sorted(body.keys() - _FIELDS):
        raise Refused(400, f"{unknown[0]}: not a parameter of this model")
    if body["model"] not in MODELS:
        raise Refused(404, f"model: {body['model']}")
    if body["max_tokens"] < 1:
        raise Refused(400, "max_tokens: must be at least 1")
    if body["messages"][-1]["role"] != "user":
        raise Refused(400, "this model does not support prefill: end with a user message")
    if body.get("thinking", {}).get("type", "adaptive") != "adaptive":
        raise Refused(400, "thinking is always on, and is set by output_config.effort")
    if body.get("tool_choice", {}).get("type") in ("any", "tool"):
        raise Refused(400, "a forced tool_choice is not supported")
    if body.get("output_config", {}).get("effort") not in (
        None,
        "low",
        "medium",
        "high",
        "xhigh",
        "max",
    ):
        raise Refused(400, "output_config.effort: no such level")


def _check_tool_turns(turns: list[list[Json]], body: Json) -> None:
    for turn, after in pairwise(turns):
        called = {block["id"] for block in turn if block["type"] == "tool_use"}
        if called != {block["tool_use_id"] for block in after if block["type"] == "tool_result"}:
            raise Refused(400, "each tool_use block needs a tool_result in the next message")
        if called and not body.get("tools"):
            raise Refused(400, "tool_use blocks need the tools parameter")
        for block in turn:
            if block["type"] == "thinking" and block != _THINKING:
                raise Refused(400, "thinking blocks cannot be modified")
            if block["type"] == "tool_use" and block.keys() - _TOOL_USE_FIELDS:
                raise Refused(400, "tool_use: extra inputs are not permitted")


def _blocks(content: str | list[Json]) -> list[Json]:
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    if any(block.get("text") == "" for block in blocks):
        raise Refused(400, "text blocks must not be empty")
    return blocks


def _text(blocks: list[Json]) -> str:
    return "\n\n".join(block["text"] for block in blocks if "text" in block)


def error(refused: Refused) -> Json:
    kind = _ERROR_TYPES.get(refused.status, "api_error")
    return {"type": "error", "error": {"type": kind, "message": str(refused)}}


def whole(request: Request, reply: Reply) -> Json:
    content: list[Json] = [_THINKING] * bool(reply.thinking_tokens)
    if reply.tool:
        content.append(
            {
                "type": "tool_use",
                "id": f"toolu_{len(request.tool_results)}",
                "name": reply.tool,
                "input": json.loads(reply.text),
            }
        )
    elif reply.text:
        content.append({"type": "text", "text": reply.text})
    return {
        "id": "msg_" + sha256(request.user.encode()).hexdigest()[:24],
        "type": "message",
        "role": "assistant",
        "model": request.model,
        "content": content,
        "stop_reason": reply.stop,
        "stop_sequence": None,
        "usage": {
            "input_tokens": request.input_tokens
            - reply.cache_read_tokens
            - reply.cache_write_tokens,
            "cache_read_input_tokens": reply.cache_read_tokens,
            "cache_creation_input_tokens": reply.cache_write_tokens,
            "output_tokens": reply.output_tokens,
            "server_tool_use": {
                "web_search_requests": int(request.searches_web),
                "web_fetch_requests": 0,
            },
        },
    }


def stream(request: Request, reply: Reply, pieces: list[str]) -> Iterator[str]:
    message = whole(request, reply)
    usage = message["usage"]
    opened: Json = message | {
        "content": [],
        "stop_reason": None,
        "usage": usage | {"output_tokens": 1},
    }
    yield _event("message_start", message=opened)
    for index, block in enumerate(message["content"]):
        emptied = {"text": {"text": ""}, "tool_use": {"input": {}}}.get(block["type"], {})
        yield _event("content_block_start", index=index, content_block=block | emptied)
        for piece in pieces if emptied else ():
            delta = (
                {"type": "input_json_delta", "partial_json": piece}
                if reply.tool
                else {"type": "text_delta", "text": piece}
            )
            yield _event("content_block_delta", index=index, delta=delta)
        yield _event("content_block_stop", index=index)
    yield _event(
        "message_delta", delta={"stop_reason": reply.stop, "stop_sequence": None}, usage=usage
    )
    yield _event("message_stop")


def _event(kind: str, **fields: object) -> str:
    return f"event: {kind}\ndata: {json.dumps({'type': kind} | fields)}\n\n"
