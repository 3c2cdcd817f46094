"""Named Ray actors that look like the objects that they host, and their replicas across nodes."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NamedTuple, TypeVar

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from subtroupe.errors import Stopped

# Actors keep nothing that the log lacks, so a dead one is restarted and asked again.
_RESTARTS = 3

T = TypeVar("T")


class Node(NamedTuple):
    id: str
    cpus: int


class Gone(Stopped):
    """An actor cannot be restarted."""


def this_node() -> Node:
    return Node(ray.get_runtime_context().get_node_id(), 1)


def placed_on(node: Node) -> dict[str, Any]:
    return {
        "num_cpus": 0,
        "scheduling_strategy": NodeAffinitySchedulingStrategy(node.id, soft=False),
    }


class Remote:
    def __init__(self, name: str, actor: Any = None) -> None:
        self._name = name
        self._actor = actor or ray.get_actor(name)

    @classmethod
    def start(cls, name: str, node: Node, hosted: type, *arguments: object, **more: Any) -> Any:
        actor_class: Any = ray.remote(hosted)
        options = {"max_restarts": _RESTARTS, "max_task_retries": _RESTARTS} | placed_on(node)
        return cls(name, actor_class.options(name=name, **options, **more).remote(*arguments))

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """Travels as its name, which stays good when an actor that holds it is restarted."""
        return Remote, (self._name,)

    def __getattr__(self, method: str) -> Callable[..., Coroutine[Any, Any, Any]]:
        if method.startswith("_"):
            raise AttributeError(method)

        async def call(*arguments: object) -> Any:
            try:
                return await getattr(self._actor, method).remote(*arguments)
            except RayTaskError as error:
                # Another actor's death is not this one's.
                cause = error.cause
                raise (Stopped(*cause.args) if isinstance(cause, Gone) else cause) from None
            except RayError as error:
                raise Gone(f"the {self._name} keeps dying ({type(error).__name__})") from None

        return call


class Spread:
    """Gives work to the least busy node. When the last is gone, this one does it."""

    def __init__(self, nodes: list[Node], tasks_a_cpu: int | None = None) -> None:
        self._home = this_node()
        self.nodes = list(nodes) or [self._home]
        self._tasks_a_cpu = tasks_a_cpu
        self._busy: Counter[Node] = Counter()
        self._freed = asyncio.Condition()

    async def run(self, work: Callable[[Node], Awaitable[T]]) -> T:
        while True:
            async with self._freed:
                await self._freed.wait_for(self._has_room)
                node = min(self.nodes, key=self._load)
                self._busy[node] += 1
            try:
                return await work(node)
            except Gone:
                if node == self._home:
                    raise
                self.nodes = [other for other in self.nodes if other != node] or [self._home]
            finally:
                self._busy[node] -= 1
                async with self._freed:
                    self._freed.notify(len(self.nodes))

    def _has_room(self) -> bool:
        return not self._tasks_a_cpu or min(map(self._load, self.nodes)) < self._tasks_a_cpu

    def _load(self, node: Node) -> float:
        return self._busy[node] / node.cpus
