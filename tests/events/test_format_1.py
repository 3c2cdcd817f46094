"""A stored log opens, whole, whatever has changed since."""

import gzip

import pytest

from subtroupe import import_log, replay, show_memory, verify_log, why
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import Event
from subtroupe.runners.store import Store
from tests.support import ROOT, SERIES

FIXTURES = ROOT / "tests" / "fixtures"
RESULTS = sorted(FIXTURES.glob("*.de.srt"))


@pytest.fixture(autouse=True)
def events():
    with gzip.open(FIXTURES / "log-format-1.jsonl.gz") as lines:
        return import_log(lines)[1]


def test_a_log_of_format_1_verifies_and_gives_its_files_back(tmp_path, events):
    assert not verify_log(SERIES).faults
    with open_log(Store(tmp_path / "store").folder(SERIES)) as log:
        assert len(read_events(log, Event)) == events
    assert len(RESULTS) == 3
    for result in RESULTS:
        replay(result, out=tmp_path)
        assert (tmp_path / result.name).read_bytes() == result.read_bytes()


def test_it_explains_its_lines_and_keeps_the_users_word():
    [told] = why(RESULTS[0], 24).sentences
    assert told.route.kind == "colloquial" and all(c.critique for c in told.candidates)
    assert told.calls and "Barnaby" in told.final
    [link] = why(RESULTS[0], 26).sentences[0].links
    assert (link.kind, link.pay_off.source) == ("gender", "She's my sister.")
    assert why(RESULTS[1], 6).correction and why(RESULTS[2], 1).is_locked


def test_its_memory_moves_with_the_story():
    def known(at):
        rows = show_memory(SERIES, "de", at=at).entries
        return {(row.kind, row.source): row.gender or row.target for row in rows}

    before, after = known("S01E02"), known("S01E03")
    assert [m["character", "Tollkeeper"] for m in (before, after)] == ["unknown", "female"]
    assert [m["address", "Pim > Marlow"] for m in (before, after)] == ["formal", "informal"]
    assert after["forbidden", "Hush"] == "Ruhe"
