"""One free request that finds a wrong key or a dead server before anything is started."""

import httpx2

from subtroupe.actors.gateway.chat.http_faults import key_refused
from subtroupe.actors.gateway.chat.servers import client_options
from subtroupe.actors.gateway.connection import ANTHROPIC, NEOAMT, OLLAMA, OPENAI, Connection
from subtroupe.errors import Stopped

_MODEL_LISTS = {ANTHROPIC: "v1/models", OPENAI: "models", NEOAMT: "models", OLLAMA: "api/tags"}
_ANTHROPIC_VERSION = "2026-10-21"


def check_server(connection: Connection) -> None:
    """Any other answer passes, since many servers have no list of models."""
    headers = {"anthropic-version": _ANTHROPIC_VERSION} if connection.provider == ANTHROPIC else {}
    try:
        with httpx2.Client(**client_options(connection), timeout=5) as client:
            response = client.get(_MODEL_LISTS[connection.provider], headers=headers)
    except httpx2.ConnectError as error:
        raise Stopped(f"cannot reach {connection.base_url}: {error}") from None
    except httpx2.HTTPError:
        return
    if response.status_code == 401:
        raise key_refused(connection)
