"""A stored log opens, whole, whatever has changed since."""

from subtroupe import import_log, replay, verify_log, why
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import Event
from subtroupe.runners.store import Store
from tests.support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
RESULT = FIXTURES / "The.Night.Ferry.S01E01.de.srt"


def test_a_log_of_format_1_verifies_explains_and_gives_its_file_back(tmp_path):
    with (FIXTURES / "log-format-1.jsonl").open("rb") as lines:
        series, events = import_log(lines)
    assert not verify_log(series).faults
    with open_log(Store(tmp_path / "store").folder(series)) as log:
        assert len(read_events(log, Event)) == events

    [told] = why(RESULT, 24).sentences
    assert told.route.kind == "colloquial" and all(c.critique for c in told.candidates)
    assert told.calls and "Barnaby" in told.final

    replay(RESULT, out=tmp_path)
    assert (tmp_path / RESULT.name).read_bytes() == RESULT.read_bytes()
