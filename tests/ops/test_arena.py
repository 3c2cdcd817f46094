"""The benchmark builder, on a small folder and the simulator."""

import json
import os
import subprocess
import sys

import pytest

from ops.arena.corpus import build
from subtroupe.runners.store import Store
from tests.support import ROOT, srt, texts_of


def library(studio):
    for n in range(1, 5):
        english = [f"The ferry leaves at {n} and {m} tonight." for m in range(4)]
        german = [f"Menschenwort: die Fähre geht um {n} und {m}." for m in range(4)]
        studio.write(*english, name=f"tv/Ferry.S01E0{n}.en.srt")
        theirs = english if n == 3 else [*german, "Subs by X, www.example.org"]
        studio.save(f"tv/Ferry.S01E0{n}.de.srt", srt(*theirs))
    studio.write("Alone at last.", name="tv/Ferry.S01E05.en.srt")
    return studio.folder / "tv"


def arena(*arguments, answer=""):
    command = [sys.executable, "-m", "ops.arena", "tv", "--to", "de", "--out", "out", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, input=answer, capture_output=True, text=True, env=environment)


def test_it_pairs_cleans_and_splits(studio):
    [show], left_out = build(library(studio), "de", studio.folder / "out")
    assert (show.training, show.held_out) == (("S01E01",), ("S01E02", "S01E04"))
    assert [reason.partition(": ")[2] for reason in left_out] == [
        "its reference translates 0 of 4 sentences",
        "it lacks either a source or a translation",
    ]
    assert len(texts_of(show.references / "Ferry.S01E02.de.srt")) == 4
    assert not list(show.sources.glob("*.de.*"))


@pytest.mark.slow
def test_it_gives_the_price_first_keeps_systems_apart_and_hides_the_references(studio):
    library(studio)
    pair = {"correct": ["Le bac.", "Il part."], "incorrect": ["Le bac.", "Elle part."]}
    source = ["The ferry.", "It leaves."]
    studio.save("set/anaphora.json", json.dumps({"1": {"src": source, "trg": [pair]}}))
    examples = {"1": {"examples": [{"src": source, "trg": pair}]}}
    studio.save("set/lexical-choice.json", json.dumps(examples))
    options = "--systems=single,standard,no-memory", "--repeats=2", "--discourse=set"
    declined = arena(*options, answer="n\n")
    assert declined.returncode and "USD?" in declined.stderr and not studio.calls

    requests = studio.spy()
    ran = arena(*options, "--yes")
    assert ran.stdout == (studio.folder / "out" / "results.md").read_text(), ran.stderr
    assert ran.stdout.count(" ± ") > 20 and "| With the line before |" in ran.stdout
    assert (studio.folder / "out" / "quality-against-cost.png").read_bytes()[1:4] == b"PNG"
    assert not any("Menschenwort" in request.user for request in requests)
    stores = [Store(path) for path in studio.folder.glob("out/*/de-*/runs/*/store")]
    assert sum(store.has("Ferry") for store in stores) == 4

    calls = studio.calls
    assert arena(*options, "--yes").stdout == ran.stdout and studio.calls == calls
