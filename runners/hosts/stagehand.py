"""Clears up after a run's Ray, even if the run was killed and could do nothing itself.

Ray's own processes do not all notice: its agents stay for a minute after their parent has gone.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def scratch_folder() -> Iterator[str]:
    """When this block or this process ends, so does every process that works in the folder."""
    # Sockets go in it. Their paths may only be about a hundred bytes, and $TMPDIR may be long.
    folder = os.path.realpath(tempfile.mkdtemp(prefix="subtroupe-", dir="/tmp"))
    # Leaving the block closes the pipe and waits. In its own session, it is deaf to Ctrl-C.
    with subprocess.Popen(
        [sys.executable, "-P", __file__, folder], stdin=subprocess.PIPE, start_new_session=True
    ):
        yield folder


def _clear_up(folder: str) -> None:
    import psutil

    for _ in range(10):  # A dying process may just have started another.
        found = [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == folder]
        if not found:
            break
        for process in found:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(found, timeout=0.05)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()
    _clear_up(sys.argv[1])
