import stat
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest

from subtroupe.errors import BadInput, SubtroupeError
from subtroupe.events import records
from subtroupe.events.chain import find_faults, pages
from subtroupe.events.live import ADDRESS_FILE, open_log, serve_log
from subtroupe.events.log import HEAD_FILE, LOG_FILE, LogFile, read_head
from subtroupe.events.reading import read_events
from subtroupe.events.records import to_record
from subtroupe.events.stored import RunEnded

LONG = "ein 'langer' Text \0 " * 100


def ended(number, text=""):
    return to_record(RunEnded(f"run {number}", text))


@pytest.fixture
def folder(tmp_path):
    with open_log(tmp_path, writable=True) as log:
        log.append([ended(number, LONG * (number == 8)) for number in range(1, 11)])
    return tmp_path


def faults_after(folder, sql):
    with closing(duckdb.connect(folder / LOG_FILE)) as db:
        db.execute(sql)
    with open_log(folder) as log:
        return find_faults(pages(log), read_head(folder))


def test_an_event_that_is_delivered_twice_is_stored_once(folder):
    with open_log(folder, writable=True) as log:
        assert log.append([ended(3), ended(11), ended(11)]) == [ended(3).id]
        assert [entry.seq for entry in read_events(log, RunEnded)] == list(range(1, 12))


def test_a_long_text_is_stored_once_and_read_back_whole(folder):
    with open_log(folder, writable=True) as log:
        log.append([ended(11, LONG)])
        assert log.query("SELECT count(*) FROM texts").rows == [(1,)]
        assert read_events(log, RunEnded)[-1].event.stopped_by == LONG


def test_a_text_that_looks_like_a_reference_stays_text(folder):
    text = f'{{"$text":"{next(iter(ended(8, LONG).texts))}"}}'
    with open_log(folder, writable=True) as log:
        log.append([ended(11, text)])
        assert read_events(log, RunEnded)[-1].event.stopped_by == text


@pytest.mark.parametrize(
    ("sql", "faults"),
    [
        ("SELECT 1", []),
        ("UPDATE events SET body = '{}' WHERE seq = 4", ["event 4 (run_ended) was edited"]),
        ("UPDATE events SET take = 'x' WHERE seq = 10", ["event 10 (run_ended) was edited"]),
        ("DELETE FROM events WHERE seq = 4", ["event 4 was removed"]),
        ("DELETE FROM events WHERE seq < 3", ["events 1 to 2 were removed"]),
        ("DELETE FROM events WHERE seq > 8", ["the tail is lost: events 9 to 10 were removed"]),
        ("INSERT INTO events FROM events WHERE seq = 2", ["event 2 is there twice"]),
        (
            "UPDATE texts SET text = 'other'",
            ["event 8 (run_ended) has a text that was edited or removed"],
        ),
        (
            "UPDATE events SET seq = 9 - seq WHERE seq IN (3, 6)",
            [
                "event 3 (run_ended) was reordered: it was recorded as event 6",
                "event 6 (run_ended) was reordered: it was recorded as event 3",
            ],
        ),
    ],
)
def test_verify_names_what_was_done(folder, sql, faults):
    assert faults_after(folder, sql) == faults


def test_a_missing_head_is_a_fault(folder):
    (folder / HEAD_FILE).unlink()
    assert "head is missing" in faults_after(folder, "SELECT 1")[0]


def test_a_head_that_lags_after_a_crash_is_no_fault(folder):
    head = (folder / HEAD_FILE).read_bytes()
    with open_log(folder, writable=True) as log:
        log.append([ended(11)])
    (folder / HEAD_FILE).write_bytes(head)
    assert faults_after(folder, "SELECT 1") == []


def test_nothing_is_appended_over_a_lost_tail(folder):
    faults_after(folder, "DELETE FROM events WHERE seq = 10")
    with pytest.raises(SubtroupeError, match="lost events, up to number 10"):
        LogFile(folder, writable=True)


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM events",
        "SELECT 1; DROP TABLE events",
        "EXPLAIN ANALYZE DELETE FROM events",
        "COPY events TO 'copy.csv'",
        "SELECT * FROM read_text('head.json')",
        "SELECT nonsense FROM",
    ],
)
def test_a_query_changes_nothing_and_reads_no_other_file(folder, live, sql):
    with serve_log(folder) if live else open_log(folder), open_log(folder) as log:
        with pytest.raises(BadInput):
            log.query(sql)
        assert log.query("SELECT count(*) FROM events").rows == [(10,)]
    assert not (folder / "copy.csv").exists()


def test_another_process_reads_and_appends_through_the_live_writer(folder):
    program = """
import sys, pathlib
from subtroupe.events.live import open_log
from subtroupe.events.records import to_record
from subtroupe.events.stored import RunEnded
with open_log(pathlib.Path(sys.argv[1]), writable=True) as log:
    log.append([to_record(RunEnded("guest", ""))])
    print(log.query("SELECT count(*) FROM events").rows)
"""
    with serve_log(folder) as log:
        socket = folder / (folder / ADDRESS_FILE).read_text()
        assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
        assert subprocess.check_output([sys.executable, "-c", program, folder]) == b"[(11,)]\n"
        log.append([ended(12)])
    assert not socket.exists() and faults_after(folder, "SELECT 1") == []


def test_the_address_of_a_dead_writer_is_passed_over(folder):
    (folder / ADDRESS_FILE).write_text(str(folder / "gone" / "log"))
    with open_log(folder) as log:
        assert len(read_events(log, RunEnded)) == 10


def test_an_old_event_is_upgraded_on_read_a_step_at_a_time(monkeypatch):
    monkeypatch.setitem(records._VERSIONS, "run_ended", 3)
    monkeypatch.setitem(records.UPGRADES, ("run_ended", 1), lambda b: b | {"run": b["name"]})
    monkeypatch.setitem(records.UPGRADES, ("run_ended", 2), lambda b: b | {"stopped_by": b["run"]})
    event = records.to_event("run_ended", 1, '{"type":"run_ended","name":"a"}', {})
    assert event == RunEnded("a", "a")


def test_an_event_from_a_newer_release_is_refused():
    with pytest.raises(BadInput, match="newer subtroupe"):
        records.to_event("run_ended", 2, "{}", {})
