"""python -m ops.benchmarks.review SOURCE.en.srt... [--cues N] [--episodes N]

Times the review page in Chromium, on the first of a series of such episodes: at rest, and while
a run is writing to the same log. The server is a new process each time. Figures are
the median seconds, and the slowest.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import typer
from playwright.sync_api import Browser, Page

from ops.benchmarks.processes import SUBTROUPE
from ops.benchmarks.seasons import joined, write_cues, write_season
from ops.browser import chromium
from ops.simulator.server import Simulator

_LINES, _OPENINGS = 40, 5
_OPEN = """async (link) => {
  const began = link ? performance.now() : 0;
  link?.click();
  do await new Promise(requestAnimationFrame); while (!document.querySelector(".row[id]"));
  return (performance.now() - began) / 1000;
}"""
_TOLD = """async (words) => {
  const isTold = () => document.querySelector(".toast")?.innerText.includes(words);
  while (!isTold()) await new Promise(requestAnimationFrame);
}"""
# From the key to the first frame that shows the next cue's explanation.
_EXPLAIN = """async () => {
  const why = document.querySelector(".why"), [shown, began] = [why.dataset.cue, performance.now()];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
  do await new Promise(requestAnimationFrame); while (why.dataset.cue === shown);
  return (performance.now() - began) / 1000;
}"""


@contextmanager
def _opened(browser: Browser, file: Path | None) -> Iterator[tuple[Page, float]]:
    """With a file in a new window, and with none by a click in the list of episodes."""
    command = [*SUBTROUPE, "review", *map(str, filter(None, [file]))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            address, page = server.stdout.readline().decode(), browser.new_page()
            page.goto(address)
            if not file:
                page.locator(".series").click()
                page.locator("td a").first.hover()
            seconds = page.evaluate(_OPEN, page.query_selector("td a"))
            page.wait_for_selector(".why[data-cue]")
            yield page, seconds
            page.close()
        finally:
            server.terminate()


def _timed(action: Callable[[], object]) -> float:
    began = time.monotonic()
    action()
    return time.monotonic() - began


def _measure(browser: Browser, file: Path) -> str:
    def opening(named: Path | None) -> float:
        with _opened(browser, named) as (_, seconds):
            return seconds

    clicks, windows = ([opening(named) for _ in range(_OPENINGS)] for named in (None, file))
    with _opened(browser, file) as (page, _):
        page.keyboard.press("f")
        page.wait_for_selector(".why:not([aria-busy])")
        lines = [page.evaluate(_EXPLAIN) for _ in range(_LINES)]

        def press(key: str, toast: str) -> None:
            page.keyboard.press(key)
            page.evaluate(_TOLD, toast)

        page.get_by_label("Translation").fill("Ein neuer Satz.")
        steps = ("Enter", "Corrected"), ("u", "Undid"), ("a", "Approved")
        changes = [_timed(partial(press, *step)) for step in steps]
    spreads = (f"{median(some):.2f} ({max(some):.2f})" for some in (clicks, windows, lines))
    return " | ".join([*spreads, *(f"{seconds:.1f}" for seconds in changes)])


def main(sources: list[Path], cues: int = 1600, episodes: int = 3) -> None:
    print(
        "| | Opens | In a new window | Explains | Corrects | Undoes | Approves |\n"
        + "|---" * 7
        + "|"
    )
    simulator = Simulator(instant=True)
    with simulator.serving() as url, tempfile.TemporaryDirectory() as home, chromium() as browser:
        os.environ |= {
            "ANTHROPIC_API_KEY": "simulated",
            "ANTHROPIC_BASE_URL": url,
            "SUBTROUPE_STORE": home,
        }
        episode = write_cues(joined(sources)[:cues], Path(home, "episode.srt"))
        season = write_season(episode, Path(home, "tv"), "Show", episodes)
        translate = [
            *SUBTROUPE,
            "translate",
            str(season),
            "--no-learn",
            "--budget=999",
            "--monthly-cap=9999",
        ]
        subprocess.run([*translate, "--to=de", "--ray=none"], capture_output=True)
        file = min(season.glob("*.de.srt"))
        print(f"| At rest | {_measure(browser, file)} |", flush=True)

        simulator.instant, before = False, simulator.totals["calls"]
        with subprocess.Popen(
            [*translate, "--to=fr,es,it"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as run:
            while simulator.totals["calls"] < before + 100:
                time.sleep(0.1)
            figures, is_running = _measure(browser, file), run.poll() is None
            run.kill()
        print(
            f"| While a run is writing{'' if is_running else ' (it ended too soon)'} | {figures} |"
        )
        for name, options in (("`--export`", []), ("`--export --full`", ["--full"])):
            html = Path(home, "audit.html")
            export = [*SUBTROUPE, "review", str(file), f"--export={html}", *options]
            seconds = _timed(partial(subprocess.run, export, check=True, capture_output=True))
            print(f"{name}: {seconds:.1f} s, {html.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    typer.run(main)
