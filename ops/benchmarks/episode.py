"""python -m ops.benchmarks.episode EPISODE.en.srt... [--parts ...]

Times whole processes, from a cold start, into German, against the simulator. Several files are
joined into one episode.
"""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import typer

from ops.benchmarks.peer_command import PEER, peer_command
from ops.benchmarks.processes import SUBTROUPE, Measured, measure
from ops.benchmarks.seasons import joined, write_cues, write_season
from ops.simulator.server import Simulator
from subtroupe.runners.store import Store

_SHOWS, _EPISODES_A_SHOW, _CUES_OF_A_SHOW = 300, 3, 20


class Bench:
    def __init__(self, episode: Path, simulator: Simulator, address: str, scratch: Path) -> None:
        self._episode, self._simulator, self._address = episode, simulator, address
        self._scratch = self._home = scratch

    def peer(self) -> Iterator[tuple[str, Measured]]:
        command = peer_command(self._address, self._episode, self._scratch / "peer.srt", "German")
        yield PEER, measure(self._simulator, *command)

    def draft(self) -> Iterator[tuple[str, Measured]]:
        yield from self._preset("draft")

    def standard(self) -> Iterator[tuple[str, Measured]]:
        yield from self._preset("standard")
        yield "`translate` with nothing to do", self._translate(self._episode)
        output = next(self._home.glob("out/*"))
        yield "`replay`", self._run("replay", output)
        yield "`why`", self._run("why", output, "20")
        yield "`--help`", self._run("--help")

    def paper(self) -> Iterator[tuple[str, Measured]]:
        yield from self._preset("paper")

    def offline(self) -> Iterator[tuple[str, Measured]]:
        self._start_afresh("offline")
        yield "`--model offline`", self._translate(self._episode, "--model=offline")

    def ten(self) -> Iterator[tuple[str, Measured]]:
        season = write_season(self._episode, self._start_afresh("ten") / "tv", "Ten", 10)
        yield "Ten episodes, `--no-learn`", self._translate(season, "--no-learn")

    def hundred(self) -> Iterator[tuple[str, Measured]]:
        season = write_season(self._episode, self._start_afresh("hundred") / "tv", "Long", 100)
        self._simulator.instant = True
        options = "--no-learn", "--budget=999", "--monthly-cap=999"
        measured = self._translate(season, *options)
        self._simulator.instant = False
        size = sum(path.stat().st_size for path in Store(self._home).folder("Long").iterdir())
        yield f"100 episodes, instant replies: a log of {size / 1e8:.1f} MB an episode", measured
        yield "`why` in that log", self._run("why", sorted(self._home.glob("out/*"))[50], "20")
        yield "That series with nothing to do", self._translate(season, *options)

    def scan(self) -> Iterator[tuple[str, Measured]]:
        library = self._start_afresh("scan") / "tv"
        for number in range(_SHOWS):
            name = f"Show {number:03}x"
            write_season(self._episode, library / name, name, _EPISODES_A_SHOW, _CUES_OF_A_SHOW)
        command = "translate", library, "--to=de", "--quality=draft"
        self._simulator.instant = True
        self._run(*command)
        self._simulator.instant = False
        yield f"A scan of {_SHOWS} finished shows", self._run(*command)
        yield "The first with other options, which opens every log", self._run(*command[:-1])

    def _preset(self, name: str) -> Iterator[tuple[str, Measured]]:
        self._start_afresh(name)
        planned = self._translate(self._episode, f"--quality={name}", "--dry-run", "--json")
        usd = json.loads(planned.output)["plans"][0]["estimate"]["usd"]
        measured = self._translate(self._episode, f"--quality={name}")
        yield f"`{name}`, estimated at {usd:.2f} USD", measured

    def _start_afresh(self, name: str) -> Path:
        self._home = self._scratch / name
        os.environ["SUBTROUPE_STORE"] = str(self._home)
        return self._home

    def _translate(self, source: Path, *options: str) -> Measured:
        return self._run("translate", source, "--to=de", f"--out={self._home / 'out'}", *options)

    def _run(self, *arguments: str | Path) -> Measured:
        return measure(self._simulator, *SUBTROUPE, *arguments)


def main(
    sources: list[Path],
    parts: str = "peer,draft,standard,ten,scan,hundred,offline,paper",
    keep: Path | None = None,
) -> None:
    """All parts take about an hour and a half, half of it the paper preset's."""
    simulator = Simulator()
    print("| Run | Seconds | First call, s | Peak GB | Calls | Tokens in | Tokens out | USD |")
    print("|---" * 8 + "|")
    with simulator.serving() as address, tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"ANTHROPIC_API_KEY": "simulated", "ANTHROPIC_BASE_URL": address}
        episode = write_cues(joined(sources), Path(scratch, "Benchmark.S01E01.en.srt"))
        bench = Bench(episode, simulator, address, keep or Path(scratch))
        for name, m in (row for part in parts.split(",") for row in getattr(bench, part)()):
            tokens = f"{m.usage.all_input_tokens:,} | {m.usage.output_tokens:,}"
            first, cost = f"{m.first_call_s:.1f}", f"{m.calls:,} | {tokens} | {m.usd:.3f}"
            cells = (
                first * bool(m.calls),
                f"{m.peak_gb:.2f}" * bool(m.peak_gb),
                cost if m.calls else "| | |",
            )
            print(f"| {name} | {m.seconds:.1f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
