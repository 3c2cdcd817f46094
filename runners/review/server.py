"""`review`: serves the page on loopback."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Mount, Route

from subtroupe.errors import BadInput, SubtroupeError, cause_of, disk_is_full
from subtroupe.runners.review.desk import REQUESTS, Desk
from subtroupe.runners.review.document import page_html
from subtroupe.runners.review.guard import Guard
from subtroupe.runners.review.shelf import Address, video_beside
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import Busy

_BUSY = "this series is being translated, and this has to wait for that run"
_LOOPBACK = "127.0.0.1"
_CLOSING_S = 2  # A browser keeps a video's connection open.


@dataclass
class ReviewPage:
    origin: str
    token: str
    fragment: str
    guard: Guard

    @property
    def address(self) -> str:
        return f"{self.origin}/{self.token}/{self.fragment}"

    def address_for_one_visit(self) -> str:
        return f"{self.origin}/{self.guard.ticket()}/{self.fragment}"


@contextmanager
def review(
    file: str | Path | None = None, *, port: int = 0, settings: Settings | None = None
) -> Iterator[ReviewPage]:
    """Serves until the block ends. With `file`, the address leads to its episode."""
    desk, token = Desk(settings or load_settings()), secrets.token_urlsafe(24)
    fragment = ""
    if file:
        episode = desk.shelf.name(Path(file))
        fragment = "#/episode/" + "/".join(quote(part, safe="") for part in episode)
        # So that a fault shows here, and the page finds it read.
        desk.shelf.sheet(episode)
        desk.shelf.last_read(episode)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError) as error:
        raise BadInput(f"cannot listen on port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    guard = Guard(_application(desk, token), token)
    config = uvicorn.Config(
        guard,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=_CLOSING_S,
    )
    server = uvicorn.Server(config)
    serving = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        serving.start()
        try:
            yield ReviewPage(
                f"http://{_LOOPBACK}:{listener.getsockname()[1]}", token, fragment, guard
            )
        finally:
            server.should_exit = True
            serving.join()
            desk.shelf.background.shutdown()


def _application(desk: Desk, token: str) -> Starlette:
    def page(request: Request) -> Response:
        return HTMLResponse(page_html())

    async def ask(request: Request) -> Response:
        asked = REQUESTS.decode(await request.body())
        return _json(await run_in_threadpool(asked.answer, desk))

    def video(request: Request) -> Response:
        address = Address(*(request.query_params.get(name, "") for name in Address._fields))
        found = video_beside(desk.shelf.last_read(address).path)
        return FileResponse(found) if found else _json({"error": "it has no video"}, 404)

    def refuse(request: Request, error: Exception) -> Response:
        cause = disk_is_full(error) or (cause_of(error) if isinstance(error, OSError) else error)
        return _json({"error": _BUSY if isinstance(error, Busy) else str(cause)}, 400)

    routes = [Route("/", page), Route("/ask", ask, methods=["POST"]), Route("/video", video)]
    return Starlette(
        routes=[Mount(f"/{token}", routes=routes)],
        exception_handlers=dict.fromkeys((SubtroupeError, OSError, msgspec.DecodeError), refuse),
    )


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
