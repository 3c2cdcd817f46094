"""What holds for every format."""

import re
from xml.etree import ElementTree

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtroupe.errors import BadInput
from subtroupe.subtitles import reading
from subtroupe.subtitles.conversion import convert
from subtroupe.subtitles.reading import FORMATS, format_of, parse, read_text
from subtroupe.subtitles.styled import Styled
from tests.support import ass, srt, ttml, vtt

MAKERS = {"srt": srt, "vtt": vtt, "ass": ass, "ttml": ttml}
each_format = pytest.mark.parametrize("name", MAKERS)


def pieces(*choices, most=8):
    return st.lists(st.sampled_from(choices), max_size=most).map("".join)


def public_files(shared_data):
    found = [*shared_data.glob("formats/*/*"), *shared_data.glob("films/*/*")]
    return [path for path in found if path.suffix != ".md"]


def test_unchanged_words_give_back_every_public_file_byte_for_byte(shared_data):
    for path in public_files(shared_data):
        document = parse(read_text(path))
        written = document.with_contents({cue.number: cue.content for cue in document.cues})
        data = path.read_bytes()
        if data.decode(errors="ignore").encode() == data:
            assert written.encode() == data, path


def test_other_words_change_nothing_else_in_any_public_file(shared_data):
    def outline(document):
        edges = [0, *(edge for cue in document.cues for edge in cue.span), None]
        return [document.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]

    for path in public_files(shared_data):
        before = parse(read_text(path))
        changed = {
            cue.number: Styled(re.sub(r"[^\W\d]", "ö", cue.content.text), cue.content.marks)
            for cue in before.cues
        }
        after = parse(before.with_contents(changed))
        assert outline(after) == outline(before), path
        assert {cue.number: cue.content for cue in after.cues} == changed, path


SYNTAX = pieces(
    *("<i>", "</b>", "<", ">", "</p>", "<br/>", "]]>", "<!--", "&", "&amp;", "&#10;"),
    *("{\\an8}", "{", "}", "\\", "\\N", "\\h", ",", "Dialogue: 0,0:00:01.00"),
    *("-->", "->", "→", "00:00:09,000", "00:09.000", " ", "-", "7", "word", "NOTE"),
)


@each_format
@given(st.lists(SYNTAX, min_size=1, max_size=2))
def test_no_text_can_make_a_cue_or_a_tag(name, lines):
    text = "\n".join(" ".join(f"{line}x".split()) for line in lines)
    written = parse(MAKERS[name]("One", "Two")).with_contents({1: Styled.plain(text)})
    first, second = parse(written).cues
    assert not any(first.content.marks) and len(first.content.text) == len(text)
    assert second.content.text == "Two"
    if name == "ttml":
        assert len(ElementTree.fromstring(written).findall(".//{*}div/*")) == 2
    else:
        assert len(pysubs2.SSAFile.from_string(written, name)) == 2


@each_format
@given(st.integers(0, 400), st.integers(0, 30), SYNTAX)
def test_a_damaged_file_is_read_or_refused(name, place, length, junk):
    text = MAKERS[name]("One", "Two", "Three")
    place = len(text) - place % len(text)
    try:
        document = parse(text[:place] + junk + text[place + length :])
    except BadInput:
        return
    spans = [edge for cue in document.cues for edge in cue.span]
    assert spans == sorted(spans)


@each_format
@given(st.lists(st.tuples(st.integers(0, 900_000), st.integers(1, 900)), min_size=1, max_size=6))
def test_times_and_words_survive_conversion(name, times):
    cues = [
        (10 * at, 10 * (at + long), f"A & b\n<i>c</i> {n}") for n, (at, long) in enumerate(times)
    ]
    converted, origins = convert(parse(srt(*cues)), name, "de")
    assert format_of(converted) == name
    for cue, origin in zip(parse(converted).cues, origins, strict=True):
        assert (cue.start_ms, cue.end_ms) == cues[origin - 1][:2]
        assert cue.content.text == f"A & b\nc {origin - 1}"
        assert [text for text, marks in cue.content.runs() if marks and marks[0].kind == "i"] == [
            "c"
        ]


@each_format
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_any_encoding_and_line_end_reads_like_the_clean_file(tmp_path, name, encoding, line_end):
    lines = ["Привет, как дела у тебя сегодня?", "Всё хорошо, спасибо большое."]
    (tmp_path / "a").write_bytes(
        ("\n" + MAKERS[name](*lines)).replace("\n", line_end).encode(encoding)
    )
    document = parse(read_text(tmp_path / "a"))
    assert (document.format, [cue.content.text for cue in document.cues]) == (name, lines)


@each_format
def test_too_many_cues_are_refused_before_they_are_read(name, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CUES", 2)
    monkeypatch.setitem(FORMATS, name, FORMATS[name]._replace(parse=None))
    with pytest.raises(BadInput, match="over 2 cues"):
        parse(MAKERS[name]("One", "Two", "Three"))


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "a.srt").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(BadInput, match="over 200 MB"):
        read_text(tmp_path / "a.srt")
