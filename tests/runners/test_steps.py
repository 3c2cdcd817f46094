"""Picking, approving, sending back and undoing, as the page and the commands do them."""

import gzip
import threading
from random import Random

import pytest

import subtroupe
from ops.simulator.request import Refused
from subtroupe import BadInput, approve, fix, pick, redo_outdated, replay, undo, why
from subtroupe.events.stored import SentBack
from subtroupe.runners.correcting import with_inner_markup
from subtroupe.runners.store import Busy
from subtroupe.subtitles.delivery import Delivery
from tests.support import (
    ROOT,
    SERIES,
    ass,
    cues_of,
    edit,
    kind_of,
    lines_of,
    remember,
    run,
    say,
    sent,
    statuses,
    texts_of,
    timings_of,
    wait_until,
)

CUES = "We sail at night.", "Mind the fog that", "comes over the water.", "Bring the lantern."


def send_back(file, cue, note="", **settings):
    settings = subtroupe.load_settings(ray="none", **settings)
    return subtroupe.redo_cue(file, cue, note, settings=settings)


def obey_notes(request, answer):
    notes = {line["id"]: line.get("reviewer") for line in lines_of(request)}
    for line in (line for line in answer["lines"] if notes[line["id"]]):
        line["text"] = notes[line["id"]][-1].removeprefix("Say: ")


@pytest.fixture
def source(studio):
    studio.score_all(9)
    studio.rewrite("translator", obey_notes)
    return studio.write(*CUES)


@pytest.fixture
def output(studio, source):
    studio.translate(source)
    return studio.output()


class TestUndo:
    def test_it_puts_back_the_bytes_step_by_step_and_for_good(self, studio, source, output):
        states = [output.read_bytes()]
        for cue, text in ((2, "Gib acht auf"), (4, "Hol Licht."), (3, "den Nebel.")):
            fix(output, cue, text)
            states.append(output.read_bytes())
        for expected in reversed(states[:-1]):
            undo(output)
            assert output.read_bytes() == expected
        with pytest.raises(BadInput, match="nothing to undo"):
            undo(output)
        assert not replay(output).difference and not why(output, 2).correction
        assert statuses(studio.translate(source)) == ["unchanged"]
        studio.rewrite(
            "translator", say("Ganz neu hier.", "Ein Satz, der weiter geht.", "Noch was.")
        )
        studio.translate(source, redo=True)
        assert texts_of(output)[3] == "Noch was."

    def test_one_cue_of_many_edited_at_once(self, output):
        before = texts_of(output)
        edit(output, 1, "Nachts geht es los.")
        edit(output, 4, "Hol Licht.")
        fix(output)
        assert undo(output, 1).cues == [1]
        assert texts_of(output) == [*before[:3], "Hol Licht."]

    def test_edits_that_a_correction_took_in_are_a_step_of_their_own(self, output):
        edit(output, 1, "Nachts geht es los.")
        edit(output, 2, "Gib acht auf")
        edited = output.read_bytes()
        fix(output, 3, "den Nebel.")
        assert undo(output).cues == [3] and output.read_bytes() == edited

    def test_it_keeps_what_was_done_in_an_editor_since(self, output):
        before = texts_of(output)
        fix(output, 4, "Hol Licht.")
        edit(output, 1, "Nachts geht es los.")
        output.write_text(output.read_text().replace("00:00:01,000", "00:00:00,500"))
        undo(output)
        assert texts_of(output) == ["Nachts geht es los.", *before[1:]]
        assert timings_of(output)[0][0] == 500

    def test_a_cue_that_had_no_translation_has_none_again(self, studio):
        studio.rewrite("translator", say(""))
        [file] = studio.translate(studio.write(CUES[0])).files
        fix(file.output, 1, "Wir fahren nachts.")
        undo(file.output)
        assert texts_of(file.output) == [CUES[0]]
        [told] = why(file.output, 1).sentences
        assert told.final is None and told.setbacks and told.edition == 1

    @pytest.mark.parametrize("seed", range(3))
    def test_any_steps_undone_in_any_order_leave_the_first_file(self, studio, source, seed):
        studio.translate(source, format=["srt", "ass", "vtt"][seed], bilingual=seed == 2)
        [output] = studio.folder.glob("*.de.*")
        first, draw = output.read_bytes(), Random(seed)
        steps = (
            lambda cue, n: fix(output, cue, f"Fassung {n}."),
            lambda cue, n: pick(output, cue, f"Das ist die Wahl Nummer {n}, und gut."),
            lambda cue, n: approve(output, [cue]),
            lambda cue, n: send_back(output, cue, f"Say: Jetzt kommt es anders{'!' * n}"),
        )
        for number in range(1, 7):
            draw.choice(steps)(draw.randint(1, 4), number)
        assert output.read_bytes() != first
        cues = [1, 2, 3, 4]
        while cues:
            try:
                undo(output, cue := draw.choice(cues))
            except BadInput:
                cues.remove(cue)
        assert output.read_bytes() == first
        assert not any(why(output, cue).is_approved for cue in (1, 2, 3, 4))


class TestPick:
    def test_a_candidate_is_cut_into_its_sentences_cues_and_outlasts_a_redo(self, studio, output):
        other = why(output, 2).sentences[0].candidates[-1].text
        assert pick(output, 3, other).corrected == [2, 3]
        studio.translate(studio.folder, redo=True)
        assert " ".join(texts_of(output)[1:3]).split() == other.split()
        assert why(output, 2).correction.origin == "picked"

    def test_the_other_speakers_words_stay(self, studio):
        studio.translate(studio.write("- Who is there?\n- Only the night ferry."))
        [first, _] = texts_of(studio.output())[0].split("\n")
        pick(studio.output(), 1, "Nur die Fähre.", 1)
        assert texts_of(studio.output()) == [f"{first}\n-Nur die Fähre."]

    def test_its_tags_become_the_files_own_markup(self, studio):
        source = studio.save("Show.S01E01.en.ass", ass(r"{\an8}Mind the {\c&HFF&}fog{\c} now."))
        [file] = studio.translate(source).files
        tagged = why(file.output, 1).sentences[0].sentence.text
        pick(file.output, 1, tagged.replace("Mind the", "Achte auf").replace("fog", "Nebel"))
        assert texts_of(file.output) == [r"{\an8}Achte auf {\c&HFF&}Nebel{\c} now."]


@pytest.mark.parametrize(
    "text", [r"{\an8}Mind the {\c&HFF&}fog{\c} now.", r"{\k20}Row {\k30}your {\k40}boat"]
)
def test_typed_words_can_keep_a_cues_inner_markup(studio, text):
    [file] = studio.translate(studio.save("Show.S01E01.en.ass", ass(text))).files
    [before], [cue] = texts_of(file.output), cues_of(file.output)
    editable, _ = with_inner_markup(cue, Delivery())
    fix(file.output, 1, f"Ach {editable}")
    [after] = texts_of(file.output)
    assert "<m" in editable and "Ach " in after and after.replace("Ach ", "") == before


class TestApprove:
    @pytest.fixture
    def hurried(self, studio):
        source = studio.write(
            (1000, 1900, "Bring the Lantern over here at once."), (3000, 6000, CUES[0])
        )
        assert list(studio.translate(source).files[0].flagged) == [1]
        approve(studio.output(), [1])
        return source

    def test_its_flag_is_no_longer_reported_until_it_is_undone(self, studio, hurried):
        assert not studio.translate(hurried).files[0].flagged
        fix(studio.output(), 2, "Wir fahren nachts.")
        assert why(studio.output(), 1).is_approved
        assert undo(studio.output(), 1).undone == "approved"
        assert list(studio.translate(hurried).files[0].flagged) == [1]

    def test_a_new_term_still_reaches_the_line_and_ends_it(self, studio, hurried):
        remember("term", "Lantern", "Funzel")
        assert list(studio.translate(hurried).files[0].flagged) == [1]
        assert "Funzel" in texts_of(studio.output())[0]
        assert not why(studio.output(), 1).is_approved

    def test_a_flag_that_comes_later_ends_it(self, studio, hurried):
        fix(studio.output(), 1, "Licht her!")
        approve(studio.output(), [1])
        remember("term", "Lantern", "Funzel")
        assert not why(studio.output(), 1).is_approved


class TestSendingBack:
    def test_only_that_sentence_is_redone_with_the_note_and_no_source(self, studio, source, output):
        before, requests = texts_of(output), studio.spy()
        source.unlink()
        [file] = send_back(output, 4, "Say: Her mit dem Licht.").files
        assert texts_of(output) == [*before[:3], "Her mit dem Licht."]
        assert [(c.before, c.after) for c in file.changes] == [(before[3], "Her mit dem Licht.")]
        assert {line["text"] for r in requests for line in lines_of(r)} == {CUES[3]}
        assert all("# Lines that were sent back" in request.system for request in requests)
        for role in ("translator", "judge", "reviser"):
            assert sent(requests, role)["dialogue"][-1]["rejected"] == [before[3]]
        assert why(output, 4).sentences[0].cause == "you sent it back: Say: Her mit dem Licht."
        assert not replay(output).difference

    def test_the_note_holds_in_later_editions_and_nothing_is_owed(self, studio, source, output):
        send_back(output, 4, "Say: Her mit dem Licht.")
        assert statuses(studio.translate(source)) == ["unchanged"]
        studio.translate(studio.write("A new opening.", *CUES), redo=True)
        assert texts_of(output)[4] == "Her mit dem Licht."

    def test_it_replaces_a_correction_which_undo_brings_back(self, studio, source, output):
        fix(output, 4, "Hol Licht.")
        send_back(output, 4, "Say: Her mit dem Licht.")
        assert texts_of(output)[3] == "Her mit dem Licht."
        assert undo(output, 4).undone == "sent_back"
        studio.translate(source, redo=True)
        assert texts_of(output)[3] == "Hol Licht."

    def test_of_lines_that_are_alike_only_the_named_one_goes(self, studio, source):
        studio.translate(studio.write("Yes, I do.", CUES[0], "Yes, I do."))
        before = texts_of(studio.output())
        send_back(studio.output(), 3, "Say: Ja, sicher doch.")
        assert texts_of(studio.output()) == [*before[:2], "Ja, sicher doch."]

    def test_a_stopped_request_is_taken_up_by_the_same_command_or_by_translate(
        self, studio, source, output
    ):
        for _ in range(2):
            assert "budget" in send_back(output, 4, "Say: Her mit dem Licht.", budget=1e-6).stopped
        assert len(studio.events(SentBack)) == 1
        studio.translate(source)
        assert texts_of(output)[3] == "Her mit dem Licht."

    def test_a_correction_answers_a_request_that_is_still_owed(self, studio, source, output):
        send_back(output, 4, budget=1e-6)
        fix(output, 4, texts_of(output)[3])
        calls = studio.calls
        assert [statuses(studio.translate(source)) for _ in range(2)][1] == ["unchanged"]
        assert studio.calls == calls

    def test_if_the_model_fails_the_line_stays_and_can_be_sent_again(self, studio, source, output):
        before, working = output.read_bytes(), studio.simulator.tamper
        studio.rewrite("translator", say(""))
        send_back(output, 4, "Say: Her mit dem Licht.")
        assert output.read_bytes() == before
        assert statuses(studio.translate(source)) == ["unchanged"]
        studio.simulator.tamper = working
        send_back(output, 4, "Say: Her mit dem Licht.")
        assert texts_of(output)[3] == "Her mit dem Licht."

    def test_a_missing_key_leaves_no_request(self, studio, output, monkeypatch):
        monkeypatch.delenv("ANTHROPIC_API_KEY")
        with pytest.raises(BadInput, match="ANTHROPIC_API_KEY"):
            send_back(output, 4)
        assert not studio.events(SentBack)

    def test_the_offline_model_offers_another_wording(self, studio, source):
        studio.translate(source, model="offline")
        wordings = [texts_of(studio.output())[3]]
        for _ in range(2):
            send_back(studio.output(), 4)
            wordings.append(texts_of(studio.output())[3])
        assert len(set(wordings)) == 3


class TestOutdatedLines:
    @pytest.fixture
    def outputs(self, studio):
        sources = studio.series(["The Hush is near.", CUES[0]], [CUES[3]], ["Fear the Hush."])
        studio.translate(sources, format="vtt", retime=True, children=True)
        return sorted(studio.folder.glob("*.vtt"))

    def redo(self, **options):
        row, settings = subtroupe.Row("term", "Hush", "Stille"), subtroupe.load_settings(ray="none")
        return redo_outdated(SERIES, "de", row, settings=settings, **options)

    def test_a_preview_gives_cues_and_cost_and_changes_nothing(self, studio, outputs):
        calls, head = studio.calls, subtroupe.query_log(SERIES, "SELECT max(seq) FROM events")
        report = self.redo(dry_run=True)
        assert [(f.episode, c.cues) for f in report.files for c in f.changes] == [
            ("S01E01", (1,)),
            ("S01E03", (1,)),
        ]
        assert report.plans[0].estimate.usd > 0 and studio.calls == calls
        assert subtroupe.query_log(SERIES, "SELECT max(seq) FROM events") == head

    def test_they_are_delivered_as_they_were(self, studio, outputs):
        self.redo()
        assert ["Stille" in path.read_text() for path in outputs] == [True, False, True]
        again = studio.translate(studio.folder, format="vtt", retime=True, children=True)
        assert statuses(again) == ["unchanged"] * 3

    def test_cues_go_by_the_file_as_it_is_now(self, outputs):
        header, rest = outputs[0].read_text().split("\n\n", 1)
        outputs[0].write_text(f"{header}\n\n00:00.000 --> 00:00.500\nVorspann\n\n{rest}")
        fix(outputs[0])
        assert [self.redo(dry_run=dry).files[0].changes[0].cues for dry in (True, False)] == [
            (2,)
        ] * 2

    def test_a_file_that_was_edited_or_is_gone_is_named_and_left(self, studio, outputs):
        edit(outputs[0], 2, "Meine Worte.")
        outputs[2].unlink()
        edited = outputs[0].read_bytes()
        assert statuses(self.redo()) == ["skipped", "skipped"]
        assert outputs[0].read_bytes() == edited and not outputs[2].exists()


def test_a_finished_episode_is_corrected_while_its_run_goes_on(studio):
    sources, freed = studio.series(CUES, ["Untie the boat."]), threading.Event()

    def hold_back(request, reply):
        is_second = any("Untie" in line["text"] for line in lines_of(request))
        if "translator" in kind_of(request) and is_second and not freed.is_set():
            raise Refused(429, "not yet", 0.2)
        return reply

    studio.translate(sources[1])
    studio.simulator.tamper = hold_back
    running = threading.Thread(target=studio.translate, args=[sources], kwargs={"redo": True})
    running.start()
    try:
        wait_until(
            lambda: studio.store.docket(studio.store.folder(SERIES)).read() == [("de", "S01E02")]
        )
        fix(studio.output(1), 4, "Hol Licht.", on_wait=None)
        with pytest.raises(Busy):
            fix(studio.output(2), 1, "Leinen los.", on_wait=None)
    finally:
        freed.set()
        running.join()
    assert statuses(studio.translate(sources)) == ["unchanged"] * 2
    assert texts_of(studio.output(1))[3] == "Hol Licht."
    assert not subtroupe.verify_log(SERIES).faults and not replay(studio.output(2)).difference


def test_a_correction_in_a_released_log_can_be_undone_under_another_name(tmp_path):
    fixtures = ROOT / "tests" / "fixtures"
    with gzip.open(fixtures / "log-format-1.jsonl.gz") as lines:
        subtroupe.import_log(lines, series="Other")
    [(episode,)] = subtroupe.query_log(
        "Other", "SELECT episode FROM events WHERE type = 'corrected'"
    ).rows
    file = tmp_path / "moved.srt"
    file.write_bytes((fixtures / f"The.Night.Ferry.{episode}.de.srt").read_bytes())
    subtroupe.lock([file], undo=True)
    [cue, *_] = undo(file).cues
    told = why(file, cue)
    assert not told.correction and told.final.split() == told.sentences[0].final.split()


def test_the_commands(studio, output):
    assert run("approve", output, "1", "0:05").stdout.endswith("approved cues 1-2\n")
    assert "Approved" in run("why", output, 1).stdout
    assert run("redo", output, 4, "--note", "Say: Her damit.").stdout.endswith("Now: Her damit.\n")
    assert run("undo", output).stdout.endswith("undid the new translation of cue 4\n")
    assert run("redo", "--series", SERIES, "--to", "de").stdout == "No line is outdated.\n"
    assert run("redo", output).returncode == run("undo", output, 4).returncode == 2
