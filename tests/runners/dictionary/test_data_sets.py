"""Data sets of new words, the measures on them, and the comparison of three uses."""

import json

import pytest

from subtroupe import BadInput, build_data_set, compare_dictionary, load_settings
from subtroupe.runners.dictionary.items import read_items
from subtroupe.subtitles.scoring.new_words import hits
from tests.support import run, texts_of
from tests.words import build, entry, sense

TRANSLATED = "Everybody in this office is caught up in the rat race."


def new_word(word, gloss, *examples):
    return entry(word, sense(gloss, "neologism", examples=examples), language="de")


@pytest.fixture
def settings(studio):
    tested = {
        "text": "Alle in diesem Büro stecken im Hamsterrad.",
        "translation": TRANSLATED,
        "bold_translation_offsets": [[45, 53]],
    }
    entries = [
        new_word("Hamsterrad", "endless toil", tested, {"text": "Raus aus dem Hamsterrad!"}),
        new_word("lindnern", "to back out", {"text": "Er will schon wieder lindnern."}),
        new_word("Smombie", "a person glued to a phone"),
        entry("Haus", sense("house", examples=[{"text": "Das Haus ist alt."}]), language="de"),
    ]
    build(studio.folder, entries)
    return load_settings(ray="none")


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("It is a Rat-Race!", [1, 1, 1, 1]),
        ("These rat races.", [0, 1, 1, 1]),
        ("Those rats raced.", [0, 0, 1, 1]),
        ("A brat racer.", [0, 1, 0, 1]),
        ("rat", [0, 0, 0, 0]),
    ],
)
def test_the_four_term_metrics(translation, expected):
    assert list(hits(["treadmill|rat race"], translation, "en").values()) == expected


def test_translated_examples_test_and_a_model_translates_the_others(studio, settings):
    requests = studio.spy()
    build_data_set("set", "de", "en", settings=settings)
    [tested], [trained] = (read_items(studio.folder / f"set/{n}.jsonl") for n in ("test", "train"))
    assert (tested.spans, tested.translated_by, tested.licence) == (
        ("rat race",),
        "",
        "CC BY-SA 4.0",
    )
    assert trained.word == "lindnern" and trained.translated_by.startswith("anthropic:")
    assert trained.spans[0] in trained.translation and "to back out" in requests[0].user
    assert texts_of(studio.folder / "set/reference/test.en.srt")[0].split() == TRANSLATED.split()
    assert build_data_set("set", "de", "en", settings=settings).spend.calls == 0


def test_a_translation_into_another_language_is_no_reference(studio, settings):
    report = build_data_set("set", "de", "fr", dry_run=True, settings=settings)
    assert (report.tested, report.to_translate, studio.calls) == (0, 3, 0)
    with pytest.raises(BadInput, match="no Korean example"):
        build_data_set("set", "ko", "en", settings=settings)


def test_score_counts_new_words_and_gives_the_judge_their_definitions(studio, settings):
    lines = "Ich stecke im Hamsterrad.", "Guten Morgen.", "Noch ein Hamsterrad."
    source = studio.write(*lines, name="Amt.de.srt")
    ours = studio.write("I am in the rat race.", "Morning.", "One more wheel.", name="Amt.en.srt")
    words = studio.save("list.csv", "word,definition,en\nHamsterrad,endless toil,rat race\n")
    requests = studio.spy()
    report = json.loads(
        run("score", ours, f"--source={source}", f"--words={words}", "--ray=none", "--json").stdout
    )
    scores = report["systems"][0]["scores"]
    assert scores["new words, exact"]["value"] == 50 and "new words, judged" in scores
    [weighed] = [request.user for request in requests if "endless toil" in request.user]
    assert "Guten Morgen" not in weighed


def test_a_comparison_tries_each_use_of_the_dictionary(studio, settings):
    build_data_set("set", "de", "en", settings=settings)
    report = compare_dictionary("set/test.jsonl", settings=settings)
    trials = report.trials
    assert {use: trial.searches for use, trial in trials.items()} == {
        "off": 0,
        "pasted": 1,
        "search": 1,
    }
    assert all(len(trial.scores) == 5 for trial in trials.values())
    assert trials["off"].used.input_tokens < trials["pasted"].used.input_tokens
    calls, again = studio.calls, run("dictionary", "compare", "set/test.jsonl", "--ray=none")
    assert "search loop" in again.stdout and studio.calls == calls
