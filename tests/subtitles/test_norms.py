import pytest

from ops.benchmarks.breaking import misbroken
from subtroupe.subtitles.norms import norms_for
from tests.support import ass, rewritten, srt


@pytest.mark.parametrize(
    ("languages", "line", "adult", "child"),
    [
        ("en ar", 42, 20, 17),
        ("zh-Hans zh-Hant zh-TW", 16, 9, 7),
        ("ja", 13, 4, 4),
        ("ko", 16, 12, 9),
        ("th", 35, 17, 13),
        ("hi", 42, 22, 18),
        ("de fr es-419 it pt-BR nl sv da no ro tr ru pl he vi id", 42, 17, 13),
    ],
)
def test_each_locale_has_its_figures(languages, line, adult, child):
    for language in languages.split():
        norms, for_children = norms_for(language), norms_for(language, children=True)
        assert (norms.line_chars, norms.chars_per_second) == (line, adult)
        assert for_children.chars_per_second == child


@pytest.mark.parametrize(
    ("language", "text", "width"),
    [("de", "Ja, gut.", 8), ("zh", "我用 Mac", 4), ("ko", "네 OK", 2.5), ("th", "น้ำที่นี่", 4)],
)
def test_characters_count_as_the_locale_counts_them(language, text, width):
    assert norms_for(language).width(text) == width


def test_the_most_specific_override_wins():
    overrides = {"default": {"lines": 3, "line_chars": 50}, "pt-BR": {"line_chars": 37}}
    assert [norms_for(tag, overrides).line_chars for tag in ("pt-BR", "pt")] == [37, 50]
    assert norms_for("zh", overrides).lines == 3


def test_chinese_has_spaces_for_commas_and_full_stops_and_no_italics():
    written = rewritten(srt("<i>Well, it is 3.5.</i>"), "好，是3.5...对吗？不。", into="zh")
    assert written == srt("好 是3.5...对吗？不")


def test_each_right_to_left_line_is_embedded_and_takes_its_own_punctuation():
    assert rewritten(srt("Call NASA now!"), "اتصل بـ NASA الآن!", into="ar") == srt(
        "\u202bاتصل بـ NASA الآن!\u202c"
    )
    assert rewritten(ass(r"{\an8}-Why?\N-1,000."), "لماذا?", into="ar") == ass(
        "{\\an8}\u202b- لماذا؟\u202c\\N- 1,000."
    )


def test_109_characters_become_two_even_lines_and_lose_nothing():
    text = "Wir fahren morgen in aller Frühe über den Sund, "
    text += "wenn der Nebel sich hebt und der Wind endlich auf Osten dreht"
    lines = rewritten(srt("One\ntwo\nthree"), text).splitlines()[2:]
    assert " ".join(lines) == text and [len(line) for line in lines] == [47, 61]


def test_human_translations_break_within_the_limit_wherever_they_can(shared_data):
    checked, faults = misbroken(shared_data)
    assert checked > 10_000 and faults == []
