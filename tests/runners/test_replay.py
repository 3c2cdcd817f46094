import shutil
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from subtroupe import (
    BadInput,
    SubtroupeError,
    export_log,
    forget,
    import_log,
    replay,
    verify_log,
    why,
)
from subtroupe.actors import router
from subtroupe.actors.gateway.chat import engine
from subtroupe.subtitles import layout
from tests.support import SERIES, bytes_of


@pytest.fixture
def output(studio):
    source = studio.episode()
    path = Path(studio.translate(source).files[0].output)
    source.unlink()
    studio.simulator.totals.clear()
    return path


def test_replay_gives_the_same_bytes_with_no_model_and_no_source(studio, output, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    written = output.read_bytes()
    output.unlink()
    report = replay(output)
    assert (report.difference, report.exit_code, output.read_bytes()) == ("", 0, written)
    assert report.decisions > 20 and studio.calls == 0


@pytest.mark.parametrize(
    ("module", "name", "value", "named"),
    [
        (router, "_LONG_WORDS", 5, "(routed, S01E01/de/1/router/"),
        (engine, "THINKING_TOKENS", 1, "(briefed, S01E01/de/1/memory-keeper/1-36/1.0) now sends"),
        (
            layout,
            "break_lines",
            lambda text, *_: [text],
            "(episode_finished, S01E01/de/1/workflow//1.0) differs at output.",
        ),
    ],
)
def test_changed_code_is_named_and_the_recorded_result_still_written(
    output, monkeypatch, module, name, value, named
):
    monkeypatch.setattr(module, name, value)
    report = replay(output, out="again")
    assert named in report.difference and report.exit_code == 1
    assert Path("again", output.name).read_bytes() == output.read_bytes()


def test_replay_leaves_an_edited_file_alone(output):
    output.write_text("Mine.")
    assert "--force" in replay(output).message and output.read_text() == "Mine."


def test_a_moved_file_is_still_known_and_the_index_can_be_rebuilt(studio, output):
    moved = shutil.move(output, "elsewhere.srt")
    (studio.store.root / "index.sqlite").unlink()
    assert why(moved, 3).source == "Excuse me. Are you Captain Marlow?"


def test_why_tells_each_speakers_chain_and_its_cost(studio, output):
    explanation = why(output, 6)
    assert [told.sentence.text for told in explanation.sentences] == ["Can you swim?", "No."]
    for told in explanation.sentences:
        assert told.final in explanation.final and told.route.reason
        assert {c.translator for c in told.candidates} == set(told.route.translators)
        assert all(c.score and c.critique for c in told.candidates)
        assert 0 < told.usd < sum(call.usd for call in told.calls)
    assert why(output, "0:14.5").cue == why(output, "00:00:14,500").cue == 4
    with pytest.raises(BadInput, match="the nearest is cue 40"):
        why(output, "59:00")


def test_why_names_who_changed_a_line(studio):
    studio.score_all(8.2)
    change = {"id": 1, "text": "Wir fahren früh.", "note": "to match"}
    studio.rewrite("reviser", lambda request, answer: answer.update(changes=[change]))
    output = studio.translate(studio.write("We leave in the morning.")).files[0].output
    [told] = why(output, 1).sentences
    assert [edit.role for edit in told.edits] == ["refiner", "reviser"]
    assert (told.edits[0].before, told.final) == (told.candidates[0].text, "Wir fahren früh.")


def test_an_exported_log_comes_back_whole_and_is_not_paid_for_again(studio, output):
    lines = list(export_log(SERIES))
    forget(SERIES)
    assert not studio.store.has(SERIES)
    with pytest.raises(BadInput, match="not translated by subtroupe"):
        why(output, 1)
    assert import_log(lines) == (SERIES, len(lines) - 1)
    assert list(export_log(SERIES)) == lines and not replay(output).difference
    assert bytes_of(studio.translate(studio.episode(), out="again")) == output.read_bytes()
    assert studio.calls == 0


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda lines: lines[:-1], "tail is lost"),
        (lambda lines: lines[:5] + lines[6:], "event 5 was removed"),
        (lambda lines: [line.replace(b"swim", b"swam") for line in lines], "edited"),
        (lambda lines: [*lines[:3], lines[3][:50]], "line 4 is not an event"),
        (lambda lines: lines[1:], "not a file from"),
    ],
)
def test_a_damaged_export_is_refused_and_nothing_is_imported(studio, output, damage, said):
    with pytest.raises(SubtroupeError, match=said):
        import_log(damage(list(export_log(SERIES))), "Copy")
    assert not studio.store.has("Copy")


def test_an_import_never_loses_events(studio, output):
    older = list(export_log(SERIES))
    studio.translate(studio.episode(2), quality="draft")
    events = verify_log(SERIES).events
    with pytest.raises(BadInput, match="has events that this export lacks"):
        import_log(older)
    assert verify_log(SERIES).events == events


def test_an_imported_log_cannot_say_where_the_key_goes(studio, output, monkeypatch):
    import_log(list(export_log(SERIES)), "Copy")
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    with pytest.raises(BadInput, match="name its server with --base-url"):
        studio.translate(studio.episode(2), series="Copy", dry_run=True)
    assert studio.translate(studio.episode(2), quality="draft").exit_code == 0


def test_a_damaged_event_is_an_error_that_points_to_verify(studio, output):
    with closing(duckdb.connect(studio.store.folder(SERIES) / "log.duckdb")) as db:
        db.execute("UPDATE events SET body = '{}' WHERE type = 'segmented'")
    with pytest.raises(SubtroupeError, match="log verify"):
        why(output, 1)
