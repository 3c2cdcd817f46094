"""Bad replies through the real workflow, and sound translations that must pass."""

from dataclasses import replace
from pathlib import Path

import pytest

from ops.benchmarks.guards import alarms
from ops.benchmarks.human_pairs import human_translations
from subtroupe import replay, why
from subtroupe.events.stored import Drafted, Refined
from tests.support import asked_of, kind_of, lines_of, say, statuses, texts_of

LINE = "We leave in the morning."
SCENE = {
    "Where is Odile?": "Wo ist Odile?",
    "She went down to the harbour before anyone was awake.": (
        "Sie ging zum Hafen hinunter, bevor irgendjemand wach war."
    ),
    "Alone?": "Allein?",
    "Barnaby followed her with the lantern.": "Barnaby folgte ihr mit der Laterne.",
    "Good.": "Gut.",
    "Then we can still catch the last boat if we hurry.": (
        "Dann erreichen wir noch das letzte Boot, wenn wir uns beeilen."
    ),
    "Will you come?": "Kommst du mit?",
    "I have never liked the water.": "Ich habe das Wasser nie gemocht.",
}


def output(report):
    return [text.replace("\n", " ") for text in texts_of(report.files[0].output)]


def draft(studio, *cues, to="de", **options):
    return studio.translate(studio.write(*cues, seconds=6), to, quality="draft", **options)


@pytest.mark.parametrize(
    ("source", "junk", "reason"),
    [
        (LINE, "", "blank"),
        (LINE, "...", "blank"),
        (LINE, LINE, "the source"),
        ("Thank you.", "Thank you!", "the source"),
        (LINE, "We are going to depart tomorrow.", "not in German"),
        (LINE, "Nous partons demain matin, très tôt.", "not in German"),
        (LINE, "Мы уезжаем.", "not in German"),
        (LINE, "Sure, here you go: Wir fahren.", "about the task"),
        (LINE, "Hier ist die Übersetzung: Wir fahren.", "about the task"),
        (LINE, "Wir fahren. (Note: informal)", "about the task"),
        (LINE, r"Wir \u958b fahren.", "escapes"),
        (LINE, "Wir &amp; ihr fahren.", "escapes"),
        (LINE, "Wir fahren wir fahren wir fahren wir fahren wir fahren.", "repeats"),
        (LINE, "Wir fahr" + "e" * 40, "repeats"),
        (LINE, "<b>Wir</b> fahren.", "tags"),
        (LINE, r"{\an8}Wir fahren.", "markup"),
        (LINE, "Wir.\n\n2\n00:00:05,000 --> 00:00:06,000\nfahren.", "markup"),
        ("Take <i>one</i> step.", "Mach einen Schritt.", "lost <i>"),
        ("Take <i>one</i> step.", "Mach einen<i></i> Schritt.", "lost <i>"),
        ("Meet me at gate 42.", "Komm zum Tor.", "figure 42"),
        ("It takes 3 days.", "Es dauert 5 Tage.", "figure 3"),
        ("It costs 150.", "Es kostet 1500.", "figure 150"),
        ("VERA: Come in.", "Komm rein.", "label"),
        ("[sighs] Fine.", "Na gut.", "lost the ["),
    ],
)
def test_junk_never_reaches_the_file(studio, source, junk, reason):
    studio.rewrite("translator", say(junk))
    report = draft(studio, source)
    assert (output(report), report.files[0].untranslated, report.exit_code) == ([source], (1,), 3)
    rejections = studio.events(Drafted)[0].rejections
    assert len(rejections) == 3 and reason in rejections[0].reason


@pytest.mark.parametrize(
    ("source", "to", "text"),
    [
        ("OK, Odile Marlow.", "de", "OK, Odile Marlow."),
        ("Lord of the Rings", "de", "Lord of the Rings"),
        ("Aaaah! Boom!", "ru", "Aaaah! Boom!"),
        ("Call NASA.", "ja", "NASAに電話"),
        ("No, no, no, no, no!", "de", "Nein, nein, nein, nein, nein!"),
        ("It takes 3 days.", "de", "Es dauert drei Tage."),
        ("It is 11 p.m.", "de", "Es ist 23 Uhr."),
        ("We need 3,000,000.", "de", "Wir brauchen 3 Millionen."),
        ("We need 2,500,000.", "de", "Wir brauchen 2,5 Millionen."),
        ("Be there at 9:00.", "de", "Sei um 9 Uhr da."),
        ("It costs 1,500.25.", "fr", "Ça coûte 1 500,25."),
        ("Translate this for me.", "de", "Übersetz das für mich."),
        ("Translation: he lied.", "de", "Übersetzung: Er log."),
    ],
)
def test_a_sound_translation_passes(studio, source, to, text):
    studio.rewrite("translator", say(text))
    assert output(draft(studio, source, to=to)) == [text]
    assert not studio.events(Drafted)[0].rejections


def test_sounds_and_lyrics_get_their_brackets_and_notes_back(studio):
    studio.rewrite("translator", say("Tür knallt", "Ruder mich heim", "übers Meer"))
    report = draft(studio, "[door slams]", "♪ Row me home", "over the sea ♪")
    assert output(report) == ["[Tür knallt]", "♪ Ruder mich heim", "übers Meer ♪"]


def lose_one_and_close_up(lines):
    later = [line | {"id": line["id"] - 1} for line in lines[3:]]
    return lines[:2] + later


def rotate(lines):
    return [line | {"text": lines[(n + 1) % len(lines)]["text"]} for n, line in enumerate(lines)]


@pytest.mark.parametrize(
    ("spoil", "again"),
    [
        (lambda lines: lines[:1] + lines[2:], [[2]]),
        (lambda lines: [*lines, lines[3]], [[4]]),
        (lambda lines: [lines[0] | {"text": lines[1]["text"]}, *lines[1:]], [[1, 2]]),
        (lose_one_and_close_up, [[3], [4], [5], [6], [7], [8]]),
        (rotate, [[n] for n in range(1, 9)]),
    ],
)
def test_only_lost_repeated_or_shifted_lines_are_asked_for_again(studio, spoil, again):
    def change(request, answer):
        say(*SCENE.values())(request, answer)
        if len(answer["lines"]) > 3:
            answer["lines"] = spoil(answer["lines"])

    studio.rewrite("translator", change)
    requests = studio.spy()
    assert output(draft(studio, *SCENE)) == list(SCENE.values())
    assert sorted(asked_of(requests, "translator")[1:]) == again
    assert all(line["turned_down"] for request in requests[2:] for line in lines_of(request))


def test_short_lines_in_a_reply_that_is_all_in_another_language_are_caught_too(studio):
    french = ["Où est Odile ?", "Elle est descendue au port avant le réveil.", "Toute seule ?"]

    def change(request, answer):
        say(*(french if len(answer["lines"]) == 3 and len(requests) < 3 else SCENE.values()))(
            request, answer
        )

    requests = studio.spy()
    studio.rewrite("translator", change)
    assert output(draft(studio, *list(SCENE)[:3])) == list(SCENE.values())[:3]


@pytest.mark.parametrize("role", ["refiner", "reviser"])
def test_junk_from_a_later_role_leaves_the_line_as_it_was(studio, role):
    def spoil(request, answer):
        answer[next(iter(answer))] = [{"id": 1, "text": "We go at dawn, all of us."}]

    studio.score_all(8.2 if role == "refiner" else 9)
    studio.rewrite("translator", say("Wir fahren morgen früh."))
    studio.rewrite("reviser", lambda request, answer: answer.update(changes=[]))
    studio.rewrite(role, spoil)
    assert output(studio.translate(studio.write(LINE))) == ["Wir fahren morgen früh."]


def refusing(word):
    def refuse(request, reply):
        if "translator" in kind_of(request) and any(
            word in line["text"] for line in lines_of(request)
        ):
            reply.text, reply.stop = "", "refusal"
        return reply

    return refuse


def lines(count):
    return [f"Line {number} is here." for number in range(count)]


def test_one_refused_line_is_listed_and_tried_anew_by_the_next_run(studio):
    studio.simulator.tamper = refusing("poison")
    source = studio.write(*lines(6), "Pour the poison in.", *lines(13))
    first = studio.translate(source)
    before = output(first)
    assert (first.exit_code, first.files[0].untranslated) == (3, (7,))
    assert first.files[0].output.endswith(".de.srt") and before[6] == "Pour the poison in."

    studio.mend()
    requests = studio.spy()
    second = studio.translate(source)
    after = output(second)
    assert second.exit_code == 0 and after[6] != before[6] and after[:6] == before[:6]
    assert {line["id"] for r in requests if "keeper" not in kind_of(r) for line in lines_of(r)} == {
        7
    }


def test_over_5_percent_failed_makes_a_partial_file_until_it_is_mended(studio):
    studio.simulator.tamper = refusing("poison")
    source = studio.write("Pour the poison in.", *lines(18))
    report = studio.translate(source)
    partial, whole = (studio.folder / f"The.Night.Ferry.S01E01.de.srt{s}" for s in (".partial", ""))
    assert (statuses(report), report.exit_code, Path(report.files[0].output)) == (
        ["failed"],
        3,
        partial,
    )
    assert not whole.exists() and not replay(partial).difference
    assert why(partial, 1).sentences[0].setbacks[0].reason == "the model refused"

    studio.mend()
    assert studio.translate(source).exit_code == 0
    assert whole.exists() and not partial.exists()


def test_a_cue_that_always_fails_is_not_paid_for_on_every_run(studio):
    studio.simulator.tamper = refusing("poison")
    source = studio.write("Pour the poison in.", LINE)
    runs = [studio.translate(source, quality="draft") for _ in range(4)]
    assert [bool(run.spend.calls) for run in runs] == [True, True, True, False]
    assert runs[-1].exit_code == 3
    assert studio.translate(source, model="anthropic:claude-opus-5-6").spend.calls


def test_a_model_that_cannot_translate_is_given_up_on(studio):
    studio.rewrite("translator", say(LINE))
    for number in (1, 2, 3):
        studio.write(*lines(20), name=f"show/E{number}.en.srt")
    requests = studio.spy()
    report = studio.translate(studio.folder / "show", quality="draft", overlap=0)
    assert statuses(report) == ["failed", "failed", "skipped"]
    assert len(asked_of(requests, "translator")) == 2 * (1 + 5 + 3)


def test_a_model_that_fails_its_brief_and_its_first_passage_gets_no_other(studio):
    studio.simulator.tamper = lambda request, reply: replace(reply, text="Hello!")
    requests = studio.spy()
    [file] = draft(studio, *lines(100)).files
    assert (file.status, len(file.untranslated)) == ("failed", 100)
    assert max(map(max, asked_of(requests, "translator"))) <= 24


WORDY = "Ich werde morgen früh ganz bestimmt nicht mit euch fahren."


@pytest.mark.parametrize(
    ("shorter", "lost", "objection"),
    [
        ("Ich fahre morgen nicht mit.", "", None),
        ("Ich fahre nicht mit euch.", "when", "lost meaning: when"),
        ("Ich fahre morgen mit euch.", "", "negation"),
        ("Ich werde morgen nicht...", "", "cut off"),
        ("Nicht mit.", "", "far more"),
        (WORDY.replace("euch", "euch allen"), "", "no shorter"),
    ],
)
def test_a_fast_line_is_shortened_once_and_only_if_its_meaning_survives(
    studio, shorter, lost, objection
):
    studio.rewrite("translator", say(WORDY))
    refined = {"lines": [{"id": 1, "text": shorter}], "losses": [{"id": 1, "text": lost}]}
    studio.rewrite("refiner", lambda request, answer: answer.update(refined))
    requests = studio.spy()
    report = studio.translate(studio.write("I won't come tomorrow.", seconds=2), quality="draft")
    assert asked_of(requests, "refiner") == [[1]] and report.exit_code == 0
    assert output(report) == [WORDY if objection else shorter]
    if objection:
        assert objection in studio.events(Refined)[0].rejections[0].reason
        assert [flag.kind for flag in report.files[0].flagged[1]] == ["speed"]


@pytest.mark.slow
def test_human_translations_pass_and_the_untranslated_files_do_not(shared_data):
    untranslated = {
        "SynfigCourse.S01E13.de.srt",
        "SynfigCourse.S01E13.fr.srt",
        "InternetsOwnBoy.es.srt",
    }
    counts = {
        human.path.name: (len(alarms(human, human.texts)), len(human.texts))
        for human in human_translations(shared_data)
    }
    assert all(counts[name][0] > counts[name][1] / 2 for name in untranslated)
    raised, total = map(
        sum, zip(*(counts[name] for name in counts.keys() - untranslated), strict=True)
    )
    assert total > 15_000 and raised / total < 0.01
