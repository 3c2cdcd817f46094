"""A private Ray for one run: it listens and talks on loopback only, and ends with the run.

Left to its defaults, Ray listens on the machine's outside address and asks three cloud-metadata
addresses where it is running. It has no setting against the second, hence the patches.
"""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from unittest.mock import patch

from subtroupe.errors import BadInput
from subtroupe.runners.hosts.stagehand import scratch_folder

_ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Despite its name, this keeps Linux on loopback.
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Otherwise `uv run` uploads the working directory.
    "RAY_AUTH_MODE": "token",
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",
    "RAY_enable_metrics_collection": "0",
    "RAY_task_events_report_interval_ms": "0",
    "RAY_memory_monitor_refresh_ms": "0",  # It would kill our actors for other programs' memory.
}
# The first asks the metadata addresses. The others serve an autoscaler and logs that we lack.
_UNWANTED_PROCESSES = ("start_api_server", "start_monitor", "start_log_monitor")
_OBJECT_STORE_BYTES = 200 * 2**20
# A token is read once in a process, so every Ray that the process starts must have the same.
_TOKEN = secrets.token_hex(32)


@contextmanager
def local_ray(namespace: str) -> Iterator[str]:
    """Yields a private scratch folder."""
    with patch.dict(os.environ, _ENVIRONMENT, RAY_AUTH_TOKEN=_TOKEN), scratch_folder() as scratch:
        import ray

        if ray.is_initialized():
            raise BadInput('this process already uses Ray; give subtroupe ray="none"')
        try:
            _start(namespace, scratch)
            yield scratch
        finally:
            ray.shutdown()


def _start(namespace: str, scratch: str) -> None:
    import ray
    from ray._private import node, ray_constants, ray_logging

    with ExitStack() as patches:
        for method in _UNWANTED_PROCESSES:
            patches.enter_context(patch.object(node.Node, method))
        # The program around us may have imported Ray before the environment was set.
        for constant in ("ENABLE_RAY_CLUSTER", "RAY_ENABLE_UV_RUN_RUNTIME_ENV"):
            patches.enter_context(patch.object(ray_constants, constant, False))
        # This is how the stagehand knows Ray's processes. It also keeps workers from importing
        # from the user's working directory, which may be a folder of downloads.
        patches.enter_context(chdir(scratch))
        ray.init(
            address="local",
            namespace=namespace,
            num_cpus=min(os.cpu_count() or 1, 4),
            num_gpus=0,
            resources={"TPU": 0},  # Finding a TPU is another road to the metadata addresses.
            object_store_memory=_OBJECT_STORE_BYTES,
            include_dashboard=False,
            log_to_driver=False,
            logging_level=logging.CRITICAL,
            _temp_dir=scratch,
        )
    # Ray would warn, on standard output, that a dozen actors are many for this machine.
    ray_logging.global_worker_stdstream_dispatcher.remove_handler("ray_print_logs")
