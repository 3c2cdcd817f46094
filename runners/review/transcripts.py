"""A call's request and reply, as text for a person to read."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from subtroupe.events.stored import ModelCalled

_JPEG = re.compile(r"/9j/[\w+/=]{200,}")  # In base 64.


def transcript_of(call: ModelCalled) -> list[tuple[str, str]]:
    """Each part with its heading."""
    parts = [*_parts(call.request), ("reply", call.reply.failure or call.reply.text)]
    return [(heading, _indented(text)) for heading, text in parts if text]


def _parts(request: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(request, dict) or "messages" not in request:  # The offline engine's.
        yield "request", msgspec.json.encode(request).decode()
        return
    yield from (("system", block["text"]) for block in request.get("system", ()))
    for message in request["messages"]:
        content = message.get("content") or message.get("tool_calls", "")
        yield (
            message["role"],
            content
            if isinstance(content, str)
            else _JPEG.sub("…", msgspec.json.encode(content).decode()),
        )


def _indented(text: str) -> str:
    try:
        return msgspec.json.format(text, indent=1)
    except msgspec.DecodeError:
        return text
