"""Work for a few roles that is no translation, on a series' log and within the usual limits."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext

from subtroupe.actors.gateway.connection import OFFLINE, Connection
from subtroupe.errors import BadInput, Stopped
from subtroupe.events.room import Sitting
from subtroupe.events.stored import RunStarted
from subtroupe.projections.spend import Spend
from subtroupe.runners.choosing import choose_connection, made_ready, new_limits
from subtroupe.runners.hosts.troupe import Cast, Troupe, hosted
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import Store


def chat_connection(
    settings: Settings, last: RunStarted | Sitting | None = None, *, imported: bool = False
) -> Connection | None:
    connection = choose_connection(settings, last, imported)
    return None if connection.provider == OFFLINE else connection


def no_chat_model(purpose: str) -> BadInput:
    return BadInput(f"{purpose} needs a chat model: set ANTHROPIC_API_KEY, or name one by --model")


def run_errand(
    series: str,
    connection: Connection,
    roles: list[str],
    settings: Settings,
    work: Callable[[Troupe], Awaitable[None]],
    *,
    is_locked: bool = False,
) -> tuple[Spend, str]:
    """Returns what it cost, and what stopped it, if anything did."""
    store, connections = Store(settings.store), {series: made_ready(connection, settings)}

    async def perform(troupe: Troupe) -> tuple[Spend, str]:
        stopped = ""
        try:
            await troupe.start()
            await work(troupe)
        except Stopped as stop:
            # Replies in flight are being paid for, so they are waited for and kept.
            await troupe.gateway.drain()
            stopped = str(stop)
        finally:
            await troupe.gateway.close()
            await troupe.log.close()
        return (await troupe.gateway.status())[0], stopped

    with nullcontext() if is_locked else store.locked(series, on_wait=lambda: None):
        cast = Cast({series: store.make_folder(series)}, connections, new_limits(settings), roles)
        with hosted(settings.ray, cast) as troupe:
            return asyncio.run(perform(troupe))
