"""A private Ray for one run: it listens and talks on loopback only, and ends with the run.

Left to its defaults, Ray listens on the machine's outside address and asks three cloud-metadata
addresses where it is running. It has no setting against the second, hence the patches.
"""

import logging
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from unittest.mock import patch

import psutil

from subtroupe.errors import BadInput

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
    with (
        patch.dict(os.environ, _ENVIRONMENT, RAY_AUTH_TOKEN=_TOKEN),
        # A socket's path is limited to about a hundred bytes, and $TMPDIR may be long.
        tempfile.TemporaryDirectory(
            prefix="subtroupe-", dir="/tmp", ignore_cleanup_errors=True
        ) as scratch,
    ):
        import ray

        if ray.is_initialized():
            raise BadInput('this process already uses Ray; give subtroupe ray="none"')
        try:
            _start(namespace, scratch)
            yield scratch
        finally:
            started = _processes_using(scratch)
            try:
                ray.shutdown()
            finally:
                _end(started + _processes_using(scratch))


def _start(namespace: str, scratch: str) -> None:
    import ray
    from ray._private import node, ray_constants, ray_logging

    with ExitStack() as patches:
        for method in _UNWANTED_PROCESSES:
            patches.enter_context(patch.object(node.Node, method))
        # The program around us may have imported Ray before the environment was set.
        for constant in ("ENABLE_RAY_CLUSTER", "RAY_ENABLE_UV_RUN_RUNTIME_ENV"):
            patches.enter_context(patch.object(ray_constants, constant, False))
        # Workers import from the working directory, which may be a folder of downloads.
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


def _processes_using(scratch: str) -> list[psutil.Process]:
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if any(scratch in argument for argument in child.cmdline()):
                found += [child, *child.children(recursive=True)]
    return found


def _end(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
