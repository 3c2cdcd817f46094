import pytest

from subtroupe.subtitles.reading import parse
from tests.support import rewritten, script_of, spoken, vtt

FILE = """WEBVTT - A title
Language: en

STYLE
::cue(b) { color: red }

REGION
id:left

NOTE Not for
the viewer

opening line
00:01.000 --> 00:04.000 region:left align:start
<v Vera>Good <c.loud>morning</c>.

NOTE Nor this

2
00:05.000 --> 00:08.000
Salt &amp; pepper.

NOTE The end
"""


def test_only_the_speech_and_the_language_change():
    expected = (
        FILE.replace("Good <c.loud>morning</c>.", "<c.loud>Morgen</c>, ihr.")
        .replace("Salt &amp; pepper.", "Salz &amp; &lt;3")
        .replace("Language: en", "Language: de")
    )
    assert spoken(FILE) == ["Good <m1>morning</m1>.", "Salt & pepper."]
    assert rewritten(FILE, "<m1>Morgen</m1>, ihr.", "Salz & <3") == expected


@pytest.mark.parametrize(
    "saved",
    [
        vtt("One\ntwo", "Three").replace("One\n", "One\n\n"),
        vtt("One\ntwo", "Three").replace("\n\n", "\n"),
        vtt("One\ntwo", "Three").replace(".", ","),
        "My film\n\n" + vtt("One\ntwo", "Three"),
    ],
)
def test_a_loose_file_reads_like_the_clean_one(saved):
    document = parse(saved)
    assert (document.format, [c.content.text for c in document.cues]) == (
        "vtt",
        ["One\ntwo", "Three"],
    )


@pytest.mark.parametrize("between", ["</v>\n", "\n", " "])
def test_voices_are_speakers(between):
    text = vtt(f"<v Vera>Ready{between}<v.loud Pim &amp; Co>not yet")
    found = script_of(text).sentences
    assert [(s.speaker, s.text) for s in found] == [("Vera", "Ready"), ("Pim & Co", "not yet")]
    assert rewritten(text, "Fertig", "nein") == vtt("<v Vera>Fertig</v>\n<v.loud Pim &amp; Co>nein")


def test_a_reading_is_copied_and_the_words_under_it_translated():
    text = vtt("<ruby>東<rt>とう</rt>京<rt>きょう</rt></ruby>へ行く")
    assert spoken(text, source="ja") == ["<m1>東京</m1>へ行く"]
    assert rewritten(text, "Auf nach <m1>Tokio</m1>", source="ja") == vtt(
        "Auf nach <ruby>Tokio<rt>とう</rt><rt>きょう</rt></ruby>"
    )


def test_time_stamps_keep_their_order_and_are_not_shown_to_the_model():
    text = vtt("Row <00:01.500>me <00:02.500>home")
    assert spoken(text) == ["Row me home"]
    assert rewritten(text, "Ruder mich heim") == vtt("Ruder <00:01.500>mich <00:02.500>heim")


def test_dialogue_that_looks_like_a_tag_stays_dialogue():
    text = vtt("Type &lt;i&gt; here.")
    [sentence] = spoken(text)
    assert rewritten(text, sentence.replace("Type", "Tipp")) == vtt("Tipp &lt;i&gt; here.")
