"""Web search through a SearXNG server."""

import httpx2
import msgspec

from subtroupe.actors.gateway.connection import is_loopback
from subtroupe.errors import BadInput
from subtroupe.events.values import Reply

_MOST_RESULTS = 5
_MOST_CHARS = 500
_TIMEOUT_S = 20


class _Result(msgspec.Struct):
    url: str = ""
    title: str = ""
    content: str | None = None


class _Page(msgspec.Struct):
    results: list[_Result]


async def search_web(address: str, query: str) -> Reply:
    # In SearXNG's syntax, a word that starts with one of these picks an engine or redirects.
    words = " ".join(word.lstrip("!:<") for word in query.split())
    try:
        async with httpx2.AsyncClient(trust_env=not is_loopback(address)) as client:
            response = await client.get(
                f"{address}/search", params={"q": words, "format": "json"}, timeout=_TIMEOUT_S
            )
        if response.status_code == 403:
            raise BadInput(f"{address} refuses to answer in JSON: add json to its search.formats")
        page = msgspec.json.decode(response.raise_for_status().content, type=_Page)
    except (httpx2.HTTPError, msgspec.DecodeError) as error:
        return Reply("", failure=f"the search failed ({type(error).__name__})")
    found = [
        _Result(result.url[:200], result.title[:200], (result.content or "")[:_MOST_CHARS])
        for result in page.results[:_MOST_RESULTS]
    ]
    return Reply(msgspec.json.encode(found).decode())
