"""A take in the room: hands orders to its roles, and records what they decide."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.room.cast import room_policy
from subtroupe.errors import Stopped
from subtroupe.events.assignments import Job, Result
from subtroupe.events.room import Sitting, Stumbled
from subtroupe.events.room_orders import RoomOrder
from subtroupe.events.stored import Decision
from subtroupe.events.values import Work
from subtroupe.runners.choosing import role_efforts, role_models
from subtroupe.runners.code_version import code_version
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.minutes import WORKFLOW, Minutes
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.settings import Settings


class Stuck(Stopped):
    """A role got no usable reply."""


def opening(
    title: str, language: str, connection: Connection, settings: Settings
) -> dict[str, Any]:
    """The fields that every sitting has."""
    models, efforts = role_models(settings, connection.model), role_efforts(settings)
    return {
        "title": title,
        "model": connection.model,
        "base_url": connection.base_url or None,
        "preset": replace(PRESETS["standard"], models=models, efforts=efforts),
        "policy": room_policy(),
        "norms": settings.norms_for(language),
        "code_version": code_version(),
    }


class RoomTake(Minutes):
    def __init__(
        self, series: str, take: str, started: Sitting, troupe: Troupe, edition: int, attempt: int
    ) -> None:
        language = started.norms.language
        about = started.model, started.preset, started.policy, started.norms
        super().__init__(Job(series, take, started.title, language, *about), troupe)
        self._place = Work("", language, edition, WORKFLOW, (), attempt)
        self.note(started)

    def work(self, piece: str, role: str = WORKFLOW) -> Work:
        return replace(self._place, episode=piece, role=role)

    def cited(self, causes: Sequence[Decision]) -> tuple[str, ...]:
        return tuple(cause.id for cause in causes) or (self.job.take,)

    async def ask(
        self,
        kind: Callable[..., RoomOrder[Result]],
        role: str,
        piece: str,
        causes: Sequence[Decision],
        *details: Any,
    ) -> Result:
        order = kind(self.job, self.work(piece, role), self.cited(causes), *details)
        decision = self.record(await self.troupe.assign(order))
        if isinstance(decision, Stumbled):
            raise Stuck(f"the {role} has no usable reply for {piece}: {decision.reason}")
        return decision
