import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtroupe.errors import BadInput
from subtroupe.subtitles.reading import parse
from tests.support import ass, rewritten, script_of, spoken


@pytest.mark.parametrize(
    ("source", "shown", "translation", "written"),
    [
        (r"{\an2}Over\Nthere", "Over there", "Da drüben", r"{\an2}Da drüben"),
        (r"{\i1}All of it{\i0}", "All of it", "Alles", r"{\i1}Alles{\i0}"),
        (
            r"{\i1}one{\i0} word",
            "<i>one</i> word",
            "nur <i>ein</i> Wort",
            r"nur {\i1}ein{\i0} Wort",
        ),
        (r"a {\b1}big{\r} one", "a <b>big</b> one", "eins, <b>groß</b>", r"eins, {\b1}groß{\r}"),
        (r"go {\c&HFF&}now", "go <m1>now</m1>", "<m1>jetzt</m1> los", r"{\c&HFF&}jetzt{\1c} los"),
        (r"go {\c&HFF&}now", "go <m1>now</m1>", "los <m1>jetzt</m1>", r"los {\c&HFF&}jetzt"),
        (
            r"{\an8\i1}Titanic{\i0} sank",
            "Titanic<m1> sank</m1>",
            "<m1>Die </m1>Titanic<m1> sank</m1>",
            r"{\an8\i1}{\i0}Die {\i1}Titanic{\i0} sank",
        ),
        (r"{\i0}not{\i1} me", "<m1>not</m1> me", "ich <m1>nie</m1>", r"ich {\i0}nie{\i1}"),
        ("Hi {a pun}there {note}", "Hi there", "Hallo", "Hallo{a pun} {note}"),
        (r"\h\hLeft\h\h", "Left", "Links", r"\h\hLinks\h\h"),
        (r"{\p1}m 0 0 l 9 9{\p0}Exit", "Exit", "Aus", r"{\p1}m 0 0 l 9 9{\p0}Aus"),
        ("One, two", "One, two", r"{\an8}a\Nb", r"(\an8)a⧵Nb"),
    ],
)
def test_overrides_end_up_around_the_matching_words(source, shown, translation, written):
    assert spoken(ass(source)) == [shown]
    assert rewritten(ass(source), translation) == ass(written)


BLOCKS = [r"{\i1}", r"{\i0}", r"{\b1}", r"{\r}", r"{\rAlt}", r"{\c&HFF&}", r"{\c}", r"{\t(\fs9)}"]


@given(st.lists(st.sampled_from([*BLOCKS, "", ""]), min_size=1, max_size=7))
def test_spelling_keeps_every_block_of_a_line_in_its_order(blocks):
    raw = "".join(f"{block}word{place} " for place, block in enumerate(blocks)).strip()
    document = parse(ass(raw))
    spelled = iter(document.spell(document.cues[0].content))
    assert all(char in spelled for char in raw)


def test_what_is_not_dialogue_comes_back_untouched():
    def file(line):
        events = ass(
            line,
            r"{\p1\pos(1,2)}m 0 0 b 33 -3 48 -7 61 -19",
            r"{\k20}ka{\kf30}ra{\K10}oke",
            {"text": r"{\pos(9,9)\t(\frz9)}Love", "effect": "fx"},
            r"{\pos(9,9)}L",
            r"{\an8}",
            "♪",
            "",
        )
        rest = "[Fonts]\nfontname: a_0.ttf\n[A!B]\n\n[Aegisub Extradata]\nData: 1,a,eHello\n"
        return f"{events}Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Hello.\n\n{rest}"

    assert rewritten(file("Hello."), "Hallo.") == file("Hallo.")


def test_the_actor_and_the_style_reach_the_sentence():
    text = ass({"text": "So that's it", "name": "Vera", "style": "Thought"}, styles=["Thought"])
    [sentence] = script_of(text).sentences
    assert (sentence.speaker, sentence.italic) == ("Vera", True)


def test_a_sentence_runs_on_past_a_sign_but_not_into_another_style_or_actor():
    sign = {"text": r"{\pos(1,1)}closed", "at": (2000, 3000)}
    assert spoken(ass("If you", {"text": "leave."}, sign)) == ["If you leave.", "closed"]
    for other in ({"style": "Alt"}, {"name": "Pim"}):
        assert spoken(ass("If you", {"text": "leave."} | other)) == ["If you", "leave."]


def test_a_sign_in_200_events_is_translated_once_and_keeps_its_lines():
    def frames(text):
        return ass(
            *({"text": rf"{{\pos({n},5)}}{text}", "at": (40 * n, 40 * n + 40)} for n in range(200))
        )

    [sentence] = script_of(frames(r"No\Nentry")).sentences
    assert (sentence.seconds, len(sentence.all_cues)) == (8, 200)
    assert rewritten(frames(r"No\Nentry"), "Kein Zutritt") == frames(r"Kein\NZutritt")


def test_layers_share_a_translation_and_keep_their_own_markup():
    def layers(*texts):
        return ass(
            *(
                {
                    "text": text.replace("*", colour),
                    "at": (2000 * n, 2000 * n + 2000),
                    "layer": layer,
                }
                for n, text in enumerate(texts)
                for layer, colour in enumerate([r"{\3c&H00&}", r"{\3c&HFF&}"])
            )
        )

    source = layers("If you *ever", "leave, call.")
    assert rewritten(source, "Gehst du <m1>je,</m1> ruf an.") == layers("Gehst du *je,", "ruf an.")


def test_two_people_who_say_the_same_are_translated_apart():
    assert spoken(ass("I'm ready.", "I'm ready.")) == ["I'm ready."] * 2


def test_a_gradient_is_spread_over_the_new_letters():
    def lettered(word):
        return ass("".join(rf"{{\c&H0{n}&}}{letters}" for n, letters in enumerate(word)))

    assert spoken(lettered("Entrance")) == ["Entrance"]
    assert rewritten(lettered("Entrance"), "Eingänge") == lettered("Eingänge")


def test_lines_in_a_second_language_are_copied():
    romaji = {"text": "kimi no koe ga kikoeru", "style": "OP-Romaji"}
    spanish = {"text": "No sé dónde está la llave, pero la voy a encontrar.", "style": "Extra"}
    kanji = "君の声が聞こえる"
    assert spoken(ass("I hear your voice.", romaji, spanish, kanji)) == ["I hear your voice."]

    both = ass(r"我们走吧\N{\fs20}-Let's go.", r"好的\N{\fs20}Fine.")
    assert rewritten(both, "Gehen wir.", "Gut.", source="zh") == both.replace(
        "我们走吧", "Gehen wir."
    ).replace("好的", "Gut.")


def test_a_language_written_in_other_letters_throughout_is_still_translated():
    assert spoken(ass("Aap kaise hain?", "Theek hoon."), source="hi") == [
        "Aap kaise hain?",
        "Theek hoon.",
    ]


def test_the_older_format_and_other_field_orders_are_read():
    text = "[Events]\nFormat: Marked, End, Start, Actor, Text\n"
    text += "Dialogue: Marked=0,0:00:03.5,0:00:01.00,Al,A, b\n"
    [cue] = parse(text).cues
    assert (cue.start_ms, cue.end_ms, cue.speaker, cue.content.text) == (1000, 3500, "Al", "A, b")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("0:00:05.00", "soon", "cannot read the times"), (",0,0,0,,Two", ",Two", "needs 10 fields")],
)
def test_a_line_that_cannot_be_read_is_refused_by_its_number(old, new, cause):
    with pytest.raises(BadInput, match=f"line 11: .*{cause}"):
        parse(ass("One", "Two").replace(old, new))
