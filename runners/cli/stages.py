"""Progress through the stages of a long job: a bar on a terminal, and log lines anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import structlog
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeRemainingColumn

from subtroupe.runners.cli.terminal import printable

_LOGGED_STEPS = 10


def logger() -> Any:
    return structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.LogfmtRenderer(key_order=["timestamp", "level", "event"]),
        ],
    )


@contextmanager
def stages_shown() -> Iterator[Callable[[str, float], None]]:
    """Yields what to tell a stage's name, and the share of it that is done."""
    console, log, logged = Console(stderr=True), logger(), dict[str, int]()
    columns = TextColumn("{task.description}", markup=False), BarColumn(bar_width=24)
    bar = Progress(
        SpinnerColumn(),
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
    row = bar.add_task("")

    def show(stage: str, share: float) -> None:
        if stage not in logged:
            bar.reset(row, description=printable(stage), total=1)
        step = int(share * _LOGGED_STEPS)
        if step != logged.get(stage) and not console.is_terminal:
            log.info(printable(stage), done=f"{share:.0%}")
        logged[stage] = step
        bar.update(row, completed=share)

    with bar:
        yield show
