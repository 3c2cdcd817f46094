from pathlib import Path

import pytest

from subtroupe.errors import BadInput
from subtroupe.subtitles.episodes import place_of
from subtroupe.subtitles.file_names import read_name
from subtroupe.subtitles.languages import language_tag, serves


@pytest.mark.parametrize(
    ("name", "language", "translated"),
    [
        ("Show.S01E01.en.srt", "en", "Show.S01E01.de.srt"),
        ("E1.en.sdh.srt", "en", "E1.de.sdh.srt"),
        ("E1.eng.forced.srt", "en", "E1.de.forced.srt"),
        ("E1.forced.English.srt", "en", "E1.de.forced.srt"),
        ("E1.pt-BR.srt", "pt-BR", "E1.de.srt"),
        ("E1.es-419.srt", "es-419", "E1.de.srt"),
        ("E1.chs&jpn.srt", "zh-Hans", "E1.de.srt"),
        ("E1.Fr.srt", "fr", "E1.de.srt"),
        ("E1.en.hi.srt", "en", "E1.de.hi.srt"),
        ("E1.hi.srt", "hi", "E1.de.srt"),
        ("E1.en.2.srt", "en", "E1.de.2.srt"),
        ("E1.forced.srt", None, "E1.de.forced.srt"),
        ("Show [AAC 2.0]-GRP.srt", None, "Show [AAC 2.0]-GRP.de.srt"),
        ("Cold.War.srt", None, "Cold.War.de.srt"),
        ("Dr.No.srt", None, "Dr.No.de.srt"),
        ("The.Good.German.srt", None, "The.Good.German.de.srt"),
        ("The.Good.German_eng.srt", "en", "The.Good.German.de.srt"),
        ("Alien (1979)/Subs/2_English.srt", "en", "Alien (1979).de.srt"),
    ],
)
def test_only_the_language_in_a_name_changes(name, language, translated):
    read = read_name(Path("/films", name), video_stems={"The.Good.German"})
    assert (read.language, read.translated("de", ".srt")) == (language, translated)


@pytest.mark.parametrize(
    ("path", "series", "episode"),
    [
        ("The.Wire.S01E01.720p.x264-GRP", "The Wire", "S01E01"),
        ("The Wire - 2x05", "The Wire", "S02E05"),
        ("Dark/Season 2/E1", "Dark", "S02E01"),
        ("Dark/Staffel 3/Folge 5", "Dark", "S03E05"),
        ("Dark/Season 3/12 - The End", "Dark", "S03E12"),
        ("Dark/Season 3/Dark 305", "Dark", "S03E05"),
        ("Dark/Specials/Making of", "Dark", "S00 Making of"),
        ("Dark.S02.1080p-GRP/e04", "Dark", "S02E04"),
        ("Show (2005) {tvdb-7}/Season 01/Show - S01E02-E03 - Two [HDTV]", "Show (2005)", "S01E02"),
        ("The Office (US)/Season 01/The Office - S01E02", "The Office (US)", "S01E02"),
        ("Downloads/Season 1/Lost.S01E02", "Lost", "S01E02"),
        ("News/Season 2013/News - 2013-10-30 - Guest", "News", "2013-10-30"),
        ("9-1-1 S01E01", "9-1-1", "S01E01"),
        ("[Group] Spy x Family - 12 (1080p) [ABCD1234]", "Spy x Family", "S01E12"),
        ("[Group] Mob Psycho 100 S2 - 03v2 [E1234567]", "Mob Psycho 100", "S02E03"),
        ("[Group] Mob Psycho 100 2nd Season - 12.5 [720p]", "Mob Psycho 100", "S02E12.5"),
        ("[Group]_Show_Name_-_01_[0ABC1234]", "Show Name", "S01E01"),
        ("[Group][Show Name][07][1080p]", "Show Name", "S01E07"),
        ("One Piece - 1071", "One Piece", "S01E1071"),
        ("某剧 第03集", "某剧", "S01E03"),
        ("Show 07", "Show", "S01E07"),
    ],
)
def test_names_and_folders_give_the_series_and_the_episode(path, series, episode):
    path = Path("/tv", path)
    assert place_of(path.name, path.parent) == (series, episode)


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("Dune (2021) [imdbid-tt1]/Dune (2021) Bluray-1080p", "Dune (2021)"),
        ("Dune.1984.1080p.BluRay.DTS.5.1.x264", "Dune (1984)"),
        ("Blade Runner 2049 (2017)/Blade Runner 2049 (2017)", "Blade Runner 2049 (2017)"),
        ("[Group] Your Name (2016) [1920x1080]", "Your Name (2016)"),
        ("Agent 007 (2012)", "Agent 007 (2012)"),
        ("Heat - 1995", "Heat (1995)"),
        ("Alien (1979)/movie", "Alien (1979)"),
        ("Apollo 13", "Apollo 13"),
    ],
)
def test_a_film_is_a_series_of_one(path, title):
    path = Path("/films", path)
    assert place_of(path.name, path.parent).series == title


@pytest.mark.parametrize(
    ("tag", "names"),
    [
        ("de", ["de", "DE", "ger", "deu", "GERMAN", "Deutsch"]),
        ("pt-BR", ["pt_br", "pob", "Brazilian Portuguese", "Portuguese (Brazil)"]),
        ("es-419", ["es-419", "Latin American Spanish", "Spanish (Latin America)"]),
        ("zh-Hans", ["zh-hans", "chs", "Simplified Chinese", "Chinese (Simplified)"]),
        ("ja", ["jpn", "日本語"]),
    ],
)
def test_languages_go_by_code_or_name(tag, names):
    assert set(map(language_tag, names)) == {tag}


@pytest.mark.parametrize("name", ["Elvish", "", "und", "de-forced", "German (Mordor)"])
def test_what_is_no_language_is_refused(name):
    with pytest.raises(BadInput, match="unknown language"):
        language_tag(name)


def test_a_variety_serves_only_where_viewers_would_take_it():
    assert serves("de-DE", "de") and serves("nb", "no") and serves("zh-TW", "zh-Hant")
    assert not any([serves("pt-PT", "pt-BR"), serves("zh", "zh-Hant"), serves("da", "no")])
