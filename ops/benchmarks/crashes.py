"""python -m ops.benchmarks.crashes [--schedules N] [--kills N]

Stops runs at seeded moments, resumes them, and holds the result against an undisturbed run's.
"""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

import psutil
import typer

import subtroupe
from ops.benchmarks.seasons import write_cues
from ops.simulator.request import Reply, Request
from ops.simulator.server import Simulator
from subtroupe.actors.gateway.dispatcher import Dispatcher
from subtroupe.errors import Stopped
from subtroupe.events.log import LogFile
from subtroupe.runners import outputs
from subtroupe.runners.store import Store
from subtroupe.subtitles.reading import parse

_SERIES = "The Night Ferry"
_CUES, _EPISODES, _OVERLAP = 10, 6, 2
_CALLS = "SELECT count(*) FROM events WHERE type = 'model_called'"


class Outcome(NamedTuple):
    outputs: dict[str, bytes]
    recorded_calls: int
    bought_again: int = 0  # By the last run, though they were in the log.


class _Crash(Stopped):
    pass


class Rig:
    """Six short episodes, which overlap, look ahead and share names."""

    def __init__(self, simulator: Simulator, folder: Path) -> None:
        self._simulator, self._folder, self._runs = simulator, folder, count()
        self._sources = folder / "sources"
        self._sources.mkdir()
        for n in range(_EPISODES):
            sample = files("subtroupe.runners.sample") / f"The.Night.Ferry.S01E0{n % 3 + 1}.en.srt"
            cues = parse(sample.read_text("utf-8")).cues[n // 3 * _CUES :][:_CUES]
            write_cues(cues, self._sources / f"The.Night.Ferry.S01E0{n + 1}.en.srt")
        self._start_afresh()
        with self._crashing_at(-1) as steps:
            self._translate()
        self._steps, self.calm = next(steps), self._outcome()

    def crash_in_process(self, seed: int) -> Outcome:
        """Up to three times, just before or after a commit or the writing of a file."""
        dice = Random(seed)
        self._start_afresh()
        for _ in range(dice.randint(1, 3)):
            with suppress(_Crash), self._crashing_at(dice.randrange(self._steps)):
                self._translate()
        return self._resumed()

    def kill_on_ray(self, at_call: int) -> Outcome:
        self._start_afresh()
        calls, reached = count(1), threading.Event()

        def count_call(request: Request, reply: Reply) -> Reply:
            if next(calls) >= at_call:
                reached.set()
            return reply

        self._simulator.tamper = count_call
        command = [sys.executable, "-m", "subtroupe", "translate", str(self._sources), "--to=de"]
        options = [f"--store={self._home}", f"--out={self._home / 'out'}", "--no-learn"]
        environment = os.environ | {"SUBTROUPE_OVERLAP": str(_OVERLAP)}
        with subprocess.Popen(
            [*command, *options], stderr=subprocess.DEVNULL, env=environment
        ) as run:
            is_reached = reached.wait(180)
            orphans = psutil.Process(run.pid).children(recursive=True)
            run.kill()
        # They may record a little more before they end, which would upset the count of calls.
        psutil.wait_procs(orphans, timeout=3)
        if not is_reached:
            raise RuntimeError(f"the run never made call {at_call}")
        return self._resumed()

    def _resumed(self) -> Outcome:
        has_log = Store(self._home).has(_SERIES)
        recorded = self._recorded_calls() if has_log else 0
        with patch.object(Dispatcher, "send", autospec=True, side_effect=Dispatcher.send) as send:
            self._translate()
        if faults := subtroupe.verify_log(_SERIES, settings=self._settings).faults:
            raise RuntimeError(faults[0])
        outcome = self._outcome()
        return outcome._replace(bought_again=send.call_count - (outcome.recorded_calls - recorded))

    @contextmanager
    def _crashing_at(self, step: int) -> Iterator[Iterator[int]]:
        """From that step on, nothing reaches the disk."""
        steps, has_crashed = count(), threading.Event()

        def fragile(write: Any) -> Any:
            def wrapped(*arguments: Any) -> Any:
                for after in (False, True):
                    result = write(*arguments) if after else None
                    if has_crashed.is_set() or next(steps) == step:
                        has_crashed.set()
                        raise _Crash("it crashed")
                return result

            return wrapped

        with (
            patch.object(LogFile, "_insert", fragile(LogFile._insert)),
            patch.object(outputs, "write_file", fragile(outputs.write_file)),
        ):
            yield steps

    def _start_afresh(self) -> None:
        self._home = self._folder / f"run{next(self._runs)}"
        self._settings = subtroupe.load_settings(
            store=self._home, ray="none", overlap=_OVERLAP, learn=False
        )

    def _translate(self) -> None:
        subtroupe.translate(self._sources, "de", out=self._home / "out", settings=self._settings)

    def _outcome(self) -> Outcome:
        written = {path.name: path.read_bytes() for path in (self._home / "out").iterdir()}
        return Outcome(written, self._recorded_calls())

    def _recorded_calls(self) -> int:
        return int(subtroupe.query_log(_SERIES, _CALLS, settings=self._settings).rows[0][0])


def main(schedules: int = 200, kills: int = 10) -> None:
    simulator = Simulator(instant=True)
    with simulator.serving() as address, tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"ANTHROPIC_API_KEY": "simulated", "ANTHROPIC_BASE_URL": address}
        rig = Rig(simulator, Path(scratch))
        moments = [1 + rig.calm.recorded_calls * n // kills for n in range(kills)]
        for name, outcomes in (
            ("crash schedules in process", map(rig.crash_in_process, range(schedules))),
            ("kills on Ray", map(rig.kill_on_ray, moments)),
        ):
            found = list(outcomes)
            for outcome in (outcome for outcome in found if outcome != rig.calm):
                print(
                    f"The same files: {outcome.outputs == rig.calm.outputs}; calls: {outcome[1:]}"
                )
            alike = [outcome == rig.calm for outcome in found]
            print(f"{sum(alike)} of {len(alike)} {name} gave the same files and calls", flush=True)


if __name__ == "__main__":
    typer.run(main)
