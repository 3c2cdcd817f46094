"""The terms on which engines, which shape requests, meet backends, which send them."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Protocol

from msgspec import Struct, json

from subtroupe.events.values import Effort, Frame, Reply, ToolCall, Usage, Work

REFUSED = "the model refused"
CUT_OFF = "the reply ran out of tokens"
TOO_LONG = "the request is too long for the model's context"
_SEARCH_BYTES = 60_000  # An allowance for the pages that one web search adds to a prompt.
_FRAME_BYTES = 2000  # Of text that costs as much as a frame does.


class Tool(Struct, frozen=True):
    name: str
    description: str
    schema: dict[str, Any]


class Round(Struct, frozen=True, omit_defaults=True):
    """A reply that called tools, and what each of them gave."""

    turn: str
    results: tuple[tuple[ToolCall, str], ...]
    frames: dict[str, tuple[Frame, ...]] = {}  # By the call's id.


class Prompt(Struct, frozen=True, omit_defaults=True):
    """A request to a chat model, whichever its provider."""

    system: tuple[str, ...]  # The most widely shared block first, for the prompt cache.
    user: str
    schema_name: str
    schema: dict[str, Any]  # Empty for a reply in prose.
    reply_tokens: int  # The most that the answer should take.
    thinking_tokens: int  # The room on top of that for a model that thinks first.
    effort: Effort
    tools: tuple[Tool, ...] = ()
    rounds: tuple[Round, ...] = ()
    must_answer: bool = False  # The tools stay in the request, for the cache, but are closed.
    web_searches: int = 0  # That the provider may make. Such a prompt has no schema.
    is_effort_stated: bool = False  # By the user. Not every server takes one.
    turns: tuple[tuple[str, str], ...] = ()  # What the model said, and was told, in plain text.
    stops: tuple[str, ...] = ()

    @property
    def max_tokens(self) -> int:
        return self.reply_tokens + self.thinking_tokens


class BeamSearch(Struct, frozen=True):
    """Asks a translation model for its best translations of each text, with their scores."""

    source_language: str
    language: str
    texts: tuple[str, ...]
    beams: int


class Scoring(Struct, frozen=True):
    """Asks a translation model how likely it finds each (source, translation) pair."""

    source_language: str
    language: str
    pairs: tuple[tuple[str, str], ...]


class ToolUse(Struct, frozen=True):
    tool: str
    arguments: str
    result: str = ""  # If the engine has it already, and it is only to be recorded.
    take: str = ""  # For a search of series memory, which differs from take to take.


Request = Prompt | BeamSearch | Scoring
Call = Callable[[Work, Request | ToolUse], Awaitable[Reply]]


class Exchange(NamedTuple):
    sent: object
    received: str
    reply: Reply


class Backend(Protocol):
    async def send(self, request: Any, begun: Callable[[], None], /) -> Exchange:
        """Calls `begun` when the reply starts to arrive, or at each piece of it."""

    async def close(self) -> None: ...


class Transient(Exception):
    """The same request may well succeed later."""

    def __init__(
        self, reason: str, wait_s: float | None = None, *, billed: bool = False, status: int = 0
    ) -> None:
        super().__init__(reason)
        self.status = status
        self.wait_s = wait_s
        self.billed = billed  # The provider may have done the work all the same.


class Unanswered(Exception):
    """A reply came, but holds no answer."""


def usage_bounds(request: Request) -> tuple[Usage, Usage]:
    """What a request is likely to use, and the most that it can."""
    if not isinstance(request, Prompt):
        return Usage(), Usage()
    searches = request.web_searches
    size = len(json.encode(request)) + searches * _SEARCH_BYTES
    frames = (frame for each in request.rounds for some in each.frames.values() for frame in some)
    size += sum(_FRAME_BYTES - len(frame.jpeg) for frame in frames)
    return (
        Usage(size // 4, request.reply_tokens // 2, searches=searches),
        Usage(cache_write_tokens=size // 2, output_tokens=request.max_tokens, searches=searches),
    )
