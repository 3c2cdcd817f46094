import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.scenes import passages, windows
from subtroupe.subtitles.script import Script
from tests.support import rewritten, srt


def script(*cues, into="de", **timing):
    return Script(parse(srt(*cues, **timing)), "en", norms_for(into))


def sentences(*cues):
    return [sentence.text for sentence in script(*cues).sentences]


def fitted(cues, *translations, into="de", names=()):
    contents = script(*cues, into=into).fit(dict(enumerate(translations, 1)), names)
    return [content.render() for content in contents.values()]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["If you ever", "leave this town..."], ["If you ever leave this town..."]),
        (["I was young...", "...and a fool."], ["I was young and a fool."]),
        (["Ask Mr.", "Smith."], ["Ask Mr. Smith."]),
        (["I talked to", "Aaron"], ["I talked to Aaron"]),
        (["So do I.", "then again"], ["So do I.", "then again"]),
        (["He was found dead", "He was a prodigy"], ["He was found dead", "He was a prodigy"]),
        (["I thought you-", "no."], ["I thought you-", "no."]),
        (["<i>on the radio,</i>", "and here."], ["on the radio,", "and here."]),
        (["♪ row me home", "over the sea ♪"], ["♪ row me home", "over the sea ♪"]),
        (["[door slams]", "and stay out!"], ["[door slams]", "and stay out!"]),
        ([(0, 900, "If you"), (9000, 9900, "leave.")], ["If you", "leave."]),
        ([(0, 3000, "If you"), (1000, 3000, "leave.")], ["If you", "leave."]),
        (["-Can you swim?\n-No."], ["Can you swim?", "No."]),
        (["-Yes. -No."], ["Yes.", "No."]),
        (["Yes. - No."], ["Yes.", "No."]),
        (["-Yes.-No."], ["Yes.", "No."]),
        (["Wait... - or not."], ["Wait... - or not."]),
        (["\u202b-Yes.\n\u202b-No."], ["Yes.", "No."]),
        (["[door slams]\nStay out!"], ["[door slams]", "Stay out!"]),
        (["♪ Row me home ♪\n♪ over the sea ♪"], ["♪ Row me home ♪", "♪ over the sea ♪"]),
        (['<font color="red">Yes.</font>\nNo.'], ["Yes.", "No."]),
        ([(5000, 6000, "leave."), (3000, 4900, "If you")], ["If you leave."]),
        (["-Why?\n-Because I", "said so."], ["Why?", "Because I said so."]),
        (["-5 degrees today."], ["-5 degrees today."]),
        (["♪", "{\\an8}", "1984", "Yes."], ["Yes."]),
    ],
)
def test_cues_merge_into_sentences(cues, expected):
    assert sentences(*cues) == expected


def test_a_run_on_is_cut_at_four_cues_or_a_comma():
    assert sentences(*["a", "b", "c", "d", "e", "f", "g", "h"]) == ["a b c d", "e f g h"]
    assert sentences(*["a", "b", "c,", "d", "e", "f", "g"]) == ["a b c,", "d e f g"]


def test_a_sentence_is_split_back_at_a_natural_break():
    cues = ["If you ever leave", "this town, call me."]
    assert fitted(cues, "Wenn du je fortgehst, ruf mich bitte an.") == [
        "Wenn du je fortgehst,",
        "ruf mich bitte an.",
    ]


def test_no_cue_is_left_empty_by_a_short_translation():
    assert fitted(["Get out", "of here!"], "Raus!") == ["Raus!", "Raus!"]


@pytest.mark.parametrize(
    ("into", "expected"), [("de", "-Ja.\n-Nee."), ("fr", "- Ja.\n- Nee."), ("nl", "Ja.\n-Nee.")]
)
def test_two_speakers_stay_apart_with_the_locales_dashes(into, expected):
    assert fitted(["- Yes.\n- No."], "Ja.", "Nee.", into=into) == [expected]


def test_a_speaker_with_no_translation_keeps_the_source():
    assert script("-Yes.\n-No.").fit({2: "Nein."})[1].text == "-Yes.\n-Nein."


def test_markup_around_a_cue_is_kept_from_the_model_and_put_back():
    cues = ['{\\an8}<i>You do</i>\n<i><font color="red">not</font> answer.</i>']
    assert sentences(*cues) == ["You do <m1>not</m1> answer."]
    assert fitted(cues, "Antworte <m1>nie</m1> darauf.") == [
        '{\\an8}<i>Antworte <font color="red">nie</font> darauf.</i>'
    ]


def test_italics_that_cross_a_seam_close_in_one_cue_and_open_in_the_next():
    cues = ["I read <i>War and,</i>", "well, that."]
    assert fitted(cues, "Ich las <i>Krieg, und Frieden</i> auch.") == [
        "Ich las <i>Krieg,</i>",
        "<i>und Frieden</i> auch.",
    ]


@pytest.mark.parametrize(
    ("into", "lines"),
    [
        ("de", ["Wir fahren morgen früh los,", "wenn der Nebel sich hebt."]),
        ("de", ["Gestern Abend stand der alte Mann", "mit der Laterne am Ufer."]),
        ("fr", ["Pourquoi partir maintenant ?", "Personne ne nous attend."]),
        ("de", ["Hör endlich auf", "mit dem verdammten Gesinge da unten!"]),
        ("de", ["Die Donau-Dampfschifffahrts-", "Gesellschafts-Kapitänsmütze"]),
        ("zh", ["如果明天早上雾散了", "我们就一起坐船出发去北方"]),
        ("ja", ["明日の朝、霧が晴れたら", "出発しましょう"]),
        ("th", ["พรุ่งนี้เช้าเราจะออกเดินทาง", "ถ้าหมอกจางลงแล้วและเรือพร้อม"]),
    ],
)
def test_lines_break_by_phrase(into, lines):
    joined = ("" if into in ("zh", "ja", "th") or lines[0][-1] == "-" else " ").join(lines)
    assert fitted(["Anything."], joined, into=into) == ["\n".join(lines)]


def test_a_line_does_not_break_inside_a_name():
    text = "Gestern besuchte uns Anna van Dijk ganz überraschend."
    [cue] = fitted(["Anything."], text, names=["Anna van Dijk"])
    assert "Anna van Dijk" in cue and "\n" in cue


def test_the_budget_is_what_can_be_read_and_shown():
    short, long = script((0, 2000, "One."), (9000, 19000, "Two.")).sentences
    assert (short.max_chars, long.max_chars) == (34, 84)


WORDS = st.sampled_from(["und", "der", "Haus,", "Nebel", "Donaudampfschiff", "ja.", "mit", "so"])


@given(st.integers(1, 4), st.lists(WORDS, min_size=4, max_size=60))
def test_splitting_back_keeps_every_word_in_order(cue_count, words):
    pieces = fitted([f"and so on {n}" for n in range(cue_count)], " ".join(words))
    assert len(pieces) == cue_count
    assert all(piece.strip() and piece.count("\n") <= 1 for piece in pieces)
    assert " ".join(pieces).split() == words


@given(st.lists(st.integers(0, 9000), min_size=1, max_size=70), st.integers(1, 20))
def test_passages_are_bounded_and_cover_each_sentence_once(gaps, most):
    cues = [(10_000 * n + gap, 10_000 * n + 9500, f"Yes, {n}.") for n, gap in enumerate(gaps)]
    whole = script(*cues).sentences
    parts = list(passages(whole, most))
    assert [sentence for part in parts for sentence in part] == list(whole)
    assert all(0 < len(part) <= most for part in parts)


def test_a_passage_ends_with_its_scene():
    cues = [
        (2000 * n + 9000 * (n >= 13), 2000 * n + 9000 * (n >= 13) + 1900, f"Yes, {n}.")
        for n in range(50)
    ]
    assert len(next(passages(script(*cues).sentences, 16))) == 13


def test_the_papers_windows_overlap_by_half():
    found = windows(script(*["Yes.", "No."] * 11).sentences, 10, overlapping=True)
    assert [(w[0].id, w[-1].id) for w in found] == [(1, 10), (6, 15), (11, 20), (16, 22)]


@given(st.lists(st.lists(WORDS, min_size=1, max_size=6).map(" ".join), min_size=1, max_size=9))
def test_merging_gives_every_word_to_one_sentence_of_at_most_four_cues(cues):
    numbered = [f"{text} w{place}" + "." * text.endswith("ja.") for place, text in enumerate(cues)]
    found = script(*numbered).sentences
    assert " ".join(sentence.text for sentence in found) == " ".join(numbered)
    assert [cue for sentence in found for cue in sentence.cues] == list(range(1, len(cues) + 1))
    assert all(len(sentence.cues) <= 4 for sentence in found)


def test_a_label_names_the_speaker():
    found = script("MAN:\nHow did we get here?", "ВЕРА (V.O.): Не знаю.", "Note: none.").sentences
    assert [sentence.speaker for sentence in found] == ["MAN", "ВЕРА", ""]


def test_a_translation_in_two_sentences_is_cut_between_them():
    source = srt(
        (0, 3160, "Last week the Hush stayed on the water,"),
        (3480, 6840, "and this morning I found it\nin my kitchen."),
    )
    first = "Letzte Woche blieb die Stille auch noch auf dem Wasser."
    [cue, _] = parse(rewritten(source, f"{first} Heute früh hatte ich sie in der Küche.")).cues
    assert cue.content.text.replace("\n", " ") == first
