"""What a workflow needs of whoever hosts the roles."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol
from unittest.mock import patch

from subtroupe.actors.gateway.connection import CORES, OFFLINE, Connection
from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.gateway.ledger import Limits
from subtroupe.actors.log_writer import LogWriter
from subtroupe.actors.recorder import Recorder
from subtroupe.events.assignments import Order, Result
from subtroupe.subtitles.detection import unload_model


class Cast(NamedTuple):
    """What a run's troupe is made from. Folders and connections are by series."""

    folders: dict[str, Path]
    connections: dict[str, Connection]
    limits: Limits
    roles: list[str]  # Those worth starting before they are asked.


class Troupe(Protocol):
    log: Recorder
    gateway: Gateway

    async def start(self) -> None: ...

    async def assign(self, order: Order[Result]) -> Result: ...


@contextmanager
def hosted(host: str, cast: Cast) -> Iterator[Troupe]:
    if host == "none":
        from subtroupe.runners.hosts.in_process import InProcessTroupe

        log = LogWriter(cast.folders)
        yield InProcessTroupe(log, Gateway(log, cast.connections, cast.limits))
    else:
        from subtroupe.runners.hosts.own_node import THRIFTY_HEAP, own_node

        unload_model()  # The gateway has its own.
        cluster, cpus = (None, min(CORES, 4)) if host == "local" else (host, 0)
        is_offline = any(each.provider == OFFLINE for each in cast.connections.values())
        with (
            patch.dict(os.environ, {} if is_offline else THRIFTY_HEAP),
            own_node(f"subtroupe-{cast.limits.run}", cluster, cpus) as scratch,
        ):
            from subtroupe.runners.hosts.on_ray import RayTroupe

            yield RayTroupe(cast, scratch, is_cluster=cluster is not None)
