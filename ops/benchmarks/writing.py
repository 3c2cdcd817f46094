"""python -m ops.benchmarks.writing [--instant]

Writes series of 20, 40 and 60 episodes side by side, each as a process with a simulator of its own.
"""

import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer

from ops.benchmarks.processes import SUBTROUPE
from ops.simulator.server import Simulator
from subtroupe import load_settings, query_log

PREMISE = (
    "A ferry captain finds out that her dead sister is still buying tickets for the night boat."
)
_SIZES = """SELECT episode, sum(coalesce(body.reply.usage.input_tokens::INT, 0)
    + coalesce(body.reply.usage.cache_read_tokens::INT, 0)
    + coalesce(body.reply.usage.cache_write_tokens::INT, 0))
FROM events WHERE type = 'model_called' AND episode LIKE 'S01E%'
    AND (body->>'$.work.role') <> 'dramaturg' GROUP BY ALL"""


def _row(episodes: int, home: Path, *, instant: bool) -> str:
    (home / "premise.txt").write_text(PREMISE)
    with Simulator(instant=instant).serving() as address:
        environment = os.environ | {"ANTHROPIC_API_KEY": "simulated", "ANTHROPIC_BASE_URL": address}
        options = f"--episodes={episodes}", "--out=Story", "--store=store", "--json"
        command, began = [*SUBTROUPE, "write", "premise.txt", *options], time.monotonic()
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True, check=True)
    minutes, report = (time.monotonic() - began) / 60, json.loads(done.stdout)
    sizes = dict(query_log("Story", _SIZES, settings=load_settings(store=home / "store")).rows)
    spend, tenth = report["spend"], sizes["S01E10"]
    cells = (
        *(f"{spend[name]:,}" for name in ("calls", "input_tokens", "output_tokens")),
        f"{spend['usd']:.2f} ({report['estimate']['usd']:.2f})",
        f"{minutes:.1f}",
        f"{sizes[f'S01E{episodes}'] / tenth:.2f} ({max(sizes.values()) / tenth:.2f})",
    )
    return f"| {episodes} | {' | '.join(cells)} |"


def main(instant: bool = False) -> None:
    def measured(episodes: int) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            return _row(episodes, Path(scratch), instant=instant)

    sizes = "Last episode's requests to the tenth's (largest)"
    print(f"| Episodes | Calls | Tokens in | Tokens out | USD (estimate) | Minutes | {sizes} |")
    print("|---" * 7 + "|")
    with ThreadPoolExecutor() as threads:
        for row in threads.map(measured, (20, 40, 60)):
            print(row, flush=True)


if __name__ == "__main__":
    typer.run(main)
