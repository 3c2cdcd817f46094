"""`score`, by code alone and with a judge played by the simulator."""

import json
import subprocess
import sys
from unicodedata import normalize

import pytest
from sacrebleu.metrics.chrf import CHRF

import subtroupe
from subtroupe import BadInput
from subtroupe.events.stored import ModelCalled, RunStarted
from tests.support import SERIES, ass, lines_of, run, srt

SOURCE = [f"The ferry leaves at {n} tonight." for n in range(40)]
GERMAN = [f"Die Fähre geht heute um {n}." for n in range(40)]


def score(file, source=None, *, model=None, budget=None, **options):
    settings = subtroupe.load_settings(ray="none", model=model, budget=budget)
    return subtroupe.score(file, source, settings=settings, **options)


def values(report, system=0):
    return {name: each.value for name, each in report.systems[system].scores.items()}


def german(studio, changed={}, name="The.Night.Ferry.S01E01.de.srt", **timing):  # noqa: B006
    return studio.write(*(dict(enumerate(GERMAN, 1)) | changed).values(), name=name, **timing)


def judge_finds(studio, *errors):
    """Each error is a row, a quotation, a type and a severity."""

    def change(request, answer):
        ids = [line["id"] for line in lines_of(request)]
        found = [dict(zip(("id", "quote", "type", "severity"), e, strict=True)) for e in errors]
        answer["errors"] = [error | {"note": "Wrong."} for error in found if error["id"] in ids]
        answer |= {"accuracy": 90 if 1 in ids else 70, "naturalness": 60, "vividness": 50}

    studio.rewrite("assessor", change)


@pytest.fixture
def source(studio):
    return studio.write(*SOURCE)


def test_a_worked_example_of_two_windows(studio, source):
    file = german(studio, {25: "Die Fähre geht heute ganz bestimmt erst um 24."})
    judge_finds(
        studio,
        (2, "um 1", "mistranslation", "major"),
        (3, "tonight", "undertranslation", "minor"),
        (30, "die FÄHRE", "formality", "minor"),
        (31, "Fähre geht", "formality", "minor"),
        (32, "words of its own", "grammar", "major"),
    )
    report = score(file, source)
    scores, [system] = values(report), report.systems

    assert scores["Accuracy"] == (10 + 5) / 6 and scores["Audience"] == 5 / 4
    assert scores["Technical"] == round(5 / 6, 3) and scores["Linguistic"] == 0
    assert scores["Overall"] == pytest.approx(0.30 * 2.5 + 0.08 * 1.25 + 0.06 * 5 / 6)
    assert (scores["MuSC accuracy"], scores["within line length"]) == (80, 97.5)
    assert [(e.cue, e.type, e.by_code) for e in system.errors] == [
        (2, "mistranslation", False),
        (3, "undertranslation", False),
        (25, "characters per line", True),
        (30, "formality", False),
        (31, "formality", False),
    ]
    assert system.unfounded == 1 and system.errors[0].source == SOURCE[1]
    signature = system.scores["Overall"].signature
    assert "Ling=0.12,Audi=0.08" in signature and "judge:anthropic:claude-sonnet-5-6" in signature


def test_without_a_chat_model_only_what_code_counts_is_shown(studio, source, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    faults = {
        1: "Eins\nzwei\ndrei",
        2: "Sie geht heute , glaube ich.",
        3: "Heute geht um zwei die\nFähre, sagt man uns.",
        4: SOURCE[3],
    }
    file = german(studio, faults)
    report = score(file, source)
    kinds = ["lines per box", "spacing", "line breaking", "wrong language"]
    assert [(e.cue, e.type) for e in report.systems[0].errors] == list(enumerate(kinds, 1))
    assert not {"Overall", "Accuracy", "grammar", "MuSC accuracy"} & values(report).keys()
    assert report.exit_code == 0 and not studio.calls and not studio.store.has(SERIES)
    printed = run("score", file, "--source", source).stdout
    assert "no Overall" in printed and "lines per box (code)" in printed


def test_a_judge_that_fails_too_often_gives_no_overall(studio, source):
    judge_finds(studio, (2, "invented", "grammar", "minor"))
    report = score(german(studio), source)
    assert "Overall" not in values(report) and report.exit_code == 1
    assert report.systems[0].unjudged == {"most of what it quotes is not there": 1}


def test_calls_are_logged_replayed_and_never_paid_for_twice(studio, source, monkeypatch):
    studio.translate(source, quality="draft")
    calls = studio.calls
    assert score(studio.output(), dry_run=True).estimate.calls == 2 and studio.calls == calls
    own = score(studio.output())
    other = score(studio.output(), model="anthropic:claude-opus-5-6")
    assert own.systems[0].is_judged_by_itself and not other.systems[0].is_judged_by_itself
    assert own.spend.calls == 2 and len(studio.events(ModelCalled)) == studio.calls == calls + 4
    assert len(studio.events(RunStarted)) == 1  # The judge does not become the series' model.

    monkeypatch.delenv("ANTHROPIC_API_KEY")
    again = score(studio.output())
    assert again.systems == own.systems and not again.spend.calls
    assert [report.difference for report in subtroupe.replay_series(SERIES)] == ["", ""]
    assert "judge is the model that translated it" in run("score", studio.output()).stdout


def test_the_budget_stops_it(studio, source):
    report = score(german(studio), source, budget=0.001)
    assert report.exit_code == 4 and not report.systems and not studio.calls


def test_chrf_and_suber_agree_with_their_own_tools_on_other_timings(studio, source):
    ours = german(studio, {3: "Heute geht sie\num 2.", 9: "Um 8 legt sie ab."})
    halves = [
        (1200 + 3100 * n + start, 1200 + 3100 * n + start + 1300, text)
        for n in range(40)
        for start, text in ((0, "Heute Nacht fährt"), (1400, f"die Fähre um {n}."))
    ]
    theirs = studio.save("human/Ferry.de.srt", srt(*halves))
    scores = values(score(ours, source, reference=theirs, model="offline"))

    command = [sys.executable, "-m", "suber", "-H", ours, "-R", theirs]
    assert scores["SubER"] == pytest.approx(json.loads(subprocess.check_output(command))["SubER"])
    short = (
        studio.write(*SOURCE[:3], name="Film.en.srt"),
        studio.write(*GERMAN[:3], name="a.de.srt"),
    )
    reference = studio.save("b.de.srt", srt(*halves[:6]))
    expected = CHRF().corpus_score([" ".join(GERMAN[:3])], [[" ".join(h[2] for h in halves[:6])]])
    scores = values(score(short[1], short[0], reference=reference, model="offline"))
    assert scores["chrF"] == pytest.approx(expected.score, abs=0.001)


def test_two_systems_are_compared_over_folders_with_an_interval(studio):
    for episode in range(1, 4):
        name = f"The.Night.Ferry.S01E0{episode}"
        studio.write(*SOURCE, name=f"tv/{name}.en.srt")
        german(studio, name=f"tv/{name}.de.srt")
        german(studio, {5: "Sie geht.", 25: "Nein."}, name=f"a/{name}.de.srt")
        german(studio, dict.fromkeys(range(1, 41, 3), "Weg."), name=f"b/{name}.de.srt")
    report = score("a", "tv", reference="tv", against="b", to="de", model="offline")

    assert [report.differences[name].better for name in ("chrF", "SubER")] == ["a", "a"]
    low, high = report.differences["chrF"].interval
    assert 0 < low <= values(report, 0)["chrF"] - values(report, 1)["chrF"] + 0.002
    assert high >= report.differences["chrF"].value and not report.differences["spacing"].better
    options = "--source", "tv", "--reference", "tv", "--against", "a", "--model", "offline"
    assert "B is better" in run("score", "b", "--to", "de", *options).stdout


def test_term_consistency_counts_lines_with_the_commonest_rendering(studio):
    source = studio.write(*(f"Come here, Pepper, it is {n}." for n in range(4)), "Ask Carrot.")
    names = ["Pfeffer", "Pfeffers Kater", "Pepper", "Pfeffer"]
    starts = ["Komm her", "Los", "Hierher", "Schnell"]
    said = [f"{start}, {name}." for start, name in zip(starts, names, strict=True)]
    report = score(studio.write(*said, "Frag ihn.", name="x.de.srt"), source, model="offline")
    assert values(report)["term consistency"] == 75
    assert report.systems[0].unsteady_terms == {"Pepper": ("Pfeffer", 3, 4)}


def test_signs_and_layers_are_not_scored_and_formats_may_differ(studio):
    layered = [{"text": "Guten Abend.", "at": (1000, 4000), "layer": n} for n in range(2)]
    sign = {"text": r"{\pos(1,1)}" + "Schild " * 20, "at": (1000, 4000)}
    file = studio.save("x.de.ass", ass(*layered, sign))
    reference = studio.write("Guten Abend.", name="y.de.srt")
    report = score(file, studio.write("Good evening."), reference=reference, model="offline")
    assert values(report)["chrF"] == 100 and not report.systems[0].errors


def test_what_cannot_be_scored_is_refused_with_its_cause(studio, source):
    file = german(studio)
    late = studio.save("late.de.srt", srt(*((900_000 + n * 999, 10**6, "Ja.") for n in (1, 2))))
    french = studio.write(*["Le bac part ce soir."] * 40, name="x.fr.srt")
    for arguments, options, cause in (
        ((file,), {}, "name its --source"),
        ((file, "none.srt"), {}, "no such file"),
        ((file, source), {"reference": late}, "late.de.srt: its timings do not follow"),
        ((file, source), {"reference": french}, "not in German"),
        ((studio.folder, source), {}, "--to"),
        ((studio.write(*GERMAN[:9], name="cut.de.srt"), source), {}, "only 9 of 40 sentences"),
        ((source, source), {}, "both in English"),
    ):
        with pytest.raises(BadInput, match=cause):
            score(*arguments, **options)
    assert not studio.calls


def test_decomposed_letters_score_as_composed_ones(studio, source):
    decomposed = studio.write(*(normalize("NFD", line) for line in GERMAN), name="x.de.srt")
    scores = values(score(decomposed, source, reference=german(studio), model="offline"))
    assert (scores["chrF"], scores["SubER"], scores["coverage"]) == (100, 0, 100)
