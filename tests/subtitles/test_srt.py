import pytest

from subtroupe.errors import BadInput
from subtroupe.subtitles.reading import parse, read_text
from subtroupe.subtitles.styled import Styled
from tests.support import srt

CLEAN = srt(
    (1000, 2500, "Héllo there,\nold friend."), (3000, 4000, "1984"), (5000, 6000, "Déjà vu.")
)


def contents(text):
    return [(cue.start_ms, cue.end_ms, cue.content.text) for cue in parse(text).cues]


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(CLEAN.replace("\n", "\r\n"), id="CR LF"),
        pytest.param(CLEAN.replace("\n", "\r"), id="CR"),
        pytest.param(CLEAN.replace("\n", "\r\r\n"), id="CR CR LF"),
        pytest.param("\ufeff" + CLEAN, id="byte order mark"),
        pytest.param(CLEAN.replace("\n\n", "\n"), id="no blank lines"),
        pytest.param(CLEAN.replace("there,\n", "there,\n\n"), id="blank line in a cue"),
        pytest.param(CLEAN[2:].replace("\n2\n", "\n").replace("\n3\n", "\n"), id="no numbers"),
        pytest.param(CLEAN.replace("\n2\n", "\n77\n"), id="wrong number"),
        pytest.param(
            CLEAN.replace(",500", ".5").replace("00:00:03,000", "0:0:3"), id="other times"
        ),
        pytest.param(CLEAN.replace(" --> ", "->"), id="short arrow"),
        pytest.param("Episode one\n\n" + CLEAN, id="title"),
        pytest.param(CLEAN + "\n4\n", id="cut off after a number"),
        pytest.param(CLEAN.replace("\n", "\n\n"), id="double spaced"),
        pytest.param(CLEAN.replace("\n3\n", "\n3 "), id="number on the timing line"),
        pytest.param(CLEAN.replace("000\nDéjà", "000 Déjà"), id="words on the timing line"),
        pytest.param(CLEAN.replace(":0", ": 0"), id="through a web translator"),
        pytest.param(CLEAN.replace("there,\n", "there,<br>"), id="HTML break"),
        pytest.param(CLEAN.replace("é", "&#233;"), id="HTML entity"),
        pytest.param(CLEAN.rstrip(), id="no last line end"),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved):
    assert contents(saved) == contents(CLEAN)
    assert contents(CLEAN)[1] == (3000, 4000, "1984")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_usual_encodings_are_read(tmp_path, encoding):
    text = srt("Привет, как дела у тебя сегодня?", "Всё хорошо, спасибо большое.")
    (tmp_path / "a.srt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.srt") == text


def test_unreadable_times_are_refused_with_their_line():
    with pytest.raises(BadInput, match=r"line 7: cannot read the times in '00:00:0x,000"):
        parse(CLEAN.replace("00:00:03,000", "00:00:0x,000"))


@pytest.mark.parametrize("text", ["", "Just some words.\n"])
def test_a_file_without_cues_is_refused(text):
    with pytest.raises(BadInput, match="no cue found"):
        parse(text)


def test_only_the_words_of_a_changed_cue_change():
    text = "\ufeff7\r\n0:00:01.000 --> 0:00:02.000 X1:40\r\nOne\r\n\r\n\r\n"
    text += "9\r\n00:00:03,000 --> 00:00:04,000\r\n<I>Two\r\n"
    written = parse(text).with_contents({1: Styled.plain("Eins\nzwei")})
    assert written == text.replace("One", "Eins\r\nzwei")


@pytest.mark.parametrize(
    "raw",
    ["<i>a</i> b", '{\\an8}<font color="#f00">a <b>b</b></font>', "<i>a\nb</i>", "2 < 3 {ok}"],
)
def test_markup_is_spelled_as_it_was_read(raw):
    document = parse(srt(raw))
    assert document.with_contents({1: document.cues[0].content}) == srt(raw)
