"""Each of the paper's ablations is a setting, and takes away what it says."""

import json

import pytest

from tests.support import kind_of

CUES = ["Hello there, old friend.", "What a wonderful night this is!", "Damn it, we are late."]


@pytest.fixture
def asked(studio):
    def translate(**settings):
        requests = studio.spy()
        source = studio.write(*CUES * 6, *(f"Line {n} comes now." for n in range(4)))
        assert studio.translate(source, **settings).exit_code == 0
        return requests

    return translate


def translators(requests):
    return {kind_of(r).split()[0] for r in requests if "translator" in kind_of(r)}


def test_with_nothing_taken_away(asked):
    requests = asked()
    assert translators(requests) == {"faithful", "natural", "expressive", "colloquial"}
    assert any("reviser" in kind_of(r) for r in requests)
    assert any('"context"' in r.user for r in requests)


def test_without_routing_or_revision(asked):
    requests = asked(routing=False, revision=False)
    assert translators(requests) == {"faithful", "natural"}
    assert not any("reviser" in kind_of(r) for r in requests)


@pytest.mark.parametrize(("kind", "roles"), [("one", 1), ("merged", 5)])
def test_with_a_single_translator(asked, kind, roles):
    requests = asked(translators=kind)
    drafts = {r.system for r in requests if "translator" in kind_of(r)}
    assert [system.count("# Your role:") for system in drafts] == [roles]
    assert any(kind_of(r) == "judge" for r in requests)


def test_without_retrieval(asked):
    requests = asked(retrieval=False)
    assert not any("context" in line for r in requests for line in json.loads(r.user)["dialogue"])
    tools = {tool["name"] for r in requests for tool in r.tools}
    assert "look_up_term" in tools and tools.isdisjoint({"get_context", "look_up_idiom"})
