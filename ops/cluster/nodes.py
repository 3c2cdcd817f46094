"""Starts a head with no CPU, and workers that each have one core and a cache of their own."""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).parents[2]


class Cluster(NamedTuple):
    address: str
    token: str
    workers: list[subprocess.Popen[str]]  # Killing one ends its whole node.


@contextmanager
def cluster(workers: int, last_has: Mapping[str, str] = {}) -> Iterator[Cluster]:
    """`last_has` is further environment for the last worker."""
    token, cores = secrets.token_hex(32), sorted(os.sched_getaffinity(0))
    # Like any cluster's nodes, they have neither the user's key nor the user's settings.
    kept = {
        k: v for k, v in os.environ.items() if not k.startswith("SUBTROUPE_") and "KEY" not in k
    }
    with ExitStack() as stack:

        def start(*arguments: str, more: Mapping[str, str] = {}) -> subprocess.Popen[str]:
            cache = stack.enter_context(tempfile.TemporaryDirectory())
            own = {"RAY_AUTH_TOKEN": token, "SUBTROUPE_CACHE": cache, **more}
            command = [sys.executable, "-m", "ops.cluster.node", *arguments]
            pipe = subprocess.PIPE
            node = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, text=True, cwd=_ROOT, env=kept | own
            )
            return stack.enter_context(node)

        address = _address_of(start())
        nodes = [
            start(address, str(cores[n % len(cores)]), more=last_has if n == workers - 1 else {})
            for n in range(workers)
        ]
        for node in nodes:
            _address_of(node)
        yield Cluster(address, token, nodes)


def _address_of(node: subprocess.Popen[str]) -> str:
    if not (address := node.stdout.readline().strip() if node.stdout else ""):
        raise RuntimeError("a node did not start")
    return address
