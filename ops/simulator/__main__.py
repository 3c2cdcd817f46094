"""python -m ops.simulator --port N [--instant] [--flaw] [--relay DIR]"""

import threading
from pathlib import Path
from typing import Annotated

import typer

from ops.simulator.faults import KINDS, failing
from ops.simulator.flaw import with_flaw
from ops.simulator.server import MAX_CALLS, Simulator


def main(
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 0,
    instant: Annotated[bool, typer.Option("--instant", help="Reply without delay.")] = False,
    thinking: Annotated[int, typer.Option(help="Thinking tokens in every reply.")] = 0,
    key: Annotated[str | None, typer.Option(help="Refuse every other key.")] = None,
    flaw: Annotated[bool, typer.Option("--flaw", help="Plant a flaw for learning.")] = False,
    fail: Annotated[float, typer.Option(help="The share of calls that fail.")] = 0,
    faults: Annotated[str, typer.Option(help=f"Of {','.join(KINDS)}.")] = ",".join(KINDS[:-1]),
    max_calls: Annotated[int, typer.Option(help="At a time; more get a 429.")] = MAX_CALLS,
    slots: Annotated[int | None, typer.Option(help="Work on so many, and queue the rest.")] = None,
    context: Annotated[int | None, typer.Option(help="The context, in tokens.")] = None,
    spend_cap: Annotated[int | None, typer.Option(help="Stop serving after so many calls.")] = None,
    batch_seconds: Annotated[float, typer.Option(help="How long a batch takes.")] = 0,
    relay: Annotated[
        Path | None,
        typer.Option(
            help="Write each request to NAME.request.txt here, and wait for NAME.reply.txt."
        ),
    ] = None,
) -> None:
    """Serves /v1/messages and /v1/chat/completions on loopback."""
    fault = failing(fail, faults.split(","))
    simulator = Simulator(
        instant,
        thinking,
        key,
        relay,
        lambda request, reply: fault(request, with_flaw(request, reply) if flaw else reply),
        max_calls,
        slots,
        context,
        spend_cap,
    )
    simulator.batches.seconds = batch_seconds
    with simulator.serving(port) as address:
        print(address, flush=True)
        threading.Event().wait()


typer.run(main)
