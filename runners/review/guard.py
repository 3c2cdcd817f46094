"""Lets in only the page itself: by its token, on a loopback name, from its own origin."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NAMES = ("127.0.0.1", "localhost")  # With any port, for the sake of an SSH tunnel.
_HEADERS = {
    "cache-control": "no-store",
    "content-security-policy": "frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token
        self._tickets: list[str] = []

    def ticket(self) -> str:
        """Leads to the page once. A browser's command line is there for every user to read."""
        self._tickets.append(secrets.token_urlsafe(24))
        return self._tickets[-1]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._answer_to(scope) or self._app)(scope, receive, send_guarded)

    def _answer_to(self, scope: Scope) -> Response | None:
        """None if the request may pass."""
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if host.rsplit(":", 1)[0] not in _NAMES or origin not in (None, f"http://{host}"):
            return PlainTextResponse("This page answers only to itself, on this machine.", 403)
        given = scope["path"].lstrip("/").partition("/")[0].encode()
        if secrets.compare_digest(given, self._token.encode()):
            return None
        for ticket in self._tickets:
            if secrets.compare_digest(given, ticket.encode()):
                self._tickets.remove(ticket)
                return RedirectResponse(f"/{self._token}/", 303)
        return PlainTextResponse("Open the address that `subtroupe review` printed.", 403)
