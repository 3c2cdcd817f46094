import pytest

from subtroupe.errors import BadInput
from subtroupe.subtitles.reading import parse
from tests.support import rewritten, script_of, spoken, ttml

STYLES = '<styling><style xml:id="em" tts:fontStyle="italic"/></styling>'


@pytest.mark.parametrize(
    ("source", "shown", "translation", "written"),
    [
        ("\n  Déjà\n  vu<br></br>again\n", "Déjà vu again", "A < B & C", "\n  A &lt; B &amp; C\n"),
        ('a <span style="em">b</span>', "a <i>b</i>", "<i>c</i> d", '<span style="em">c</span> d'),
        ("<span>One</span><br/><span>two</span>", "One two", "Eins", "<span>Eins</span>"),
        ('<set tts:color="red"/>One', "One", "Eins", '<set tts:color="red"/>Eins'),
        ("One <!-- a pun --> two", "One two", "Eins", "Eins<!-- a pun -->"),
        ("<![CDATA[a <3]]>", "a <3", "b <3", "b &lt;3"),
    ],
)
def test_only_the_words_of_a_paragraph_change(source, shown, translation, written):
    assert spoken(ttml(source, head=STYLES)) == [shown]
    assert rewritten(ttml(source, head=STYLES), translation) == ttml(written, head=STYLES)


def test_a_line_break_takes_the_files_prefix():
    text = '<x:tt xmlns:x="http://www.w3.org/ns/ttml"><x:body><x:p end="9s">A</x:p></x:body></x:tt>'
    assert "los,<x:br/>wenn" in rewritten(text, "Wir fahren morgen früh los, wenn der Nebel geht.")


def test_the_declared_language_and_encoding_follow_the_text():
    def file(encoding, language, line):
        other = '<p begin="9s" end="10s" xml:lang="fr">Merci.</p>'
        body = ttml(line, other, root=f'xml:lang="{language}"')
        return f'<?xml version="1.0" encoding="{encoding}"?>\n{body}'

    assert rewritten(file("UTF-16", "en-GB", "Thanks."), "Danke.") == file("UTF-8", "de", "Danke.")


def test_a_reading_is_copied_and_the_words_under_it_translated():
    def file(base, rest):
        parts = f'<span tts:ruby="base">{base}</span> <span style="rt">とうきょう</span>'
        styles = '<styling><style xml:id="rt" tts:ruby="text"/></styling>'
        return ttml(f'<span tts:ruby="container">{parts}</span>{rest}', head=styles)

    assert spoken(file("東京", "だ"), source="ja") == ["<m1>東京</m1>だ"]
    assert rewritten(file("東京", "だ"), "<m1>Tokio</m1> ruft", source="ja") == file(
        "Tokio", " ruft"
    )


def test_an_agent_is_the_speaker():
    head = '<metadata><ttm:agent xml:id="a"><ttm:name>Vera</ttm:name></ttm:agent></metadata>'
    [sentence] = script_of(ttml('<p end="2s" ttm:agent="a">Go.</p>', head=head)).sentences
    assert sentence.speaker == "Vera"


@pytest.mark.parametrize(
    ("root", "timing", "times", "retimed"),
    [
        ("", 'begin="00:00:01.5" end="00:00:02"', (1500, 2000), 'end="00:00:02.500"'),
        ("", 'begin="1500ms" dur="0.5s"', (1500, 2000), 'dur="1.0s"'),
        ('ttp:frameRate="50"', 'begin="75f" end="00:00:02:00"', (1500, 2000), 'end="00:00:02:25"'),
        ('ttp:tickRate="100"', 'begin="150t" end="200t"', (1500, 2000), 'end="250t"'),
    ],
)
def test_times_are_read_and_moved_in_the_files_own_units(root, timing, times, retimed):
    text = ttml(f"<p {timing}>Go.</p>", root=root)
    [cue] = parse(text).cues
    assert (cue.start_ms, cue.end_ms) == times
    assert retimed in rewritten(text, "Siebzehn Zeichen.", retime=True)


def test_times_count_from_the_container_or_the_cue_before():
    paragraphs = ['<p begin="1s" dur="2s">A</p>', '<p begin="1s" end="2s">B</p>']
    for container, times in [("par", [11, 13, 11, 12]), ("seq", [11, 13, 14, 15])]:
        text = ttml(*paragraphs).replace("<div>", f'<div begin="10s" timeContainer="{container}">')
        assert [ms // 1000 for c in parse(text).cues for ms in (c.start_ms, c.end_ms)] == times


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE tt [\n<!ENTITY a "b">]>' + ttml("&a;"), "line 2: XML entity definitions"),
        ('<!DOCTYPE tt SYSTEM "a.dtd">' + ttml("&a;"), "line 4: &a; is not defined"),
        (ttml("<span>" * 100 + "A" + "</span>" * 100), "line 4: .* over 100 levels"),
        (ttml("Salt & pepper"), "line 4: not valid XML"),
        (ttml('<p begin="soon">A</p>'), "line 4: cannot read the time 'soon'"),
        (ttml("A", root='ttp:frameRate="0"'), "line 1: cannot read the frame rate"),
        (ttml().replace("<div>", '<div backgroundImage="a.png">'), "pictures"),
        ('<?xml version="1.0"?><movie/>', "not TTML"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse(text)
