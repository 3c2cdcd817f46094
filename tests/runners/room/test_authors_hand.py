"""The author edits the outline, and has episodes rewritten."""

import json
from pathlib import Path

import pytest

from subtroupe import BadInput, replay
from subtroupe.runners.room.outline_file import as_markdown, read_outline

QUICK = {"search": False, "seconds": 30}
CLUE, PAY_OFF = "The key is under the third stair.", "The third stair, you said."
OUTLINE = """# Night Boat

A captain and
her sister.

## Characters

- Mara (female): The captain.
- Wren

## Setup

- A ticket turns up.
  - Hook: Whose?

## Resolution

- The sisters meet.
"""


def test_the_author_edits_the_outline_and_goes_on(room):
    assert room.write(until=0).written == 0 and list(room.files()) == ["outline.md"]
    outline = room.out / "outline.md"
    edited = outline.read_text() + "* The boat  sinks at dawn.\n"
    outline.write_text(edited)
    searched, outlined = room.asked("events"), room.asked("outline")
    assert not room.write().left
    assert searched[-1]["anchor"] == "The boat sinks at dawn." and not outlined
    assert outline.read_text() == edited and not room.write().spend.calls
    assert replay(room.script(3)).exit_code == 0


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + OUTLINE.replace("\n", "\r\n"),
        OUTLINE.replace("- A t", "1. A t")
        .replace("  - Hook", "   Hook")
        .replace("## Setup", "### SETUP:"),
        OUTLINE.replace("Mara (female):", "**Mara** (Female) –").replace("  - H", "\t- H"),
        OUTLINE.replace("- The sisters", "The sisters").replace("up.\n  - ", "up. "),
    ],
)
def test_an_outline_is_read_however_it_is_typed(saved):
    outline = read_outline(OUTLINE)
    assert [(a.event, a.hook) for a in outline.anchors] == [
        ("A ticket turns up.", "Whose?"),
        ("The sisters meet.", ""),
    ]
    assert read_outline(saved) == outline == read_outline(as_markdown(outline))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OUTLINE.replace("## Setup", "## Act One"), "line 11: 'Act One'"),
        (OUTLINE.replace("  - Hook", "- Hook"), "line 14: indent"),
        (OUTLINE.partition("## Resolution")[0], "the ending"),
        ("", "title"),
    ],
)
def test_a_fault_in_the_outline_is_named(room, text, cause):
    room.studio.save("Ferry/outline.md", text)
    with pytest.raises(BadInput, match=cause):
        room.write()


def test_written_episodes_are_replaced_only_by_a_redo(room):
    room.write(writing=QUICK)
    room.script(1).write_text("Mine.")
    with pytest.raises(BadInput, match="number of episodes changed"):
        room.write(2)
    before = room.files()
    report = room.write(2, redo=True)
    assert {path.name: path.read_bytes() for path in Path(report.set_aside).iterdir()} == before
    assert report.written == 2 and not room.script(3).exists()
    assert len(room.studio.translate(room.out, dry_run=True).files) == 2


def test_a_moved_folder_with_an_edited_outline_is_still_its_story(room):
    room.studio.save("Ferry/outline.md", OUTLINE)
    room.write(writing=QUICK, until=2)
    room.out = room.out.rename(room.studio.folder / "Moved")
    scripts = room.asked("script")
    assert room.write(None).series == "Ferry" and len(scripts) == 1


def test_a_rewrite_overwrites_no_edit_but_its_own_episodes_and_that_only_by_force(room):
    room.write(writing=QUICK)
    for number in (1, 3):
        room.script(number).write_text("Mine.")
    with pytest.raises(BadInput, match="was edited"):
        room.write(rewrite=3, note="Darker.")
    assert room.write(rewrite=3, note="Darker.", force=True).left == [str(room.script(1))]
    assert room.script(1).read_text() == "Mine." != room.script(3).read_text()


def test_two_stories_in_folders_of_one_name_stay_apart(room):
    room.write(1, writing=QUICK)
    room.out = room.studio.folder / "next" / "Ferry"
    room.premise.write_text("A baker who has never told a lie is made the king's spy.")
    assert room.write(1, writing=QUICK).series == "Ferry 2"


@pytest.fixture
def story(room):
    room.keep_to_the_plan()
    room.goal("The door is opened.", 7)
    room.plant(2, CLUE, "G1")
    room.pay(7, CLUE, PAY_OFF)
    room.write(8, writing=QUICK)
    return room


def changed(room, before):
    return sorted(
        {int(n[10:12]) for n, now in room.files().items() if "S01" in n and now != before[n]}
    )


def test_a_rewrite_that_changes_nothing_else_redoes_nothing_else(story):
    before, scripts = story.files(), story.asked("script")
    report = story.write(8, rewrite=2, note="Open on a threat.")
    assert changed(story, before) == [2] and report.kept == [3, 4, 5, 6, 7, 8]
    assert [asked["authors_note"] for asked in scripts] == ["Open on a threat."]
    assert not story.write(8, rewrite=2, note="Open on a threat.").spend.calls
    assert replay(story.script(2)).exit_code == 0


def test_a_rewrite_redoes_the_episode_that_paid_off_what_is_gone(story):
    def cut(asked, answer):
        lines = answer["scenes"][0]["lines"]
        lines[:] = [line for line in lines if line["text"] != CLUE]

    before = story.files()
    story.on("script", cut, episode=2)
    report = story.write(8, rewrite=2, note="Lose the key.")
    assert changed(story, before) == [2, 7] and CLUE in report.rewritten[7]


def test_a_rewrite_redoes_the_episode_that_the_new_world_contradicts(story):
    def kill(asked, answer):
        answer["world"].append(answer["world"][0] | {"aspect": "life", "value": "dead"})

    def contradict(asked, answer):
        if "dead" in json.dumps(asked["now"]) and PAY_OFF in json.dumps(asked["script"]):
            answer["conflicts"] = [{"text": "The dead do not talk.", "quote": PAY_OFF}]

    before = story.files()
    story.on("archive", kill, episode=6)
    story.on("continuity", contradict)
    report = story.write(8, rewrite=6, note="Someone dies.")
    assert changed(story, before) == [6, 7] and report.rewritten[7] == "The dead do not talk."
