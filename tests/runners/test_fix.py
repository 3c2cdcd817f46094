import re
from pathlib import Path

import pytest

from subtroupe import BadInput, fix, replay, verify_log, why
from tests.support import (
    SERIES,
    ass,
    cues_of,
    edit,
    remember,
    run,
    sent,
    srt,
    statuses,
    texts_of,
    timings_of,
    ttml,
    vtt,
)

CUES = "We sail at night.", "Mind the fog that", "comes over the water.", "Bring the lantern."


@pytest.fixture
def output(studio):
    return Path(studio.translate(studio.write(*CUES)).files[0].output)


def test_a_correction_changes_its_cue_alone_with_no_call_and_replays(studio, output):
    before, calls = texts_of(output), studio.calls
    assert fix(output, "0:05", r"Achte auf den\n<i>Nebel</i>,").corrected == [2]
    assert texts_of(output) == [before[0], "Achte auf den\n<i>Nebel</i>,", *before[2:]]
    assert studio.calls == calls and statuses(studio.translate(studio.folder)) == ["unchanged"]
    assert [why(output, n).correction and why(output, n).correction.origin for n in (1, 2, 3)] == [
        None,
        "typed",
        "kept",
    ]
    corrected = output.read_bytes()
    output.unlink()
    assert not replay(output).difference and output.read_bytes() == corrected
    assert not verify_log(SERIES).faults


def test_a_correction_outlasts_a_redo_a_new_cut_and_another_format(studio, output):
    fix(output, 4, "Erst so.")
    fix(output, 4, "Hol die Funzel.")
    source = studio.write("A new opening.", CUES[3], *CUES[:3], seconds=2)
    studio.translate(source, redo=True)
    assert texts_of(output)[1] == "Hol die Funzel."
    studio.translate(source, format="ass")
    assert texts_of(output.with_suffix(".ass"))[1] == "Hol die Funzel."


def test_a_correction_to_one_delivery_reaches_the_other(studio, output):
    studio.translate(studio.folder, format="vtt")
    fix(output.with_suffix(".vtt"), 1, "Wir segeln nachts.")
    studio.translate(studio.folder)
    assert texts_of(output)[0] == "Wir segeln nachts."


def test_of_two_cues_with_the_same_words_only_the_named_one_is_corrected(studio):
    source = studio.write("Fine.", "Are you coming?", "Fine.")
    studio.translate(source)
    fix(studio.output(), 3, "Na schön.")
    studio.translate(source, redo=True)
    assert [text == "Na schön." for text in texts_of(studio.output())] == [False, False, True]


def test_a_later_episode_sees_the_users_wording(studio, output):
    fix(output, 4, "Hol die Funzel.")
    requests = studio.spy()
    studio.translate(studio.write("Now bring the lantern.", name="The.Night.Ferry.S01E02.en.srt"))
    [earlier] = sent(requests, "translator")["earlier_lines"]
    assert (earlier["translation"], earlier["approved"]) == ("Hol die Funzel.", True)


@pytest.mark.parametrize(
    ("write", "suffix"), [(srt, "srt"), (vtt, "vtt"), (ass, "ass"), (ttml, "ttml")]
)
def test_in_every_format_typed_text_stays_text_and_edits_are_taken_in(studio, write, suffix):
    source = studio.save(f"Show.S01E01.en.{suffix}", write(*CUES))
    output = Path(studio.translate(source).files[0].output)
    fix(output, 1, "a\n\n9\n00:00:01,000 --> 00:00:02,000\n{\\an8}</p> & <x>")
    assert len(cues_of(output)) == len(CUES) and not cues_of(output)[0].top

    edit(output, 4, "Hol die Funzel.")
    assert "subtroupe fix" in studio.translate(source).files[0].message
    report = fix(output)
    assert (report.corrected, report.has_other_edits) == ([4], False)
    assert statuses(studio.translate(source, redo=True)) == ["translated"]
    assert texts_of(output)[3] == "Hol die Funzel."


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_how_an_editor_saves_the_file_is_no_edit(studio, output, encoding, line_end):
    edit(output, 1, "Wir legen im Dunkeln ab.")
    output.write_bytes(output.read_text().replace("\n", line_end).encode(encoding))
    report = fix(output)
    assert (report.corrected, report.has_other_edits) == ([1], False)
    assert statuses(studio.translate(studio.folder)) == ["unchanged"]


def test_a_file_with_other_edits_gives_its_words_and_keeps_the_rest(studio, output):
    texts = texts_of(output)
    timed = [(cue.start_ms + 700, cue.end_ms + 700) for cue in cues_of(output)]
    added = (100, 900, "Untertitel: die Gruppe")
    output.write_text(
        srt(added, (*timed[0], texts[0]), (*timed[1], texts[1]), (*timed[3], "Hol die Funzel."))
    )
    theirs = output.read_bytes()
    report = fix(output)
    assert (report.corrected, report.has_other_edits, output.read_bytes()) == ([4], True, theirs)
    assert fix(output).corrected == []

    fix(output, 2, "Wir segeln nachts.")
    assert output.read_bytes() == theirs.replace(texts[0].encode(), b"Wir segeln nachts.")
    with pytest.raises(BadInput, match="in an editor"):
        fix(output, 1, "Nein.")
    assert statuses(studio.translate(studio.folder)) == ["unchanged"]
    assert why(output, 2).source == CUES[0] and fix(output).not_recorded == [1]
    studio.translate(studio.folder, force=True)
    assert texts_of(output) == ["Wir segeln nachts.", *texts[1:3], "Hol die Funzel."]


def test_a_correction_keeps_the_cues_place_and_reaches_its_other_layers(studio):
    shown = {"text": r"{\pos(10,20)}Keep the door shut.", "at": (1000, 4000)}
    source = studio.save(
        "Show.S01E01.en.ass",
        ass(shown, shown | {"layer": 1, "text": r"{\blur3\pos(10,20)}Keep the door shut."}),
    )
    output = Path(studio.translate(source).files[0].output)
    fix(output, 2, "Tür zu.")
    assert re.findall(r"\{.*", output.read_text()) == [
        r"{\pos(10,20)}Tür zu.",
        r"{\blur3\pos(10,20)}Tür zu.",
    ]


def test_in_a_bilingual_file_the_source_is_not_taken_for_the_correction(studio):
    source = studio.write("We sail at night.")
    studio.translate(source, bilingual=True)
    edit(studio.output(), 1, "Wir segeln nachts.\nWe sail at night .")
    fix(studio.output())
    studio.translate(source)
    assert texts_of(studio.output()) == ["Wir segeln nachts."]


def test_correcting_a_failed_cue_finishes_the_episode(studio):
    source = studio.write(*(f"The boat leaves at {n}." for n in range(25)), "Bring the lantern.")

    def drop_last(request, answer):
        answer["lines"] = [line for line in answer["lines"] if line["id"] != 26]

    studio.rewrite("translator", drop_last)
    assert studio.translate(source, quality="draft").exit_code == 3
    fix(studio.output(), 26, "Hol die Funzel.")
    report = studio.translate(source)
    assert (report.exit_code, statuses(report)) == (0, ["unchanged"])


def test_the_command_takes_a_dash_and_explains_itself(studio):
    studio.translate(studio.write("-Can you swim?\n-No."))
    assert "corrected cue 1" in run("fix", studio.output(), 1, r"-Schwimmst du?\n-Nein.").stdout
    assert texts_of(studio.output()) == ["-Schwimmst du?\n-Nein."]
    assert "by you, with `fix`" in run("why", studio.output(), 1).stdout
    for wrong in (["1"], ["1", " "], ["7", "Nein."]):
        assert run("fix", studio.output(), *wrong).returncode == 2


def test_a_new_term_goes_into_a_file_that_the_user_has_retimed(studio, output):
    moved = [(c.start_ms + 700, c.end_ms, c.content.text) for c in cues_of(output)]
    output.write_text(srt((*moved[0][:2], "Wir segeln nachts."), *moved[1:]))
    remember("term", "lantern", "Funzel")
    assert statuses(studio.translate(studio.folder)) == ["skipped"]
    assert fix(output).corrected == [1]
    assert statuses(studio.translate(studio.folder)) == ["translated"]
    assert timings_of(output) == [cue[:2] for cue in moved]
    assert texts_of(output)[0] == "Wir segeln nachts." and "Funzel" in texts_of(output)[3]
    assert statuses(studio.translate(studio.folder)) == ["unchanged"]
    assert statuses(studio.translate(studio.folder, format="vtt")) == ["translated"]


def test_a_corrected_line_that_breaks_a_new_term_is_pointed_out(studio, output):
    fix(output, 4, "Hol die Lampe.")
    remember("term", "lantern", "Funzel")
    assert 'cue 4: flagged: "lantern" must be "Funzel"' in run("translate", ".", "--to=de").stdout


def test_corrections_to_the_same_words_follow_their_own_cues_into_a_new_cut(studio):
    cues = ["Thank you.", "Here is the oil.", "Thank you.", "And here the rope.", "Thank you."]
    studio.translate(studio.write(*cues))
    fix(studio.output(), 3, "Danke dir.")
    fix(studio.output(), 5, "Danke Ihnen.")
    studio.translate(
        studio.write(
            *((s, s + 3000, c) for s, c in zip(range(10300, 30000, 3100), cues[1:], strict=False))
        )
    )
    assert texts_of(studio.output())[1::2] == ["Danke dir.", "Danke Ihnen."]


def test_a_correction_outlasts_new_punctuation_and_its_lapse_is_told(studio, output):
    fix(output, 4, "Hol die Funzel.")
    studio.translate(studio.write(*CUES[:3], "Bring the lantern!"))
    assert texts_of(output)[3] == "Hol die Funzel."
    [file] = studio.translate(studio.write(*CUES[:3], "Leave the lantern.")).files
    assert file.lapsed == ("Hol die Funzel.",) and texts_of(output)[3] != "Hol die Funzel."


def test_a_retimed_file_is_left_alone_until_fix_has_seen_it(studio, output):
    output.write_text(srt(*((c.start_ms + 700, c.end_ms, c.content.text) for c in cues_of(output))))
    theirs = output.read_bytes()
    remember("term", "lantern", "Funzel")
    for options in ({}, {"redo": True}):
        assert statuses(studio.translate(studio.folder, **options)) == ["skipped"]
    assert fix(output).corrected == [] and output.read_bytes() == theirs
    studio.translate(studio.folder)
    assert "Funzel" in texts_of(output)[3]


def test_a_colour_that_the_user_added_outlasts_a_new_term(studio, output):
    coloured = f'<font color="red">{texts_of(output)[3]}</font>'
    edit(output, 4, coloured)
    assert fix(output).corrected == [4]
    remember("term", "lantern", "Funzel")
    studio.translate(studio.folder, redo=True)
    assert texts_of(output)[3] == coloured
