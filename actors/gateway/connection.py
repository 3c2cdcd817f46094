"""Which model a series uses, where it is reached, and what it costs."""

import ipaddress
import os
import sys
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.values import Usage

ANTHROPIC, OPENAI, OLLAMA, OFFLINE = "anthropic", "openai", "ollama", "offline"
NEOAMT = "neoamt"  # A trained translator, on an OpenAI-compatible server.
DEFAULT_CLAUDE = "anthropic:claude-sonnet-5-6"
DEFAULT_OFFLINE = "offline:google-t5/t5-small"
SEARXNG = "searxng"
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
BATCH_SHARE = 0.5  # Of the listed prices.
_USD_A_SEARCH = 0.01  # Anthropic's.


class Provider(NamedTuple):
    default_url: str
    url_variable: str
    key_variable: str
    concurrency: int  # To begin with.
    most_concurrency: int


PROVIDERS = {
    ANTHROPIC: Provider(
        "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", 96, 512
    ),
    OPENAI: Provider("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", 16, 512),
    OLLAMA: Provider("http://127.0.0.1:11434", "OLLAMA_BASE_URL", "OLLAMA_API_KEY", 2, 16),
    NEOAMT: Provider("http://127.0.0.1:8000/v1", "NEOAMT_BASE_URL", "NEOAMT_API_KEY", 16, 512),
    OFFLINE: Provider("", "", "", 2 * CORES, 2 * CORES),
}


class Price(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """In USD per million tokens."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None

    @property
    def rates(self) -> tuple[float, float, float, float]:
        cache_read = self.input if self.cache_read is None else self.cache_read
        cache_write = self.input * 1.25 if self.cache_write is None else self.cache_write
        return self.input, self.output, cache_read, cache_write

    def of(self, usage: Usage) -> float:
        *_, cache_read, cache_write = self.rates
        return (
            usage.input_tokens * self.input
            + usage.output_tokens * self.output
            + usage.cache_read_tokens * cache_read
            + usage.cache_write_tokens * cache_write
        ) / 1e6 + usage.searches * _USD_A_SEARCH


FREE = Price(0, 0)


@cache
def listed_prices() -> dict[str, Price]:
    table = tomllib.loads(files(__package__).joinpath("prices.toml").read_text("utf-8"))
    return msgspec.convert(table, dict[str, Price])


class Aids(msgspec.Struct, frozen=True):
    """The folders that the translators' tools need."""

    dictionary: str = ""
    cache: str = ""
    speech_model: str = ""


class Connection(msgspec.Struct, frozen=True):
    """Holds no key: a backend reads that from the environment."""

    model: str  # provider:name
    base_url: str
    price: Price
    concurrency: int
    most_concurrency: int
    timeout_s: float = 600  # For one try at a call.
    patience_s: float = 120  # For a call that keeps failing.
    context_tokens: int = 8192  # What Ollama is told to allow.
    folder: str = ""  # Where an offline model lies.
    searxng: str = ""
    batch: bool = False  # Its prices are then halved already.
    others: tuple["Connection", ...] = ()  # The models that some roles have.
    aids: Aids = Aids()

    @property
    def provider(self) -> str:
        return self.model.partition(":")[0]

    @property
    def name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def notional_price(self) -> Price:
        """For weighing one piece of work against another, which a free model's time needs too."""
        is_free = not (self.price.input or self.price.output)
        return listed_prices()[DEFAULT_CLAUDE] if is_free else self.price

    def for_model(self, model: str) -> "Connection":
        return next((other for other in self.others if other.model == model), self)

    def key(self) -> str:
        variable = PROVIDERS[self.provider].key_variable
        key = os.environ.get(variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise BadInput(f"{variable} has characters that no key has")
        return key


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
