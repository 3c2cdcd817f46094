"""python -m ops.benchmarks.long_series [--episodes 200] [--cues 60]

Translates a generated series whose cast and terms keep growing, against the instant simulator.
"""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import typer

import subtroupe
from ops.simulator.pseudo import word_lists
from ops.simulator.server import Simulator
from subtroupe.runners.series_log import load_series
from subtroupe.runners.store import Store
from subtroupe.subtitles.document import clock

SERIES = "Saga"
_SYLLABLES = ("ba", "dor", "el", "fin", "ga", "hol", "ka", "lum", "mi", "nor", "os", "ri", "tav")
_NEW_NAMES, _NAMES_AN_EPISODE = 4, 12
_SIZES = """
SELECT avg(coalesce(body.reply.usage.input_tokens::INT, 0)
    + coalesce(body.reply.usage.cache_read_tokens::INT, 0)
    + coalesce(body.reply.usage.cache_write_tokens::INT, 0)) AS tokens,
    avg(coalesce(body.reply.usage.input_tokens::INT, 0)) AS uncached
FROM events WHERE type = 'model_called' AND episode = '{}'
"""


def write_series(folder: Path, episodes: int, cues: int) -> None:
    """Each episode brings in new names, and goes back to some from anywhere before."""
    dice, words, names = random.Random(1), word_lists()["en"], list[str]()
    for number in range(1, episodes + 1):
        new = ["".join(dice.choices(_SYLLABLES, k=4)).title() for _ in range(_NEW_NAMES)]
        cast = new + dice.sample(names, min(len(names), _NAMES_AN_EPISODE - _NEW_NAMES))
        names += new
        blocks = []
        for cue in range(cues):
            said = dice.sample(words, dice.randint(4, 8)) + [dice.choice(cast)] * (cue % 3 == 0)
            text, start = " ".join(said), 4000 * cue
            times = f"{clock(start)} --> {clock(start + 3800)}"
            blocks.append(f"{cue + 1}\n{times}\n{text[0].upper()}{text[1:]}.\n")
        (folder / f"{SERIES}.S01E{number:02}.en.srt").write_text("\n".join(blocks))


def request_tokens(episode: int, settings: subtroupe.Settings) -> tuple[float, float]:
    """The mean over an episode's calls: in all, and less the cached prompts."""
    sql = _SIZES.format(f"S01E{episode:02}")
    [(tokens, uncached)] = subtroupe.query_log(SERIES, sql, settings=settings).rows
    return tokens, uncached


def _median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = time.monotonic()
        work()
        times.append(time.monotonic() - began)
    return statistics.median(times)


def main(episodes: int = 200, cues: int = 60, keep: Path | None = None) -> None:
    with Simulator(instant=True).serving() as address, tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"ANTHROPIC_API_KEY": "simulated", "ANTHROPIC_BASE_URL": address}
        folder = keep or Path(scratch)
        write_series(folder, episodes, cues)
        settings = subtroupe.load_settings(
            learn=False, store=folder / ".store", ray="none", budget=1e4, monthly_cap=1e4
        )

        def translate() -> subtroupe.Report:
            return subtroupe.translate(folder, "de", settings=settings)

        print(f"Translated in {translate().seconds:.0f} s")
        for episode in (10, episodes):
            tokens, uncached = request_tokens(episode, settings)
            print(
                f"Episode {episode}: {tokens:.0f} tokens a request, {uncached:.0f} of them its own"
            )
        log = Store(settings.store).folder(SERIES)
        timed: dict[str, Callable[[], object]] = {
            "Loading memory": lambda: load_series(log).memory_for("de", f"S01E{episodes}"),
            "`memory show`": lambda: subtroupe.show_memory(SERIES, "de", settings=settings),
            "A run with nothing to do": translate,
        }
        for name, work in timed.items():
            print(f"{name}: {_median_seconds(work):.2f} s")


if __name__ == "__main__":
    typer.run(main)
