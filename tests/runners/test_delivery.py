"""--format, --bilingual, --retime, the user's norms, and `check`."""

import json
from pathlib import Path

import pytest

from subtroupe import BadInput, check, load_settings, replay, why
from tests.support import ass, lines_of, run, say, srt, statuses, texts_of, timings_of

GERMAN = "Wir fahren morgen früh über den Sund."


@pytest.fixture
def source(studio):
    studio.rewrite("translator", say(GERMAN))
    studio.rewrite("refiner", say(GERMAN))
    return studio.write("We cross the sound at dawn.", seconds=2)


def test_another_delivery_of_a_finished_file_needs_no_call_and_no_key(studio, source, monkeypatch):
    output = studio.translate(source, quality="draft").files[0].output
    calls = studio.calls
    monkeypatch.delenv("ANTHROPIC_API_KEY")

    studio.translate(source, bilingual=True, ray="local")
    assert texts_of(output) == [f"{GERMAN}\nWe cross the sound at dawn."]
    assert not studio.translate(source, retime=True).files[0].flagged
    assert (texts_of(output), timings_of(output)) == ([GERMAN], [(1000, 3180)])
    studio.translate(source, norms={"German": {"line_chars": 25}})
    assert texts_of(output) == ["Wir fahren morgen früh\nüber den Sund."]
    assert studio.translate(source, format="VTT").files[0].output.endswith(".de.vtt")
    assert statuses(studio.translate(source, format="vtt")) == ["unchanged"]
    assert studio.calls == calls and not replay(output).difference
    assert why(output, 1).sentences[0].candidates[0].text == GERMAN


def test_the_users_norms_set_the_translators_budget(studio, source):
    Path("subtroupe.toml").write_text(
        "children = true\n[norms.de]\nchildren_chars_per_second = 10\n"
    )
    requests = studio.spy()
    studio.translate(source, quality="draft")
    assert lines_of(requests[1])[0]["max"] == 20


@pytest.mark.parametrize("norms", [{"de": {"line_chars": 0}}, {"de": {"width": 9}}, {"elvish": {}}])
def test_a_mistake_in_the_norms_is_named(norms):
    with pytest.raises(BadInput, match=f"norms.{next(iter(norms))}"):
        load_settings(norms=norms)


def test_why_counts_the_cues_of_a_converted_file_and_says_what_was_copied(studio):
    events = r"{\p1}m 0 0 l 1 1", r"{\k9}la{\k9}la", {"text": "Come here.", "name": "Vera"}
    requests = studio.spy()
    [file] = studio.translate(studio.save("E1.en.ass", ass(*events)), format="srt").files
    assert lines_of(requests[1])[0]["who"] == "Vera"
    assert (file.cues, why(file.output, 1).copied_as) == (2, "karaoke")
    assert why(file.output, 2).source == "Come here."
    assert not replay(file.output).difference


def test_check_finds_each_kind_of_fault(studio):
    text = srt(
        (0, 4000, "Gut."),
        (5000, 9000, "Diese eine Zeile ist doch wirklich viel zu lang."),
        (10_000, 14_000, "Eins,\nzwei,\ndrei."),
        (15_000, 16_000, "Das liest so schnell keiner."),
        (15_900, 16_200, "Ja."),
        (20_000, 24_000, "Nobody has translated this one yet."),
    )
    report = check(studio.save("a.de.srt", text))
    assert [(finding.cue, finding.kind) for finding in report.findings] == [
        (2, "line"),
        (3, "lines"),
        (4, "speed"),
        (5, "duration"),
        (5, "overlap"),
        (6, "language"),
    ]
    result = run("check", "a.de.srt")
    assert result.returncode == 1 and "1 over the reading speed (17%)" in result.stdout
    assert (
        json.loads(run("check", "a.de.srt", "--lang", "ja", "--json").stdout)["counts"]["line"] == 3
    )


def test_check_passes_a_sound_file_with_signs_and_layers(studio):
    line = {"text": GERMAN, "at": (0, 4000)}
    sign = {"text": r"{\pos(1,1)}" + "Ausgang " * 9, "at": (0, 40)}
    studio.save("a.ass", ass(line, line | {"layer": 1}, sign))
    result = run("check", "a.ass")
    assert (result.returncode, result.stdout) == (
        0,
        "a.ass: 2 cues in German, all within the norms\n",
    )


def test_check_raises_the_alarm_on_the_untranslated_public_files(shared_data):
    def foreign_share(pattern):
        report = check(next(shared_data.rglob(pattern)))
        return report.counts.get("language", 0) / report.checked

    assert (
        min(map(foreign_share, ["Synfig*13.de.srt", "Synfig*13.fr.srt", "Internets*.es.srt"])) > 0.3
    )
    assert max(map(foreign_share, ["Synfig*13.es.srt", "Internets*.nl.srt"])) < 0.01
