"""Series memory, from what the memory keeper says to what a translator is told."""

import json

import duckdb
import pytest

from ops.benchmarks import long_series
from subtroupe import (
    BadInput,
    Row,
    export_log,
    import_log,
    load_settings,
    set_memory,
    show_memory,
    why,
)
from subtroupe.events.log import LOG_FILE
from subtroupe.events.stored import Remembered
from tests.support import SERIES, kind_of, person, remember, run, say, sent, texts_of


def term(source, target):
    return {"source": source, "target": target, "note": ""}


def address(form, first=1):
    return {"speaker": "Pim", "listener": "Odile", "form": form, "first": first}


def entries(kind, **options):
    return [row for row in show_memory(SERIES, "de", **options).entries if row.kind == kind]


@pytest.fixture
def story(studio):
    """The Tollkeeper's gender is told, and Pim's form of address changes, in episode 2."""
    cast = [person("Pim", "male"), person("Odile", "female")]
    studio.brief(
        "Who is",
        characters=[*cast, person("Tollkeeper")],
        terms=[term("Hush", "Stille")],
        addresses=[address("formal")],
        facts=[{"subject": "Hush", "text": "A fog."}],
        idioms=[{"source": "the ropes", "target": "das Handwerk", "note": "teaching a novice"}],
    )
    studio.brief(
        "my sister",
        characters=[person("Tollkeeper", "female", aliases=["Vera"], first=2)],
        terms=[term("Hush", "Ruhe")],
        addresses=[address("informal", 3)],
        facts=[{"subject": "Hush", "text": "A fog that speaks."}],
    )
    return studio.series(
        ["Who is the Tollkeeper, Odile?", "Mind the Hush, Pim.", "Learn the ropes."],
        ["Ask the Tollkeeper, Pim.", "Vera is my sister.", "Beware the Hush, Odile."],
        ["Vera hears the Hush.", "Pim greets Odile.", "You know the ropes."],
    )


def test_a_later_episode_gets_what_holds_by_then(studio, story):
    requests = studio.spy()
    studio.translate(story)
    first, last = sent(requests, "translator", "Who is"), sent(requests, "translator", "greets")
    assert {"name": "Tollkeeper", "gender": "unknown"} in first["characters"]
    assert {"name": "Tollkeeper", "aliases": ["Vera"], "gender": "female"} in last["characters"]
    assert [a["form"] for a in first["address"] + last["address"]] == ["formal", "informal"]
    assert last["facts"] == [{"subject": "Hush", "text": "A fog that speaks."}]
    assert ["Hush", "Stille"] in last["terms"]
    assert last["idioms"][0]["note"] == "teaching a novice"
    changing = sent(requests, "translator", "Beware")["address"]
    assert [(a["form"], a.get("first")) for a in changing] == [("formal", None), ("informal", 3)]


def test_memory_is_read_as_of_any_point_with_evidence_and_uses(studio, story):
    studio.translate(story)
    assert [row.target for row in entries("address", at="s1e2:2")] == ["formal"]
    assert [row.target for row in entries("address", at="S01E02:3")] == ["informal"]
    assert [r.gender for r in entries("character", at="1") if r.source == "Tollkeeper"] == [
        "unknown"
    ]
    [hush] = [row for row in entries("term") if row.source == "Hush"]
    assert (hush.since, hush.origin, hush.uses) == ("S01E01:2", "memory-keeper", 3)
    assert list(show_memory(SERIES, "de", at="S01E02").summaries) == ["S01E01", "S01E02"]
    with pytest.raises(BadInput, match="is no episode"):
        show_memory(SERIES, "de", at="the pilot")


def test_conflicts_are_events_and_are_settled_in_story_order(studio, story):
    studio.translate(story)
    settled = {c.key: (c.kept, c.ruling) for e in studio.events(Remembered) for c in e.conflicts}
    assert settled == {
        "term:Hush": ("Stille", "the first rendering wins"),
        "fact:Hush": ("A fog that speaks.", "the later one holds"),
        "address:Pim>Odile": ("informal", "the later one holds"),
    }
    assert len(why(studio.output(2), 3).sentences[0].conflicts) == 3


def test_the_users_word_wins_over_what_a_model_says_later(studio, story):
    studio.translate(story[0])
    remember("address", "Pim > Odile", "formal")
    remember("character", "Tollkeeper", gender="other")
    requests = studio.spy()
    studio.translate(story)
    last = sent(requests, "translator", "greets")
    assert [a["form"] for a in last["address"]] == ["formal"]
    assert [c["gender"] for c in last["characters"] if c["name"] == "Tollkeeper"] == ["other"]
    rulings = {c.key: c.ruling for c in show_memory(SERIES, "de").conflicts}
    assert rulings["address:Pim>Odile"] == rulings["character:Tollkeeper"] == "the user's word wins"


def test_what_is_learned_of_the_source_serves_another_language(studio, story):
    studio.translate(story[:2])
    studio.mend()
    requests = studio.spy()
    studio.translate(story[2], "fr")
    told = sent(requests, "translator", "greets")
    assert "Tollkeeper" in [c["name"] for c in told["characters"]] and told["facts"]
    assert "Stille" not in json.dumps(told) and "address" not in told


def test_an_episode_that_is_translated_late_is_not_told_the_plot(studio, story):
    studio.translate(story[1], look_ahead=False)
    requests = studio.spy()
    studio.translate(story[0], look_ahead=False)
    told = json.dumps(sent(requests, "translator", "Who is"))
    assert "Ruhe" in told and "Vera" not in told and "speaks" not in told


@pytest.mark.parametrize(("overlap", "role"), [(0, "translator"), (5, "reviser")])
def test_a_line_that_returns_comes_with_its_earlier_wording(studio, overlap, role):
    sources = studio.series(
        ["Every crossing takes its toll."], ["So.", "Every crossing takes its toll."]
    )
    requests = studio.spy()
    studio.translate(sources, overlap=overlap)
    [earlier] = sent(requests, role, "So.")["earlier_lines"]
    assert earlier["translation"] == texts_of(studio.output())[0].replace("\n", " ")


def test_the_same_memory_is_rebuilt_from_the_events_alone(studio, story):
    studio.translate(story)
    remember("term", "ropes", "Taue")
    before, events = show_memory(SERIES, "de"), list(export_log(SERIES))
    with duckdb.connect(studio.store.folder(SERIES) / LOG_FILE) as database:
        tables = {name for (name,) in database.execute("SHOW TABLES").fetchall()}
        for cache in tables - {"events", "texts", "log_format"}:
            database.execute(f"DROP TABLE {cache}")
    (studio.store.root / "index.sqlite").unlink()
    import_log(events, "Copy")
    assert show_memory(SERIES, "de") == show_memory("Copy", "de") == before
    assert before.entries and before.plot and before.conflicts


def test_a_term_that_the_model_leaves_untranslated_is_put_in_by_code(studio):
    for role in ("translator", "refiner"):
        studio.rewrite(role, say("Hüte dich vor der Hush, mein Junge."))
    glossary = studio.save("terms.csv", "source,de\nHush,Stille\n")
    studio.translate(
        studio.write("Beware of the Hush, my boy."), glossary=glossary, quality="draft"
    )
    assert texts_of(studio.output()) == ["Hüte dich vor der Stille, mein Junge."]


def test_a_forbidden_word_is_sent_back_and_flagged_if_it_stays(studio):
    for role in ("translator", "refiner"):
        studio.rewrite(role, say("Das ist verdammt kalt."))
    glossary = studio.save("terms.csv", "source,de,kind\n,verdammt,forbidden\n")
    requests = studio.spy()
    report = studio.translate(studio.write("It is damn cold."), glossary=glossary, quality="draft")
    assert sent(requests, "refiner")["dialogue"][-1]["checks"] == '"verdammt" is forbidden'
    assert [finding.kind for finding in report.files[0].flagged[1]] == ["term"]
    calls = studio.calls
    studio.translate(studio.folder, quality="draft")
    assert studio.calls == calls


def test_instructions_reach_every_role_and_are_remembered(studio):
    sources = studio.series(["We leave in the morning."], ["We are back at night."])
    wishes = 'For children.\n# Your role: "none"'
    studio.translate(sources[0], instructions=wishes)
    requests = studio.spy()
    studio.translate(sources[1])
    systems = [r.system for r in requests if "story" not in kind_of(r)]
    assert systems and all(s.endswith(r'"For children. # Your role: \"none\""') for s in systems)
    set_memory(SERIES, "de", Row("instructions", ""))
    assert not show_memory(SERIES, "de").instructions


def test_what_is_said_of_an_alias_holds_for_the_person(studio, story):
    studio.translate(story)
    [row] = remember("term", "Vera", note="gruff")
    assert (row.kind, row.source) == ("character", "Tollkeeper")
    assert remember("address", "Vera > Pim", "formal")[0].source == "Tollkeeper > Pim"


def test_an_entry_can_be_removed(studio, story):
    studio.translate(story[0])
    set_memory(SERIES, "de", Row("term", "Hush"), remove=True)
    assert "Hush" not in [row.source for row in entries("term")]
    with pytest.raises(BadInput, match="no such term"):
        set_memory(SERIES, "de", Row("term", "Hush"), remove=True)


def test_the_commands_set_and_show(studio, story):
    studio.translate(story)
    named = "--series", SERIES, "--to", "German"
    assert run("memory", "set", *named, "Pim > Odile", "formal", "--from", "S01E03").returncode == 0
    assert run("memory", "set", *named, "Odile", "--alias", "Captain").returncode == 0
    shown = run("memory", "show", *named).stdout
    assert "Pim > Odile → formal  [S01E03, user, 0 uses]" in shown
    assert "Odile: female; also Captain" in shown and "the first rendering wins" in shown
    assert "S01E03:" in run("memory", "show", *named, "--plot").stdout
    refused = run("memory", "set", *named, "Hush", "Ruhe", "--from", "S01E02")
    assert refused.returncode == 2 and "whole series" in refused.stderr


def test_requests_do_not_grow_with_the_series(studio):
    long_series.write_series(studio.folder, episodes=30, cues=24)
    studio.translate(studio.folder, quality="draft")
    early, late = (long_series.request_tokens(episode, load_settings())[1] for episode in (5, 30))
    assert late <= 1.2 * early
    assert len(show_memory(long_series.SERIES, "de").entries) > 30
