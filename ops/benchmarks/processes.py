"""Runs a command as a user would, and watches its clock, its first call and its memory."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from ops.simulator.server import Simulator
from subtroupe.actors.gateway.connection import DEFAULT_CLAUDE, listed_prices
from subtroupe.events.values import Usage

SUBTROUPE = [sys.executable, "-m", "subtroupe"]
_SAMPLE_EVERY_S = 3


class Measured(NamedTuple):
    seconds: float
    first_call_s: float
    peak_gb: float  # Of all its processes, with shared pages counted once.
    calls: int
    usage: Usage
    output: bytes

    @property
    def usd(self) -> float:
        return listed_prices()[DEFAULT_CLAUDE].of(self.usage)


def measure(simulator: Simulator, *command: str | Path, may_exit: int = 0) -> Measured:
    simulator.forget()
    began = sampled = time.monotonic()
    first_call_s = peak = 0.0
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                time.sleep(0.005)
                now = time.monotonic()
                first_call_s = first_call_s or (now - began) * bool(simulator.totals["calls"])
                if now > sampled + _SAMPLE_EVERY_S:
                    sampled, peak = now, max(peak, _memory_of(process.pid))
        seconds = time.monotonic() - began
        if process.returncode not in (0, may_exit):
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        totals = simulator.totals
        cached, written = totals["cache_read_tokens"], totals["cache_write_tokens"]
        fresh = totals["input_tokens"] - cached - written
        usage = Usage(fresh, totals["output_tokens"], cached, written)
        return Measured(seconds, first_call_s, peak / 1e9, totals["calls"], usage, output.read())


def _memory_of(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
