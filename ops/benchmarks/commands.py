"""python -m ops.benchmarks.commands EPISODE.en.srt

Times each command on the episode and on one ten times as long, against the instant simulator.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import typer

from ops.benchmarks.processes import SUBTROUPE, measure
from ops.benchmarks.seasons import joined, write_cues, write_season
from ops.simulator.server import Simulator


def timings(
    episode: Path, times: int, simulator: Simulator, home: Path
) -> Iterator[tuple[str, float]]:
    parts = sorted(write_season(episode, home / "parts", "Part", times).iterdir())
    source, output = (
        write_cues(joined(parts), home / "Show.S01E01.en.srt"),
        home / "Show.S01E01.de.srt",
    )
    os.environ |= {"SUBTROUPE_STORE": str(home), "SUBTROUPE_RAY": "none"}
    series = "--series=Show", "--to=de"
    commands: dict[str, tuple[str | Path, ...]] = {
        "translate --dry-run": ("translate", source, "--to=de", "--dry-run"),
        "translate --ray none": ("translate", source, "--to=de"),
        "check": ("check", output),
        "why": ("why", output, "20"),
        "replay": ("replay", output),
        "fix": ("fix", output, "20", "So ist es."),
        "score, by code": ("score", output, f"--reference={output}", "--model=offline"),
        "score": ("score", output),
        "learn": ("learn", *series, "--epochs=1"),
        "policy show": ("policy", "show", *series),
        "memory show": ("memory", "show", *series),
        "log verify": ("log", "verify", series[0]),
        "log export": ("log", "export", series[0]),
    }
    for name, arguments in commands.items():
        # `check` exits with 1 for what it finds.
        yield (
            name,
            measure(simulator, *SUBTROUPE, *arguments, may_exit=int(name == "check")).seconds,
        )


def main(episode: Path) -> None:
    simulator = Simulator(instant=True)
    with simulator.serving() as address, tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"ANTHROPIC_API_KEY": "simulated", "ANTHROPIC_BASE_URL": address}
        small, large = (
            dict(timings(episode, n, simulator, Path(scratch, str(n)))) for n in (1, 10)
        )
    print("| Command | Seconds | Ten times the cues |\n|---|---|---|")
    for name in small:
        print(f"| `{name}` | {small[name]:.1f} | {large[name]:.1f} |")


if __name__ == "__main__":
    typer.run(main)
