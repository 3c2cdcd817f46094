"""A cluster's workers, which must all have this very code, since the log names it."""

from typing import Any

import ray
from ray.exceptions import RayError

from subtroupe.errors import BadInput
from subtroupe.runners.code_version import code_version
from subtroupe.runners.hosts.remote import Node, placed_on

_PATIENCE_S = 120


def checked_workers() -> list[Node]:
    # Defined here so that it travels whole, and runs even where subtroupe is not installed.
    def version_there() -> str:
        try:
            from subtroupe.runners.code_version import code_version
        except ImportError:
            return "no subtroupe"
        return code_version()

    listed: list[dict[str, Any]] = ray.nodes()  # type: ignore[no-untyped-call]
    hosts = {
        Node(node["NodeID"], int(cpus)): node["NodeManagerAddress"]
        for node in listed
        if node["Alive"] and (cpus := node["Resources"].get("CPU", 0)) >= 1
    }
    probe: Any = ray.remote(max_calls=1)(version_there)
    asked = {node: probe.options(**placed_on(node)).remote() for node in sorted(hosts)}
    workers = []
    for node, answer in asked.items():
        try:
            theirs = ray.get(answer, timeout=_PATIENCE_S)
        except RayError:  # It has died, and the cluster has not noticed yet.
            continue
        if theirs != code_version():
            raise BadInput(
                f"the worker at {hosts[node]} has {theirs}, and this is {code_version()}; "
                "install the same on every node"
            )
        workers.append(node)
    if not workers:
        raise BadInput("the cluster has no node with a CPU")
    return workers
