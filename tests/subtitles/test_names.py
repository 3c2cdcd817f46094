from pathlib import Path

import pytest

from subtroupe.errors import BadInput
from subtroupe.subtitles.file_names import read_name
from subtroupe.subtitles.languages import language_tag
from subtroupe.subtitles.terms import mentions, renders


@pytest.mark.parametrize(
    ("path", "series", "episode", "translated"),
    [
        ("/tv/Show.S01E01.en.srt", "Show", "S01E01", "Show.S01E01.de.srt"),
        ("/tv/The Wire - 2x05.eng.sdh.srt", "The Wire", "S02E05.sdh", "The Wire - 2x05.de.sdh.srt"),
        ("/Dark/Season 2/E1.pt-BR.srt", "Dark", "S02E01", "E1.de.srt"),
        ("/Dark/E1.en.hi.srt", "Dark", "S01E01.hi", "E1.de.hi.srt"),
        ("/Dark/E1.hi.srt", "Dark", "S01E01", "E1.de.srt"),
        ("/films/Cold.War.srt", "Cold War", "Cold.War", "Cold.War.de.srt"),
    ],
)
def test_a_name_gives_the_series_the_episode_and_the_output(path, series, episode, translated):
    name = read_name(Path(path))
    assert (name.series, name.episode, name.translated("de")) == (series, episode, translated)


def test_languages_go_by_code_or_name():
    given = ["de", "ger", "GERMAN", "pt_br", "es-419", "zh-hans"]
    assert list(map(language_tag, given)) == ["de", "de", "de", "pt-BR", "es-419", "zh-Hans"]
    with pytest.raises(BadInput, match="unknown language 'Elvish'"):
        language_tag("Elvish")


@pytest.mark.parametrize(
    ("text", "term", "found"),
    [
        ("Ask Hope's aunt.", "Hope", True),
        ("HOPE: Who?", "Hope", True),
        ("I hope so.", "Hope", False),
        ("Hopeless.", "Hope", False),
        ("Two barrels.", "barrel", True),
        ("我去东京了", "东京", True),
    ],
)
def test_a_term_is_found_as_a_word(text, term, found):
    assert mentions(text, term) is found


def test_a_rendering_may_be_inflected():
    assert renders("Im Turm des alten Zöllners.", "alte Zöllner")
    assert renders("Он дал Марине книгу.", "Марина")
    assert not renders("Im Turm des Wächters.", "Zöllner")
