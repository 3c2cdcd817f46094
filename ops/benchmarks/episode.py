"""python -m ops.benchmarks.episode EPISODE.en.srt [--peer] [--offline]

Times whole processes, from a cold start, into German.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import typer

from ops.benchmarks.peer_command import PEER, peer_command
from ops.simulator.server import Simulator
from subtroupe.actors.gateway.connection import DEFAULT_CLAUDE, listed_prices
from subtroupe.events.values import Usage
from subtroupe.subtitles.file_names import read_name

SUBTROUPE = [sys.executable, "-m", "subtroupe"]


def seconds_for(*command: str | Path) -> float:
    began = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began


def report(name: str, seconds: float, simulator: Simulator) -> None:
    totals = simulator.totals
    cached, written = totals["cache_read_tokens"], totals["cache_write_tokens"]
    usage = Usage(
        totals["input_tokens"] - cached - written, totals["output_tokens"], cached, written
    )
    usd = listed_prices()[DEFAULT_CLAUDE].of(usage)
    counts = f"{totals['calls']} | {usage.all_input_tokens:,} | {usage.output_tokens:,}"
    print(f"| {name} | {seconds:.1f} | {counts} | {usd:.2f} |", flush=True)
    totals.clear()


def main(episode: Path, peer: bool = False, offline: bool = False) -> None:
    simulator = Simulator()
    print("| Run | Seconds | Calls | Tokens in | Tokens out | USD |\n|---|---|---|---|---|---|")
    with simulator.serving() as address, tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"ANTHROPIC_API_KEY": "simulated", "ANTHROPIC_BASE_URL": address}
        translate: list[str | Path] = [*SUBTROUPE, "translate", episode, "--to=de", "--force"]
        translate.append(f"--out={scratch}")
        output = Path(scratch, read_name(episode).translated("de", episode.suffix))
        runs = ["--model=offline"] * offline + ["--quality=draft", "--quality=standard"]
        for option in runs:
            os.environ["SUBTROUPE_STORE"] = f"{scratch}/{option}"
            report(f"`translate {option}`", seconds_for(*translate, option), simulator)
        report("the same again", seconds_for(*translate), simulator)
        report("`replay`", seconds_for(*SUBTROUPE, "replay", output), simulator)
        report("`why`", seconds_for(*SUBTROUPE, "why", output, "20"), simulator)
        report("`--help`", seconds_for(*SUBTROUPE, "--help"), simulator)
        if peer:
            report(PEER, seconds_for(*peer_command(address, episode, output, "German")), simulator)


if __name__ == "__main__":
    typer.run(main)
