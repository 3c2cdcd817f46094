"""Whole runs in one process, through the real SDK, the simulator and DuckDB."""

import json
import shutil
import stat
import threading
from pathlib import Path

import pytest

from ops.simulator.request import Refused
from subtroupe import BadInput, Observer, why
from subtroupe.events.stored import ModelCalled
from tests.support import (
    KEY,
    SAMPLE,
    SERIES,
    bytes_of,
    kind_of,
    lines_of,
    statuses,
    texts_of,
    timings_of,
)

LINE = "We leave in the morning."


@pytest.mark.parametrize(
    ("quality", "roles"),
    [("draft", 2), ("standard", 9), ("paper", 9)],
)
def test_each_preset_translates_every_cue_on_unchanged_timings(studio, quality, roles):
    source = studio.episode()
    report = studio.translate(source, quality=quality)
    output = studio.folder / "The.Night.Ferry.S01E01.de.srt"
    assert report.exit_code == 0 and timings_of(output) == timings_of(source)
    assert set(texts_of(output)) & set(texts_of(source)) <= {"<i>Pim...</i>"}
    assert len({call.work.role for call in studio.events(ModelCalled)}) == roles
    assert report.spend.usd == pytest.approx(report.plans[0].estimate.usd, rel=0.25)


def test_the_paper_preset_goes_a_sentence_at_a_time_and_sees_what_came_before(studio):
    requests = studio.spy()
    studio.translate(
        studio.write("One is here.", "Two is here.", "Three is here."), quality="paper"
    )
    drafts = [request for request in requests if "translator" in kind_of(request)]
    ids = [[line["id"] for line in lines_of(request)] for request in drafts]
    assert ids == sorted(ids) and {len(group) for group in ids} == {1}
    context = [entry for entry in json.loads(drafts[-1].user)["dialogue"] if "context" in entry]
    assert ["translation" in entry for entry in context] == [True, True]


def test_scenes_are_drafted_side_by_side(studio):
    requests = studio.spy()
    studio.translate(studio.episode())
    first_verdict = [kind_of(request) for request in requests].index("judge")
    begun = {
        lines_of(r)[0]["id"]
        for r in requests[:first_verdict]
        if kind_of(r) == "faithful translator"
    }
    assert len(begun) == 2


def test_the_benchmark_episode_comes_out_whole_and_is_not_paid_for_again(studio, shared_data):
    source = shared_data / "benchmark" / "Benchmark.S01E01.en.srt"
    report = studio.translate(source, out=studio.folder)
    output, calls = report.files[0].output, studio.calls
    assert (report.exit_code, timings_of(output)) == (0, timings_of(source))
    assert all(map(str.strip, texts_of(output)))
    assert report.spend.usd == pytest.approx(report.plans[0].estimate.usd, rel=0.25)
    assert statuses(studio.translate(source, out=studio.folder)) == ["unchanged"]
    assert studio.calls == calls


def test_a_folder_is_translated_in_order_and_our_output_is_never_a_source(studio):
    folder = shutil.copytree(SAMPLE, studio.folder / "show")
    report = studio.translate(folder, "German", quality="draft")
    assert [file.episode for file in report.files] == ["S01E01", "S01E02", "S01E03"]
    report = studio.translate(folder, "de,fr")
    assert statuses(report) == ["unchanged", "translated"] * 3
    assert {file.source[-7:] for file in report.files} == {".en.srt"}
    assert report.plans[0].preset == "draft", "a series remembers its preset"


def test_a_deleted_output_is_restored_without_a_call(studio):
    first = studio.translate(studio.episode())
    written, calls = bytes_of(first), studio.calls
    Path(first.files[0].output).unlink()
    again = studio.translate(studio.episode())
    assert (statuses(again), bytes_of(again), studio.calls) == (["restored"], written, calls)


def test_a_changed_source_pays_only_for_its_changed_sentences(studio):
    before = texts_of(studio.translate(studio.write("One is here.", LINE)).files[0].output)
    requests = studio.spy()
    output = studio.translate(studio.write("A new line.", "One is here.", LINE)).files[0].output
    assert texts_of(output)[1:] == before
    assert {
        line["text"] for r in requests if "keeper" not in kind_of(r) for line in lines_of(r)
    } == {"A new line."}
    [reused] = why(output, 3).sentences
    assert reused.edition == 1 and reused.candidates


def test_a_redo_that_was_stopped_goes_on_where_it_was(studio, monkeypatch):
    monkeypatch.setenv("SUBTROUPE_OVERLAP", "0")
    sources = [studio.write(f"Episode {n} is here.", name=f"Show.E{n}.en.srt") for n in (1, 2)]
    first = studio.translate(sources)

    def out_of_funds(request, reply):
        if "Episode 2" in lines_of(request)[0]["text"] and "story" not in kind_of(request):
            raise Refused(429, "enforced_spend_limit_reached")
        return reply

    studio.simulator.tamper = out_of_funds
    assert statuses(studio.translate(sources, redo=True)) == ["translated", "pending"]
    studio.mend()
    assert statuses(studio.translate(sources, redo=True)) == ["unchanged", "translated"]
    surveys = sum(not call.work.language for call in studio.events(ModelCalled, series="Show"))
    assert studio.calls == 2 * first.spend.calls - surveys
    assert statuses(studio.translate(sources, redo=True)) == ["translated"] * 2


@pytest.mark.parametrize("ours_first", [False, True])
def test_someone_elses_work_is_overwritten_only_by_force(studio, ours_first):
    source, output = studio.write(LINE), studio.folder / "The.Night.Ferry.S01E01.de.srt"
    if ours_first:
        studio.translate(source)
    output.write_text("Mine.")
    calls = studio.calls
    report = studio.translate(source, redo=True)
    assert (statuses(report), output.read_text(), studio.calls) == (["skipped"], "Mine.", calls)
    assert "--force" in report.files[0].message
    studio.translate(source, force=True)
    assert timings_of(output) == timings_of(source)


def test_a_file_that_appears_during_the_run_is_left_alone(studio):
    output = studio.folder / "The.Night.Ferry.S01E01.de.srt"
    studio.rewrite("reviser", lambda request, answer: output.write_text("Mine."))
    assert statuses(studio.translate(studio.write(LINE))) == ["skipped"]
    assert output.read_text() == "Mine."


def test_one_bad_file_does_not_stop_the_rest(studio):
    studio.write(LINE, name="show/Show.E2.en.srt")
    studio.write("x" * 3000, name="show/Show.E3.en.srt")
    (studio.folder / "show" / "Show.E1.en.srt").write_text("1\n00:00:0x,000 --> 00:00:02,000\nHi\n")
    report = studio.translate("show")
    assert (statuses(report), report.exit_code) == (["refused", "translated", "refused"], 2)
    assert report.files[0].message.startswith("line 2:")


def test_a_file_with_no_words_is_copied(studio):
    source = studio.write("♪", "{\\an8}")
    assert bytes_of(studio.translate(source)) == source.read_bytes() and studio.calls == 0


def test_the_source_language_is_read_from_the_text(studio):
    source = studio.write("Nous partirons demain matin, avant le lever du soleil.", name="Film.srt")
    assert why(studio.translate(source).files[0].output, 1).source_language == "fr"


def test_a_dry_run_calls_nothing_and_leaves_nothing(studio):
    report = studio.translate(studio.episode(), dry_run=True)
    assert report.plans[0].estimate.usd > 0 and studio.calls == 0
    assert [path.name for path in studio.folder.iterdir()] == ["The.Night.Ferry.S01E01.en.srt"]


def test_only_episodes_that_the_budget_can_finish_are_started(studio):
    sources = [studio.episode(n) for n in (1, 2, 3)]
    report = studio.translate(sources, budget=0.28)
    assert (statuses(report), report.exit_code) == (["translated", "pending", "pending"], 4)
    assert report.spend.calls == report.files[0].spend.calls == studio.calls
    assert statuses(studio.translate(sources)) == ["unchanged", "translated", "translated"]


def test_calls_in_flight_count_when_replies_cost_far_more_than_estimated(studio):
    studio.simulator.thinking_tokens = 2400
    report = studio.translate(studio.episode(), budget=0.3)
    assert report.exit_code == 4 and "budget of 0.3 USD" in report.stopped
    assert 0.2 < report.spend.usd <= 0.3 and report.spend.calls == studio.calls


def test_the_monthly_cap_holds_across_runs_and_series_even_once_forgotten(studio):
    assert studio.translate(studio.episode(), monthly_cap=0.28).exit_code == 0
    studio.store.forget(SERIES)
    report = studio.translate(studio.episode(2), series="Another", monthly_cap=0.28)
    assert (report.exit_code, report.spend.calls) == (4, 0) and "monthly cap" in report.stopped


def test_a_remote_model_needs_a_price_or_a_token_cap(studio):
    remote = {"model": "openai:any", "base_url": "https://models.example/v1", "dry_run": True}
    with pytest.raises(BadInput, match="no known price"):
        studio.translate(studio.episode(), **remote)
    priced = studio.translate(studio.episode(), price={"input": 1, "output": 2}, **remote)
    assert priced.plans[0].estimate.usd > 0
    assert studio.translate(studio.episode(), token_cap=1000, **remote).exit_code == 0


def test_the_token_cap_stops_a_run(studio):
    studio.simulator.thinking_tokens = 2400
    report = studio.translate(studio.episode(), token_cap=90_000)
    assert report.exit_code == 4 and "--token-cap" in report.stopped
    assert 0 < report.spend.input_tokens + report.spend.output_tokens <= 90_000


def test_a_series_whose_key_is_gone_stops_and_never_drops_to_the_offline_model(studio, monkeypatch):
    studio.translate(studio.episode(1), quality="draft")
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(BadInput, match="claude-sonnet-5-6 needs ANTHROPIC_API_KEY"):
        studio.translate(studio.episode(2))


def test_the_store_is_its_owners_alone_and_holds_no_key(studio):
    studio.translate(studio.write(LINE))
    paths = [studio.store.root, *studio.store.root.rglob("*")]
    assert not [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]
    assert KEY not in repr(studio.events(object))


def test_a_second_run_on_a_series_waits_its_turn(studio):
    source, waiting, reports = studio.write(LINE), threading.Event(), []

    class Told(Observer):
        def waiting_for(self, series):
            waiting.set()

    second = threading.Thread(
        target=lambda: reports.append(studio.translate(source, observer=Told()))
    )
    with studio.store.locked(SERIES):
        second.start()
        assert waiting.wait(20) and studio.calls == 0
    second.join()
    assert statuses(reports[0]) == ["translated"]
