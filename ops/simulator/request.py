"""A request and a reply as the simulator sees them, whichever API carried them."""

from base64 import b64decode
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from PIL import Image

HANG = "hang"  # As a reply's stop: it never comes.


def tokens_in(text: str) -> int:
    return -(-len(text.encode()) // 4)


def image_in(encoded: str) -> tuple[bytes, int]:
    """A JPEG, and its tokens as Anthropic counts them."""
    try:
        data = b64decode(encoded, validate=True)
        with Image.open(BytesIO(data), formats=["JPEG"]) as image:
            image.load()
            return data, image.width * image.height // 750
    except (ValueError, OSError):
        raise Refused(400, "could not process image") from None


class Refused(Exception):
    def __init__(self, status: int, message: str, retry_after_s: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after_s = retry_after_s


@dataclass
class Request:
    model: str
    system: str
    user: str
    schema: dict[str, Any]
    max_tokens: int | None
    input_tokens: int
    streamed: bool
    tools: list[dict[str, Any]] = field(default_factory=list)  # Each has a name and a schema.
    tool_results: list[str] = field(default_factory=list)
    images: list[bytes] = field(default_factory=list)
    stops: list[str] = field(default_factory=list)
    may_call: bool = True
    searches_web: bool = False
    cache_prefixes: list[tuple[str, int]] = field(default_factory=list)  # Key and tokens.


@dataclass
class Reply:
    text: str
    stop: str = "end_turn"  # In Anthropic's words.
    tool: str = ""  # If it calls one, `text` is the arguments.
    thinking_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    @property
    def output_tokens(self) -> int:
        return tokens_in(self.text) + self.thinking_tokens
