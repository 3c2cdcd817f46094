"""python -m ops.benchmarks.large_dictionary DATA/dictionary [--entries 1000000]

Builds a lexical index from a gzipped file of that many entries, as a process, and searches it.
The entries are the real ones over and over, each under a made-up headword with its forms. So every
word of a definition is far commoner than in a real dictionary, which is the hard case.
"""

import gzip
import json
import resource
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median, quantiles
from typing import Any

import typer

from ops.benchmarks.processes import SUBTROUPE
from subtroupe import load_settings, open_dictionary

_QUERIES_A_KIND = 300


def _write(data: Path, path: Path, count: int) -> list[dict[str, Any]]:
    """Returns a sample of the entries."""
    files = [*data.glob("wiktionary-*/*.jsonl"), *data.glob("kaikki-samples/en-en-*.jsonl")]
    real = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    draw, sample = Random(0), []
    with gzip.open(path, "wt", 1, "utf-8") as packed:
        for number, entry in enumerate(islice(cycle(real), count)):
            syllables = ("bcdfghklmnprstvw", "aeiou") * draw.randint(2, 4)
            word = "".join(map(draw.choice, (*syllables, "bdgkmnpt")))
            forms = [{"form": word + ending} for ending in ("s", "ed", "ing")]
            entry = entry | {"word": word, "forms": forms}
            packed.write(json.dumps(entry) + "\n")
            sample += [entry] * (not number % (count // _QUERIES_A_KIND))
    return sample


def _queries(sample: list[dict[str, Any]]) -> dict[str, list[str]]:
    words = [entry["word"] for entry in sample]
    return {
        "Headword": words,
        "Inflected": [f"{word}ing" for word in words],
        "Misspelt": [word[:2] + word[3:] for word in words],
        "Sentence": [f"I told you that he {word}ed the whole thing last night." for word in words],
        "Definition": [e["senses"][0].get("glosses", ["thing"])[0][:80] for e in sample],
    }


def main(data: Path, entries: int = 1_000_000) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path, store = Path(scratch, "words.jsonl.gz"), Path(scratch, "store")
        sample, began = _write(data, path, entries), time.monotonic()
        build = "dictionary", "build", str(path), "--lexical", f"--store={store}"
        subprocess.run([*SUBTROUPE, *build], check=True)
        seconds, usage = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
        size = sum(file.stat().st_size for file in store.rglob("*.sqlite"))
        print(
            f"{seconds:.0f} s, {usage.ru_maxrss / 1e3:.0f} MB at most, {size / 1e6:.0f} MB on disk"
        )
        print("| Query | Median, ms | 95th percentile |\n|---|---|---|")
        with open_dictionary(dense=False, settings=load_settings(store=store)) as dictionary:
            for kind, queries in _queries(sample).items():
                times = []
                for query in queries:
                    began = time.perf_counter()
                    dictionary.search(query, "en")
                    times.append((time.perf_counter() - began) * 1000)
                print(f"| {kind} | {median(times):.1f} | {quantiles(times, n=20)[-1]:.1f} |")


if __name__ == "__main__":
    typer.run(main)
