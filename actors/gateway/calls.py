"""The terms on which engines, which shape requests, meet backends, which send them."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from subtroupe.events.values import Reply, Usage, Work

REFUSED = "the model refused"
CUT_OFF = "the reply ran out of tokens"
TOO_LONG = "the request is too long for the model's context"


class Prompt(Struct, frozen=True):
    """A request to a chat model, whichever its provider."""

    system: tuple[str, ...]  # The most widely shared block first, for the prompt cache.
    user: str
    schema_name: str
    schema: dict[str, Any]
    reply_tokens: int  # The most that the answer should take.
    thinking_tokens: int  # The room on top of that for a model that thinks first.
    effort: Literal["low", "medium"]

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


Request = Prompt | BeamSearch | Scoring
Call = Callable[[Work, Request], Awaitable[Reply]]


class Exchange(NamedTuple):
    sent: object
    received: str
    reply: Reply


class Backend(Protocol):
    async def send(self, request: Any, begun: Callable[[], None], /) -> Exchange:
        """Calls `begun` once later requests need not wait for this one to fill the prompt cache."""

    async def close(self) -> None: ...


class Transient(Exception):
    """The same request may well succeed later."""

    def __init__(self, reason: str, wait_s: float | None = None, *, billed: bool = False) -> None:
        super().__init__(reason)
        self.wait_s = wait_s
        self.billed = billed  # The provider may have done the work all the same.


class Unanswered(Exception):
    """A reply came, but holds no answer."""


def usage_bounds(request: Request) -> tuple[Usage, Usage]:
    """What a request is likely to use, and the most that it can."""
    if not isinstance(request, Prompt):
        return Usage(), Usage()
    size = len("".join([*request.system, request.user, str(request.schema)]).encode())
    return (
        Usage(size // 4, request.reply_tokens // 2),
        Usage(cache_write_tokens=size // 2, output_tokens=request.max_tokens),
    )
