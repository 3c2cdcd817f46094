"""python -m ops.simulator --port N [--instant] [--flaw] [--relay DIR]"""

import threading
from pathlib import Path
from typing import Annotated

import typer

from ops.simulator.flaw import with_flaw
from ops.simulator.server import Simulator


def main(
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 0,
    instant: Annotated[bool, typer.Option("--instant", help="Reply without delay.")] = False,
    thinking: Annotated[int, typer.Option(help="Thinking tokens in every reply.")] = 0,
    key: Annotated[str | None, typer.Option(help="Refuse every other key.")] = None,
    flaw: Annotated[bool, typer.Option("--flaw", help="Plant a flaw for learning.")] = False,
    relay: Annotated[
        Path | None,
        typer.Option(
            help="Write each request to NAME.request.txt here, and wait for NAME.reply.txt."
        ),
    ] = None,
) -> None:
    """Serves /v1/messages and /v1/chat/completions on loopback."""
    simulator = Simulator(instant, thinking, key, relay)
    if flaw:
        simulator.tamper = with_flaw
    with simulator.serving(port) as address:
        print(address, flush=True)
        threading.Event().wait()


typer.run(main)
