"""Episodes, languages and series side by side."""

import os
import threading

import pytest

from subtroupe import replay
from subtroupe.events.stored import EpisodeFinished, EpisodeStarted, Event, ModelCalled
from subtroupe.runners import scan
from tests.support import SERIES, lines_of, made_up, remember, run, sent, srt, statuses, texts_of


def test_an_episode_knows_the_briefs_before_it_and_whole_episodes_only_at_the_lag(studio):
    refrain = "Every crossing takes its toll."
    sources = studio.series(*[[f"Ask Marlow about night {n}.", refrain] for n in range(4)])
    studio.brief("night 0", terms=[{"source": "Marlow", "target": "Marlowe", "note": ""}])
    studio.translate(sources, overlap=2, learn=False)

    starts = studio.events(EpisodeStarted)
    assert [[e.episode[-1] for e in s.overlapped] for s in starts] == [
        [],
        ["1"],
        ["1", "2"],
        ["2", "3"],
    ]
    assert [bool(started.memory.examples) for started in starts] == [False, False, False, True]
    assert all("Marlowe" in texts_of(studio.output(n))[0] for n in range(1, 5))
    order = [
        type(e) for e in studio.events(Event) if isinstance(e, EpisodeStarted | EpisodeFinished)
    ]
    assert order[:2] == [EpisodeStarted] * 2 and {s.preset.overlap for s in starts} == {2}
    assert not any(replay(studio.output(n)).difference for n in range(1, 5))


@pytest.mark.parametrize("quality", ["standard", "draft"])
def test_a_term_that_translators_bring_in_reaches_the_episodes_that_overlap_theirs(studio, quality):
    def coin(request, answer):
        is_first = "Bring" in lines_of(request)[0]["text"]
        word = "Flutöl" if is_first else "Lampenfett"
        answer["lines"] = [{"id": 1, "text": f"Hol das {word} her."}]
        answer["new_terms"] = [{"source": "oil", "target": word}]

    def mend(request, answer):
        if "Flutöl" in lines_of(request)[0].get("checks", ""):
            mended = [{"id": 1, "text": "Hol das Flutöl her.", "note": ""}]
            answer["changes" if "changes" in answer else "lines"] = mended

    studio.score_all(9)
    studio.rewrite("translator", coin)
    studio.rewrite("reviser", mend)
    studio.rewrite("refiner", mend)
    requests = studio.spy()
    report = studio.translate(
        studio.series(["Bring the oil."], ["Fetch the oil."]), quality=quality
    )

    assert "terms" not in sent(requests, "translator", "Fetch")
    assert texts_of(studio.output(2)) == ["Hol das Flutöl her."] and not report.files[1].flagged
    assert not replay(studio.output(2)).difference


def test_series_and_languages_share_the_calls_fairly(studio):
    studio.write(*made_up(1, 400), name="tv/Long.S01E01.en.srt")
    studio.write(*made_up(2, 4), name="tv/Short.S01E01.en.srt")
    requests = studio.spy()
    studio.simulator.instant, studio.simulator.speed = False, 200
    report = studio.translate(studio.folder / "tv", "de,fr", quality="draft", concurrency=2)
    titles = ["Short" in request.user[:20] for request in requests]
    assert statuses(report) == ["translated"] * 4
    assert (
        True not in titles[2 * len(titles) // 3 :] and studio.simulator.totals["most_at_once"] == 2
    )


def test_a_busy_series_is_skipped_by_an_unattended_scan_and_holds_up_no_other(studio):
    studio.write("We leave now.", name="tv/The.Night.Ferry.S01E01.en.srt")
    studio.write("So do we.", name="tv/Other.S01E01.en.srt")
    with studio.store.locked(SERIES):
        ran = run("translate", "tv", "--to", "de", "--ray", "none", input="")
    assert ran.returncode == 0 and "another run has this series" in ran.stdout
    assert [path.name for path in studio.folder.glob("tv/*.de.srt")] == ["Other.S01E01.de.srt"]


def test_a_run_lets_go_of_each_series_that_it_is_done_with(studio):
    studio.translate(studio.write("We leave now.", name="tv/The.Night.Ferry.S01E01.en.srt"))
    studio.write("So do we.", name="tv/Other.S01E01.en.srt")
    was_free = threading.Event()

    def try_the_lock(request, reply):
        with studio.store.locked(SERIES):
            was_free.set()
        return reply

    studio.simulator.tamper = try_the_lock
    assert studio.translate(studio.folder / "tv").exit_code == 0 and was_free.is_set()


def test_a_limit_takes_the_newest_files_that_need_it(studio):
    sources = studio.series(*[[f"It is night {n}."] for n in range(4)])
    for age, source in zip((1, 4, 2, 3), sources, strict=True):
        os.utime(source, (0, 10**9 - age))
    options = {"limit": 2, "quality": "draft"}
    assert statuses(studio.translate(sources, **options)) == ["translated", "skipped"] * 2
    assert statuses(studio.translate(sources, **options)) == ["unchanged", "translated"] * 2


def test_a_role_may_have_its_own_model_and_effort(studio):
    source, haiku = studio.episode(), "anthropic:claude-haiku-5-5"
    roles = {
        "translators": {"model": haiku},
        "natural": {"effort": "high"},
        "reviser": {"model": "ollama:other"},
    }
    plain = studio.translate(source, dry_run=True).plans[0].estimate
    report = studio.translate(source, roles=roles)

    calls = studio.events(ModelCalled)
    assert {call.work.role for call in calls if call.model == haiku} >= {"faithful", "natural"}
    assert {call.work.role for call in calls if call.model != haiku} >= {"judge", "reviser"}
    assert all(call.model.endswith(call.request["model"]) for call in calls)
    high = {c.work.role for c in calls if c.request["output_config"]["effort"] == "high"}
    assert high == {"natural"} and report.plans[0].estimate.usd < 0.7 * plain.usd
    assert report.spend.usd == pytest.approx(report.plans[0].estimate.usd, rel=0.35)
    assert not replay(studio.output()).difference


def test_estimates_follow_what_the_model_really_used_thinking_included(studio):
    studio.simulator.thinking_tokens = 800
    first = studio.translate(studio.write(*made_up(1, 80), name="One.S01E01.en.srt"))
    assert first.spend.usd > 2 * first.plans[0].estimate.usd

    source, calls = studio.write(*made_up(2, 110), name="Two.S01E01.en.srt"), studio.calls
    estimate = studio.translate(source, dry_run=True).plans[0].estimate
    assert studio.calls == calls
    assert estimate.usd == pytest.approx(studio.translate(source).spend.usd, rel=0.25)


def test_a_scan_opens_no_log_until_something_has_changed(studio, monkeypatch):
    opened, load = [], scan.load_series
    monkeypatch.setattr(scan, "load_series", lambda folder: opened.append(folder) or load(folder))

    def again(**options):
        opened.clear()
        report = studio.translate(studio.folder, quality="draft", **options)
        return statuses(report), bool(opened)

    studio.write("Ring the bell.")
    assert again() == (["translated"], True)
    assert again() == (["unchanged"], False)
    for change, status in (
        (lambda: remember("term", "bell", "Glocke"), "translated"),
        (studio.output().unlink, "restored"),
        (lambda: studio.write("Ring the bells."), "translated"),
        (lambda: studio.output().write_text(srt("Von Hand.")), "skipped"),
    ):
        change()
        assert again() == ([status], True)
        assert not again()[1]
    assert again(force=True) == (["restored"], True)
    assert again(bilingual=True) == (["translated"], True)
