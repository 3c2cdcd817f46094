"""What an HTTP error from a model's provider means for the run."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from time import time

import msgspec

from subtroupe.actors.gateway.calls import REFUSED, TOO_LONG, Transient
from subtroupe.actors.gateway.connection import PROVIDERS, Connection
from subtroupe.errors import BadInput, Stopped, SubtroupeError
from subtroupe.events.values import Reply

_OUT_OF_FUNDS = re.compile(
    r"enforced_spend_limit_reached|insufficient_quota|credit balance is too low|billing_error"
)
_OVER_CONTEXT = re.compile(
    r"context.{0,20}(?:length|size|window)|prompt is too long", re.IGNORECASE
)
_FILTERED = re.compile(r"content_filter|content.policy|content filtering", re.IGNORECASE)
# Shorter ones are the placeholders that local servers take, and may be ordinary words.
_SHORTEST_SECRET = 8


def reply_for_error(
    status: int, body: str, headers: Mapping[str, str], connection: Connection
) -> Reply:
    """Returns a failed reply if the fault lies in this request's text, and raises otherwise."""
    said = f"HTTP {status}: {_message(without_key(body, connection))}"
    if status == 402 or _OUT_OF_FUNDS.search(body):
        raise Stopped(f"the provider's quota or spend limit is used up ({said})")
    if status == 401:
        raise key_refused(connection)
    if status == 413 or (status in (400, 500) and _OVER_CONTEXT.search(body)):
        return Reply("", failure=TOO_LONG)
    if status == 400 and _FILTERED.search(body):
        return Reply("", failure=REFUSED)
    if status in (403, 404):
        raise BadInput(f"{connection.base_url} does not serve {connection.name!r} ({said})")
    # An error in mid-stream arrives with status 200.
    if status in (200, 408, 409, 429) or status >= 500:
        raise Transient(said, _retry_after_s(headers), billed=status == 200, status=status)
    raise SubtroupeError(f"{connection.base_url} refused the request ({said})")


def key_refused(connection: Connection) -> BadInput:
    variable = PROVIDERS[connection.provider].key_variable
    problem = f"refused the key in {variable}" if connection.key() else f"needs a key in {variable}"
    return BadInput(f"{connection.base_url} {problem}")


def without_key(text: str, connection: Connection) -> str:
    key = connection.key()
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text


def _message(body: str) -> str:
    with suppress(msgspec.DecodeError, KeyError, TypeError):
        error = msgspec.json.decode(body)["error"]
        body = str(error if isinstance(error, str) else error["message"])
    return " ".join(body.split())[:200]


def _retry_after_s(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value) if math.isfinite(float(value)) else None
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time()
    return None
