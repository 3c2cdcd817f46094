"""python -m ops.benchmarks.two_nodes SOURCE.en.srt... [--quality PRESET] [--rounds N]

Makes a season of the sources' distinct cues, and translates it offline on clusters of one-core
nodes. The command runs on the workers' own cores. One node and two take turns, since the speed
of shared cores drifts.
"""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path

import typer

from ops.benchmarks.processes import SUBTROUPE
from ops.benchmarks.seasons import joined, write_cues
from ops.cluster.nodes import cluster
from subtroupe.subtitles.corrections import text_of

_CUES, _CUES_AN_EPISODE = 3000, 300


def write_distinct(sources: Sequence[Path], folder: Path) -> None:
    distinct = sorted(
        {text_of(c): c for c in joined(sources)[::-1]}.values(), key=lambda c: c.start_ms
    )
    if len(distinct) < _CUES:
        raise typer.BadParameter(f"they have {len(distinct)} distinct cues, not {_CUES}")
    folder.mkdir()
    for number, first in enumerate(range(0, _CUES, _CUES_AN_EPISODE), 1):
        write_cues(distinct[first:][:_CUES_AN_EPISODE], folder / f"Season.S01E{number:02}.en.srt")


def timed(
    season: Path, nodes: int, quality: str, kill_after_s: float | None = None
) -> tuple[float, list[bytes]]:
    everywhere = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(everywhere)[:nodes])
    with cluster(nodes) as (address, token, workers), tempfile.TemporaryDirectory() as home:
        options = [
            f"--out={home}/out",
            f"--store={home}",
            f"--ray={address}",
            f"--quality={quality}",
        ]
        command = [*SUBTROUPE, "translate", str(season), "--to=de", "--model=offline", *options]
        if kill_after_s:
            threading.Timer(kill_after_s, workers[0].kill).start()
        began = time.monotonic()
        ran = subprocess.run(
            command, capture_output=True, env=os.environ | {"RAY_AUTH_TOKEN": token}
        )
        seconds = time.monotonic() - began
        if ran.returncode not in (0, 3):
            raise RuntimeError(ran.stderr.decode()[-500:])
        written = [path.read_bytes() for path in sorted(Path(home, "out").iterdir())]
    os.sched_setaffinity(0, everywhere)
    return seconds, written


def main(sources: list[Path], quality: str = "standard", rounds: int = 2) -> None:
    print("| Nodes | Seconds | Speed | The same bytes |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        write_distinct(sources, season := Path(scratch, "season"))
        for left in reversed(range(rounds)):
            alone_s, expected = timed(season, 1, quality)
            print(f"| One | {alone_s:.0f} | 1 | |", flush=True)
            for kill_after_s in (None, *[alone_s / 3] * (left == 0)):
                seconds, written = timed(season, 2, quality, kill_after_s)
                name = f"Two, one killed after {kill_after_s:.0f} s" if kill_after_s else "Two"
                same = "yes" if written == expected else "NO"
                print(f"| {name} | {seconds:.0f} | {alone_s / seconds:.2f} | {same} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
