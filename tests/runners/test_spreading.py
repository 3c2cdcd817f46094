"""A change to memory reaches the cues that depended on it, and no others."""

import csv

import pytest

from subtroupe import BadInput, fix, lock, replay, why
from tests.support import asked_of, kind_of, person, remember, run, say, srt, statuses, texts_of


@pytest.fixture
def sources(studio):
    studio.brief("Hush", terms=[{"source": "Hush", "target": "Stille", "note": ""}])
    found = studio.series(
        ["We sail at night.", "Mind the fog that", "they call the Hush.", "Bring the lantern."],
        ["The boat is late.", "Nobody is here."],
        ["Pim hears the Hush.", "Go to sleep."],
    )
    studio.translate(found)
    return found


def all_texts(studio):
    return {(e, n): text for e in (1, 2, 3) for n, text in enumerate(texts_of(studio.output(e)), 1)}


def changed(before, after):
    return {place for place in before if before[place] != after[place]}


def test_a_new_rendering_redoes_only_the_sentences_that_hold_the_term(studio, sources):
    before = all_texts(studio)
    remember("term", "Hush", "Nebelstimme")
    requests = studio.spy()
    report = studio.translate(sources)
    after = all_texts(studio)
    assert statuses(report) == ["translated", "unchanged", "translated"]
    assert {(1, 3), (3, 1)} <= changed(before, after) <= {(1, 2), (1, 3), (3, 1)}
    assert "Nebelstimme" in after[1, 3] and "Stille" not in str(after)
    assert {tuple(ids) for ids in asked_of(requests, "")} == {(2,), (1,)}
    assert not {"memory keeper", "story reader", "story linker"} & set(map(kind_of, requests))
    assert (
        why(studio.output(3), 1).sentences[0].cause == '"Hush" is now "Nebelstimme", not "Stille"'
    )
    assert not replay(studio.output(3)).difference
    assert statuses(studio.translate(sources)) == ["unchanged"] * 3


def test_a_dry_run_lists_the_cues_and_leaves_no_trace(studio, sources):
    before, calls = all_texts(studio), studio.calls
    glossary = studio.save("terms.csv", "source,de\nHush,=Ruhe\n")
    command = (
        "translate",
        *sources,
        "--to=de",
        "--ray=none",
        f"--glossary={glossary}",
        "--changes=c.csv",
    )
    assert 'cues 2-3: "Hush" is now "=Ruhe", not "Stille"' in run(*command, "--dry-run").stdout
    assert (all_texts(studio), studio.calls) == (before, calls)
    assert statuses(studio.translate(sources)) == ["unchanged"] * 3

    assert run(*command).returncode == 0
    with (studio.folder / "c.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [(row["episode"], row["cue"]) for row in rows] == [("S01E01", "2"), ("S01E03", "1")]
    assert all("Stille" in row["before"] and "=Ruhe" in row["after"] for row in rows)
    assert "not a list of changes" in run(*command, f"--changes={glossary}").stderr


def test_an_episode_that_the_run_was_not_given_is_pointed_out(studio, sources):
    remember("term", "Hush", "Nebel")
    [_, other] = studio.translate(sources[0]).files
    assert (other.status, other.output) == ("skipped", str(studio.output(3)))
    assert [change.cues for change in other.changes] == [(1,)]
    assert "Stille" in all_texts(studio)[3, 1]


def test_a_glossary_does_not_undo_a_later_word_until_it_is_itself_changed(studio, sources):
    glossary = studio.save("terms.csv", "source,de\nHush,Ruhe\n")
    studio.translate(sources, glossary=glossary)
    remember("term", "Hush", "Flaute")
    studio.translate(sources, glossary=glossary)
    assert "Flaute" in all_texts(studio)[3, 1]
    studio.translate(sources, glossary=studio.save("terms.csv", "source,de\nHush,Nebel\n"))
    assert "Nebel" in all_texts(studio)[3, 1]


def test_a_term_that_the_lines_already_follow_redoes_nothing(studio, sources):
    remember("term", "Hush", "Stille")
    assert statuses(studio.translate(sources)) == ["unchanged"] * 3


def test_a_change_of_gender_reaches_the_lines_by_to_and_about_the_person(studio):
    speakers = [{"name": "Vera", "lines": [1]}, {"name": "Pim", "lines": [2, 3, 4]}]
    studio.brief("tired", characters=[person("Vera", "male")], speakers=speakers)
    source = studio.write("I am tired.", "You look it.", "The sea is calm.", "Vera is asleep.")
    studio.translate(source)
    remember("character", "Vera", gender="female")
    [file] = studio.translate(source).files
    assert [(c.cues, c.cause) for c in file.changes] == [
        ((n,), "Vera is now female") for n in (1, 2, 4)
    ]
    assert statuses(studio.translate(source)) == ["unchanged"]


def test_a_line_that_cannot_be_redone_is_mended_and_not_lost(studio, sources):
    before = all_texts(studio)
    remember("term", "Hush", "Nebel")
    studio.rewrite("translator", say(""))
    assert studio.translate(sources).exit_code == 0
    assert all_texts(studio)[3, 1] == before[3, 1].replace("Stille", "Nebel")
    assert statuses(studio.translate(sources)) == ["unchanged"] * 3


def test_corrected_lines_and_locked_episodes_never_change(studio, sources):
    fix(studio.output(1), 3, "die sie Stille nennen.")
    lock([studio.output(3)])
    before = all_texts(studio)
    remember("term", "Hush", "Nebel")
    studio.translate(sources)
    assert all_texts(studio) == before

    studio.rewrite(
        "translator", say("Ganz andere Worte.", "Noch ein Satz hier.", "Und dann Schluss.")
    )
    studio.translate(sources, redo=True, force=True)
    assert changed(before, all_texts(studio)) == {(1, 1), (1, 4), (2, 1), (2, 2)}
    assert why(studio.output(3), 1).is_locked
    with pytest.raises(BadInput, match="locked"):
        fix(studio.output(3), 1, "Nein.")

    studio.mend()
    lock([studio.output(3)], undo=True)
    studio.translate(sources)
    assert "Nebel" in all_texts(studio)[3, 1]


def test_a_locked_episode_is_restored_or_converted_but_not_recut(studio, sources):
    lock([studio.output(3)])
    delivered, calls = texts_of(studio.output(3)), studio.calls
    remember("term", "Hush", "Nebel")
    studio.output(3).unlink()
    assert statuses(studio.translate(sources[2]))[0] == "restored"
    studio.translate(sources[2], format="vtt")
    assert texts_of(studio.output(3).with_suffix(".vtt")) == delivered
    sources[2].write_text(srt("A whole new scene."))
    assert "locked" in studio.translate(sources[2]).files[0].message
    assert (texts_of(studio.output(3)), studio.calls) == (delivered, calls)


def test_a_retimed_source_costs_nothing_and_a_recut_one_only_its_new_lines(studio, sources):
    before, calls = texts_of(studio.output(2)), studio.calls
    sources[1].write_text(srt("The boat is late.", "Nobody is here.", seconds=4))
    studio.translate(sources)
    assert (texts_of(studio.output(2)), studio.calls) == (before, calls)

    sources[1].write_text(srt("Nobody is here.", "Look at the sky.", "The boat is late."))
    requests = studio.spy()
    studio.translate(sources)
    assert texts_of(studio.output(2))[::-2] == before
    assert {tuple(ids) for ids in asked_of(requests, "translator")} == {(2,)}
    assert why(studio.output(2), 1).sentences[0].edition == 1
    assert "no line for this source" in why(studio.output(2), 2).sentences[0].cause


def test_what_a_new_episode_reveals_flags_finished_cues_and_changes_none(studio):
    speakers = [{"name": "Keeper", "lines": [1, 2]}]
    studio.brief("tired", characters=[person("Keeper")], speakers=speakers)
    oil = [{"source": "oil", "target": "lumignon", "note": ""}]
    studio.brief("She", characters=[person("Keeper", "female")], terms=oil)
    sources = studio.series(
        ["I am tired.", "Go to sleep.", "Buy some oil."], ["She is the Keeper of oil."]
    )
    studio.translate(sources[0], "fr")
    before = studio.output(1, "fr").read_bytes()
    report = studio.translate(sources, "fr")
    assert (
        statuses(report) == ["unchanged", "translated"]
        and studio.output(1, "fr").read_bytes() == before
    )
    for told in (report, studio.translate(sources, "fr")):
        assert {n: [f.detail for f in found] for n, found in told.files[0].flagged.items()} == {
            1: ["S01E02 shows that Keeper is female"],
            3: ['S01E02 renders "oil" as "lumignon"'],
        }
    assert why(studio.output(1, "fr"), 1).flags[0].kind == "doubt"
