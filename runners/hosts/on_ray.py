"""Each role, the gateway and the log writer as a named Ray actor."""

from collections.abc import Callable, Coroutine
from typing import Any, cast

import ray
from ray.exceptions import RayError, RayTaskError

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.log_writer import LogWriter, Recorder
from subtroupe.actors.questions import Model
from subtroupe.actors.troupe import ROLES
from subtroupe.errors import Stopped
from subtroupe.events.assignments import Assignment, Result
from subtroupe.events.stored import Decision
from subtroupe.runners.hosts.troupe import Cast

# Actors keep nothing that the log lacks, so a dead one is restarted and asked again.
_RESTARTS = 3


class RoleActor:
    def __init__(self, name: str, model: Model) -> None:
        self._role = ROLES[name](model)

    async def handle(self, assignment: Assignment[Any]) -> Decision:
        return await self._role.handle(assignment)


class _Remote:
    """Makes a named actor look like the object that it hosts, errors included."""

    def __init__(self, name: str, actor: Any = None) -> None:
        self._name = name
        self._actor = actor or ray.get_actor(name)

    @classmethod
    def start(cls, name: str, hosted: type, *arguments: object) -> Any:
        actor_class: Any = ray.remote(hosted)
        restarts = {"max_restarts": _RESTARTS, "max_task_retries": _RESTARTS}
        return cls(name, actor_class.options(name=name, num_cpus=0, **restarts).remote(*arguments))

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """Travels as its name, which stays good when an actor that holds it is restarted."""
        return _Remote, (self._name,)

    def __getattr__(self, method: str) -> Callable[..., Coroutine[Any, Any, Any]]:
        if method.startswith("_"):
            raise AttributeError(method)

        async def call(*arguments: object) -> Any:
            try:
                return await getattr(self._actor, method).remote(*arguments)
            except RayTaskError as error:
                raise error.cause from None
            except RayError as error:
                raise Stopped(f"the {self._name} keeps dying ({type(error).__name__})") from None

        return call


class RayTroupe:
    def __init__(self, troupe: Cast, scratch: str) -> None:
        self._wanted = troupe.roles
        self._roles: dict[str, _Remote] = {}
        self.log: Recorder = _Remote.start("log-writer", LogWriter, troupe.folders, scratch)
        self.gateway: Gateway = _Remote.start(
            "gateway", Gateway, self.log, troupe.connections, troupe.limits
        )

    async def start(self) -> None:
        """What the first call needs gets the cores first; the rest start while it is in flight."""
        self._role(self._wanted[0])
        await self.gateway.prepare()
        for name in self._wanted:
            self._role(name)

    async def assign(self, assignment: Assignment[Result]) -> Result:
        return cast(Result, await self._role(assignment.work.role).handle(assignment))

    def _role(self, name: str) -> _Remote:
        if name not in self._roles:
            self._roles[name] = _Remote.start(name, RoleActor, name, self.gateway)
        return self._roles[name]
