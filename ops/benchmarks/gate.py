"""python -m ops.benchmarks.gate EPISODE.en.srt [--seeds N]

How often a proposal passes the gate, by a judge that is pure noise and against a planted flaw.
Each seed learns from another stretch of the episode.
"""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import typer

import subtroupe
from ops.benchmarks.seasons import write_cues
from ops.simulator.flaw import with_flaw
from ops.simulator.noise import noisy
from ops.simulator.request import Reply, Request
from ops.simulator.server import Simulator
from subtroupe.subtitles.reading import parse, read_text

_CUES = 80


def passes(episode: Path, seed: int, tamper: Callable[[Request, Reply], Reply]) -> bool:
    cues = parse(read_text(episode)).cues
    stretch = cues[seed * 37 % (len(cues) - _CUES) :][:_CUES]
    simulator = Simulator(instant=True, tamper=tamper)
    with simulator.serving() as address, tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"ANTHROPIC_API_KEY": "simulated", "ANTHROPIC_BASE_URL": address}
        source = write_cues(stretch, Path(scratch, "Show.S01E01.en.srt"))
        settings = subtroupe.load_settings(store=scratch, model="anthropic", ray="none")
        [learning] = subtroupe.learn(source, "de", epochs=1, settings=settings).learning
        return learning.epochs[0].adopted


def main(episode: Path, seeds: int = 150) -> None:
    print("| Judge | Proposal | Seeds | Passed |\n|---|---|---|---|")
    for first, name in enumerate(("A rule", "More translators", "Fewer translators")):
        passed = [passes(episode, seed, noisy(seed)) for seed in range(first, seeds, 3)]
        print(f"| Pure noise | {name} | {len(passed)} | {sum(passed)} |", flush=True)
    passed = [passes(episode, seed, with_flaw) for seed in range(seeds // 3)]
    print(f"| Sees a flaw in half of the lines | Its cure | {len(passed)} | {sum(passed)} |")


if __name__ == "__main__":
    typer.run(main)
