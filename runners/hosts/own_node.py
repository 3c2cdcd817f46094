"""A run's own Ray node, which ends with it: alone on loopback, or as a guest in a cluster.

Left to its defaults, Ray listens on the machine's outside address and asks three cloud-metadata
addresses where it is running. It has no setting against the second, hence the patches.
"""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from subtroupe.actors.gateway.connection import is_loopback
from subtroupe.errors import BadInput, Stopped, cause_of
from subtroupe.runners.hosts.stagehand import scratch_folder

_ENVIRONMENT = {
    "MALLOC_ARENA_MAX": "2",  # Otherwise each of a process's many threads keeps its own heap.
    "OPENBLAS_NUM_THREADS": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Otherwise `uv run` uploads the working directory.
    "RAY_AUTH_MODE": "token",
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
    "RAY_memory_monitor_refresh_ms": "0",  # It would kill our actors for other programs' memory.
}
# Large blocks go back to the system at once. It would halve the offline engine's speed.
THRIFTY_HEAP = {"MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_TRIM_THRESHOLD_": "262144"}
# The first asks the metadata addresses. The others serve an autoscaler and logs that we lack.
_UNWANTED_PROCESSES = ("start_api_server", "start_monitor", "start_log_monitor")
_CONNECT_S = 10
_OBJECT_STORE_BYTES = 200 * 2**20
# A token is read once in a process, so every Ray that the process starts must have the same.
_TOKEN = secrets.token_hex(32)


@contextmanager
def own_node(
    namespace: str, cluster: str | None, cpus: int, token: str | None = None
) -> Iterator[str]:
    """Yields a private scratch folder. A cluster's token is found where Ray looks for it."""
    environment = _ENVIRONMENT if cluster else _ENVIRONMENT | {"RAY_AUTH_TOKEN": token or _TOKEN}
    is_remote = cluster is not None and not is_loopback(f"//{cluster}")
    # Despite its name, this is what keeps Linux on loopback.
    environment = environment | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": str(int(is_remote))}
    with patch.dict(os.environ, environment), scratch_folder() as scratch:
        import ray
        from ray._private import node, ray_constants, ray_logging

        if ray.is_initialized():
            raise BadInput('this process already uses Ray; give subtroupe ray="none"')
        try:
            with ExitStack() as patches:
                for method in _UNWANTED_PROCESSES:
                    patches.enter_context(patch.object(node.Node, method))
                # The program around us may have imported Ray before the environment was set.
                constants = {
                    "ENABLE_RAY_CLUSTER": is_remote,
                    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": False,
                }
                for name, value in constants.items():
                    patches.enter_context(patch.object(ray_constants, name, value))
                # This is how the stagehand knows Ray's processes. It also keeps workers from
                # importing from the user's working directory, which may be a folder of downloads.
                patches.enter_context(chdir(scratch))
                _start(namespace, cluster, cpus, scratch)
            # Ray would warn, on standard output, that a dozen actors are many for this machine.
            ray_logging.global_worker_stdstream_dispatcher.remove_handler("ray_print_logs")
            yield scratch
        finally:
            ray.shutdown()


def _start(namespace: str, cluster: str | None, cpus: int, scratch: str) -> None:
    import ray

    resources: dict[str, Any] = {
        "num_cpus": cpus,
        "num_gpus": 0,
        "resources": {"TPU": 0},  # Finding a TPU is another road to the metadata addresses.
        "object_store_memory": _OBJECT_STORE_BYTES,
    }
    ray.init(
        address=_join(cluster, resources, scratch) if cluster else "local",
        namespace=namespace,
        include_dashboard=False,
        log_to_driver=False,
        logging_level=logging.CRITICAL,
        _temp_dir=scratch,
        **{} if cluster else resources,
    )


def _join(cluster: str, resources: dict[str, Any], scratch: str) -> str:
    """As a node that this command starts, so that the key and the log stay with its user."""
    from ray._private import node, parameter, services
    from ray.exceptions import AuthenticationError

    parts = urlsplit(f"//{cluster}")
    try:
        # Ray itself would go on trying for minutes.
        socket.create_connection((parts.hostname, parts.port or 0), _CONNECT_S).close()
    except OSError as error:
        raise Stopped(f"cannot reach the cluster at {cluster}: {cause_of(error)}") from None
    named = any(os.environ.get(name) for name in ("RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"))
    if not (named or Path("~/.ray/auth_token").expanduser().exists()):
        raise BadInput("a cluster needs its token, in RAY_AUTH_TOKEN or RAY_AUTH_TOKEN_PATH")
    address = str(services.canonicalize_bootstrap_address(cluster))
    settings = parameter.RayParams(
        gcs_address=address,
        node_ip_address=services.get_node_ip_address(address),  # type: ignore[no-untyped-call]
        temp_dir=scratch,
        dashboard_agent_listen_port=0,
        **resources,
    )
    try:
        node.Node(settings, head=False, shutdown_at_exit=False, spawn_reaper=False)
    except AuthenticationError:
        raise BadInput(f"the cluster at {cluster} refused the token") from None
    except (RuntimeError, ConnectionError) as error:
        raise BadInput(f"cannot join {cluster}: {str(error).splitlines()[0]}") from None
    return address
