"""The offline engine with a replica on each worker. They share no disk, so the model is sent."""

import asyncio
import secrets
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import Any, cast

from msgspec.structs import replace

from subtroupe.actors.gateway.calls import Backend, Exchange, Request
from subtroupe.actors.gateway.connection import OFFLINE, Connection
from subtroupe.actors.gateway.gateway import backend_for
from subtroupe.events.digest import digest
from subtroupe.runners.hosts.remote import Gone, Node, Remote, Spread

_PIECE_BYTES = 8 * 2**20
_REQUESTS_A_CPU = 2  # So that the next is at hand when one ends.


def backend_on(workers: list[Node], connection: Connection) -> Backend:
    return (
        _Replicas(workers, connection)
        if connection.provider == OFFLINE
        else backend_for(connection)
    )


class EngineActor:
    def __init__(self, connection: Connection, model_hash: str) -> None:
        from subtroupe.runners.settings import load_settings

        self._folder = load_settings().cache / "sent" / model_hash
        self._connection = replace(connection, folder=str(self._folder))
        self._backend: Backend | None = None
        self._arriving: Path | None = None

    async def has_model(self) -> bool:
        return self._folder.exists()

    async def receive(self, name: str, offset: int, piece: bytes) -> None:
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        self._arriving = self._arriving or Path(tempfile.mkdtemp(dir=self._folder.parent))
        _write_at(self._arriving / Path(name).name, offset, piece)

    async def keep(self) -> None:
        arrived, self._arriving = self._arriving, None
        if arrived and _hash_of(arrived) == self._folder.name:
            with suppress(OSError):  # Another run has just put it there.
                arrived.rename(self._folder)
        if arrived:
            shutil.rmtree(arrived, ignore_errors=True)

    async def send(self, request: Request) -> Exchange:
        self._backend = self._backend or backend_for(self._connection)
        return await self._backend.send(request, lambda: None)


class _Replicas:
    def __init__(self, workers: list[Node], connection: Connection) -> None:
        self._connection, self._folder = connection, Path(connection.folder)
        self._hash = _hash_of(self._folder)
        self._spread = Spread(workers, _REQUESTS_A_CPU)
        self._engines: dict[Node, asyncio.Task[Any]] = {}

    async def send(self, request: Request, begun: Callable[[], None]) -> Exchange:
        async def on(node: Node) -> Exchange:
            if node not in self._engines:
                self._engines[node] = asyncio.create_task(self._start(node))
            return cast(Exchange, await (await asyncio.shield(self._engines[node])).send(request))

        return await self._spread.run(on)

    async def close(self) -> None:
        pass  # They end with the gateway, which owns them.

    async def _start(self, node: Node) -> Any:
        # A restarted gateway must not meet its predecessor's names.
        name = f"engine {secrets.token_hex(4)} on {node.id[:8]}"
        engine = Remote.start(name, node, EngineActor, self._connection, self._hash)
        if not await engine.has_model():
            for path in _files(self._folder):
                for offset in range(0, path.stat().st_size or 1, _PIECE_BYTES):
                    await engine.receive(path.name, offset, _read_at(path, offset))
            await engine.keep()
            if not await engine.has_model():
                raise Gone(f"the model did not reach the {name} whole")
        return engine


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


def _hash_of(folder: Path) -> str:
    hashes = {}
    for path in _files(folder):
        with path.open("rb") as file:
            hashes[path.name] = file_digest(file, "sha256").hexdigest()
    return digest(hashes)


def _read_at(path: Path, offset: int) -> bytes:
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(_PIECE_BYTES)


def _write_at(path: Path, offset: int, piece: bytes) -> None:
    path.touch()
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(piece)
