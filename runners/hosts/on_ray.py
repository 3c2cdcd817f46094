"""Each role, the gateway and the log writer as a named Ray actor. Roles have one on each worker."""

from functools import partial
from typing import cast

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.log_writer import LogWriter
from subtroupe.actors.recorder import Recorder
from subtroupe.events.assignments import Order, Result
from subtroupe.runners.hosts.engines import backend_on
from subtroupe.runners.hosts.remote import Node, Remote, Spread, this_node
from subtroupe.runners.hosts.role_actor import RoleActor
from subtroupe.runners.hosts.troupe import Cast
from subtroupe.runners.hosts.workers import checked_workers

# Ray's workers give way to every other program, but `why` and the review page wait on this one.
_NOT_NICE = {"env_vars": {"RAY_worker_niceness": "0"}}


class RayTroupe:
    def __init__(self, troupe: Cast, scratch: str, *, is_cluster: bool) -> None:
        home, workers = this_node(), checked_workers() if is_cluster else []
        self._wanted, self._spread = troupe.roles, Spread(workers)
        self._roles: dict[tuple[str, Node], Remote] = {}
        self._is_cluster = is_cluster
        self.log: Recorder = Remote.start(
            "log-writer", home, LogWriter, troupe.folders, scratch, runtime_env=_NOT_NICE
        )
        backends = partial(backend_on, workers) if is_cluster else None
        self.gateway: Gateway = Remote.start(
            "gateway", home, Gateway, self.log, troupe.connections, troupe.limits, backends
        )

    async def start(self) -> None:
        """What the first call needs gets the cores first; the rest start while it is in flight."""
        first = self._spread.nodes[0]
        self._role(self._wanted[0], first)
        await self.gateway.prepare()
        for name in self._wanted:
            self._role(name, first)

    async def assign(self, order: Order[Result]) -> Result:
        role = order.work.role
        return cast(Result, await self._spread.run(lambda n: self._role(role, n).handle(order)))

    def _role(self, role: str, node: Node) -> Remote:
        if (role, node) not in self._roles:
            name = f"{role} on {node.id[:8]}" if self._is_cluster else role
            self._roles[role, node] = Remote.start(name, node, RoleActor, role, self.gateway)
        return self._roles[role, node]
