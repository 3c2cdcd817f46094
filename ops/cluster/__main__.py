"""python -m ops.cluster [--workers N]: serves on loopback until Ctrl-C."""

import threading
from contextlib import suppress

import typer

from ops.cluster.nodes import cluster


def main(workers: int = 2) -> None:
    """Prints the environment with which subtroupe joins it."""
    with cluster(workers) as (address, token, _), suppress(KeyboardInterrupt):
        print(f"export SUBTROUPE_RAY={address} RAY_AUTH_TOKEN={token}", flush=True)
        threading.Event().wait()


typer.run(main)
