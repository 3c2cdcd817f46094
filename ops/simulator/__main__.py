"""python -m ops.simulator --port N [--instant] [--relay DIR]"""

import threading
from pathlib import Path
from typing import Annotated

import typer

from ops.simulator.server import Simulator


def main(
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 0,
    instant: Annotated[bool, typer.Option("--instant", help="Reply without delay.")] = False,
    thinking: Annotated[int, typer.Option(help="Thinking tokens in every reply.")] = 0,
    key: Annotated[str | None, typer.Option(help="Refuse every other key.")] = None,
    relay: Annotated[
        Path | None,
        typer.Option(
            help="Write each request to NAME.request.txt here, and wait for NAME.reply.txt."
        ),
    ] = None,
) -> None:
    """Serves /v1/messages and /v1/chat/completions on loopback."""
    with Simulator(instant, thinking, key, relay).serving(port) as address:
        print(address, flush=True)
        threading.Event().wait()


typer.run(main)
