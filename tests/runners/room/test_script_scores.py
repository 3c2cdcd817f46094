"""The measures of a script, against worked examples, and the jury."""

import json
from math import log2

import pytest

from subtroupe import load_settings, replay_series, score_script
from subtroupe.events.story import Trope
from subtroupe.projections.room.tropes import conditional_entropy, repetition
from tests.support import run

A = Trope("loss", "lie", "failure", "guilt")
TROPES = [
    A,
    A,
    Trope("loss", "lie", "failure", "grief"),
    Trope("loss", "force", "victory", "trust"),
]
SCRIPT = "INT. BOAT - NIGHT\n\nMARA\nI never had a sister.\n\nWREN\nThen who bought the ticket?\n"


def test_repetition():
    # Four whole patterns, of which three differ. Eight runs of three, of which five differ.
    assert (repetition(TROPES, 4), repetition(TROPES, 3)) == (1 / 4, 3 / 8)
    assert repetition([], 3) is None


def test_conditional_entropy():
    method = (3 / 4 * log2(4 / 3) + 1 / 4 * log2(4)) / log2(4)
    response = (2 / 3 * log2(3 / 2) + 1 / 3 * log2(3)) / log2(3)
    assert conditional_entropy(TROPES) == pytest.approx((method + 0 + response) / 3)
    # A second cause, seen twice with two methods, weighs two to the first one's four.
    more = [
        Trope("rivalry", "trap", "capture", "denial"),
        Trope("rivalry", "plea", "reunion", "trust"),
    ]
    assert conditional_entropy(TROPES + more) == pytest.approx(
        ((4 * method + 2) / 6 + response) / 3
    )
    assert conditional_entropy([A]) is None


def test_the_ledger_is_audited_and_a_dispute_goes_to_the_arbiter(room):
    def entry(kind, aspect, grade, quote="never had a sister"):
        return {
            "kind": kind,
            "aspect": aspect,
            "grade": grade,
            "quote": quote,
            "episode": 1,
            "text": ".",
        }

    ledgers = {
        "a continuity editor": [entry("fault", "logic", "A"), entry("fault", "logic", "S")],
        "a producer": [
            entry("fault", "logic", "A"),
            entry("fault", "logic", "S", "not in the script"),
        ],
        "a viewer": [entry("merit", "quality", "S"), entry("fault", "quality", "B")],
    }
    grades = {(1, 3): "A", (2,): "dismissed", (4,): "S", (5,): "dismissed"}
    merged = [{"ids": ids, "reason": ".", "grade": grade} for ids, grade in grades.items()]
    room.on("ledger", lambda asked, told: told.update(entries=ledgers[asked["read_as"]]))
    room.on("audit", lambda _, told: told.update(merged=merged))
    room.on("arbitration", lambda _, told: told["rulings"][0].update(grade="B"))
    room.on("rating", lambda _, told: told.update(logic=70, quality=81))
    disputes = room.asked("arbitration")
    report = score_script(
        room.studio.save("boat.fountain", SCRIPT), settings=load_settings(ray="none")
    )
    scores = {name: score.value for name, score in report.scores.items()}
    assert (scores["logic, ledger"], scores["logic"]) == (90 - 6 - 4, 75)
    assert (scores["quality, ledger"], scores["quality"]) == (90 + 3, 87)
    assert len(disputes[0]["ledger"]) == report.unfounded == 1
    assert [each.difference for each in replay_series("Scripts")] == [""]


def test_score_takes_a_storys_folder_and_pays_once(room):
    room.write(12, writing={"direct": True, "seconds": 30})
    ledgers = room.asked("ledger")
    report = json.loads(run("score", room.out, "--ray=none", "--json").stdout)
    assert len(report["tropes"]) == 24 and "conditional entropy" in report["scores"]
    assert sorted(len(asked.get("previously", ())) for asked in ledgers) == [0] * 3 + [6] * 3
    assert not score_script(room.out, settings=load_settings(ray="none")).spend.calls
