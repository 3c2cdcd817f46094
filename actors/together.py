"""Running work side by side. The first failure cancels the rest, and is raised as itself."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

T = TypeVar("T")


@asynccontextmanager
async def as_a_group() -> AsyncIterator[asyncio.TaskGroup]:
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def together(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """The results are in the order given, and not the order finished."""
    async with as_a_group() as group:
        tasks = [group.create_task(piece) for piece in work]
    return [task.result() for task in tasks]
