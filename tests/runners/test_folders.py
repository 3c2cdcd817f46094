"""Folders as media servers and fansub groups have them."""

import shutil
from pathlib import Path

import pytest

from subtroupe.events.stored import EpisodeStarted
from tests.support import ass, run, srt, statuses, texts_of, ttml, vtt

ENGLISH = ["We leave in the morning, before anyone is awake.", "Bring the lantern with you."]
GERMAN = ["Wir fahren morgen früh, bevor jemand wach ist.", "Bring die Laterne mit."]
FRENCH = ["Nous partons demain matin, avant le réveil.", "Apporte la lanterne avec toi."]


@pytest.fixture
def tv(studio):
    """Saves files under tv/, and translates it. Returns the names of the new files."""

    def translate(files, to="de", paths="tv", **options):
        for name, text in files.items():
            studio.save(f"tv/{name}", text if isinstance(text, str) else srt(*text))
        before = set(Path("tv").rglob("*"))
        translate.report = studio.translate(paths, to, quality="draft", **options)
        return sorted(str(path.relative_to("tv")) for path in set(Path("tv").rglob("*")) - before)

    return translate


def test_each_track_of_one_language_is_translated_and_the_german_left_alone(tv):
    files = {
        "E1.en.srt": ENGLISH,
        "E1.en.forced.srt": ["Exit"],
        "E1.fr.srt": FRENCH,
        "E1.de.srt": GERMAN,
    }
    assert tv(files, "de,Spanish") == ["E1.de.forced.srt", "E1.es.forced.srt", "E1.es.srt"]
    assert {Path(file.source).name for file in tv.report.files} == {"E1.en.srt", "E1.en.forced.srt"}
    assert texts_of("tv/E1.de.srt") == GERMAN and tv.report.exit_code == 0


@pytest.mark.parametrize(
    "theirs",
    ["E1.ger.ass", "E1.German.sdh.vtt", "E1.de-DE.sub", "E1.DEU.sup", "E1.Deutsch.srt", "E1.srt"],
)
def test_a_video_that_has_the_language_in_any_form_is_skipped(studio, tv, theirs):
    assert tv({"E1.en.srt": ENGLISH, theirs: GERMAN}) == []
    assert theirs in tv.report.files[0].message and (tv.report.exit_code, studio.calls) == (0, 0)
    assert tv({}, force=True) == ["E1.de.srt"]


def test_a_forced_track_or_another_variety_does_not_count(tv):
    files = {"E1.en.srt": ENGLISH, "E1.ger.forced.srt": GERMAN, "E1.pt-PT.srt": ["Olá."]}
    assert tv(files, "de,pt_br") == ["E1.de.srt", "E1.pt-BR.srt"]


def test_another_output_folder_takes_no_notice_of_what_is_beside_the_source(tv):
    assert tv({"a/E1.en.srt": ENGLISH, "a/E1.ger.srt": GERMAN}, paths="tv/a", out="tv/b") == [
        "b",
        "b/E1.de.srt",
    ]


def test_a_second_run_has_nothing_to_do_even_once_a_better_source_arrives(studio, tv):
    assert tv({"E1.fr.srt": FRENCH}) == ["E1.de.srt"]
    calls = studio.calls
    assert tv({"E1.en.srt": ENGLISH}) == []
    assert (statuses(tv.report), studio.calls) == (["unchanged"], calls)


def test_our_output_is_no_source_though_it_is_edited_renamed_or_named(studio, tv):
    tv({"E1.en.srt": ENGLISH})
    shutil.copy("tv/E1.de.srt", "tv/E2.srt")
    Path("tv/E1.en.srt").unlink()
    Path("tv/E1.de.srt").write_text(srt(*GERMAN))
    calls = studio.calls
    assert tv({}, "fr") == tv({}, "fr", paths="tv/E2.srt") == []
    assert (tv.report.exit_code, studio.calls) == (0, calls)


def test_a_source_that_had_nothing_to_translate_is_still_a_source(tv):
    tv({"E1.en.srt": ["♪"]})
    assert tv({}, "fr") == ["E1.fr.srt"]


def test_a_wildcard_names_one_source_for_each_video(tv):
    paths = ["tv/E1.en.srt", "tv/E1.fr.srt"]
    assert tv({"E1.en.srt": ENGLISH, "E1.fr.srt": FRENCH}, paths=paths) == ["E1.de.srt"]
    assert [file.source for file in tv.report.files] == paths[:1]


def test_from_picks_the_source_and_passes_over_a_video_without_it(tv):
    files = {"E1.en.srt": ENGLISH, "E1.fre.srt": FRENCH, "E2.en.srt": ENGLISH}
    assert tv(files, source_language="French") == ["E1.de.srt"]
    assert [(Path(f.source).name, f.status) for f in tv.report.files] == [
        ("E1.fre.srt", "translated"),
        ("E2.en.srt", "skipped"),
    ]


def test_a_hook_may_name_the_video_or_a_file_in_the_target_language(tv):
    files = {"E1.avi": "", "E1.en.srt": ENGLISH, "E2.en.srt": ENGLISH, "E2.de.srt": GERMAN}
    assert tv(files, paths="tv/E1.avi") == ["E1.de.srt"]
    assert tv({}, paths="tv/E2.de.srt") == [] and tv.report.exit_code == 0


def test_subtitles_in_a_subs_folder_come_out_beside_their_video(tv):
    files = {
        "Alien (1979)/Alien.1979.1080p.avi": "",
        "Alien (1979)/Subs/2_English.srt": ENGLISH,
        "Lost/Lost.S01E01.avi": "",
        "Lost/Subs/Lost.S01E01/2_English.srt": ENGLISH,
    }
    assert tv(files) == ["Alien (1979)/Alien.1979.1080p.de.srt", "Lost/Lost.S01E01.de.srt"]


def test_episodes_run_in_order_and_two_shows_share_nothing(studio, tv):
    terms = [{"source": "Hush", "target": "Stille", "note": ""}]
    studio.rewrite("memory keeper", lambda request, answer: answer.update(terms=terms))
    names = ["Ferry 10.srt", "Ferry 09.srt", "[Group] Other - 11 [720p].srt"]
    tv(dict.fromkeys(names, ("Beware the Hush.", *ENGLISH)))

    def known(series):
        return [
            (e.episode, len(e.memory.terms)) for e in studio.events(EpisodeStarted, series=series)
        ]

    assert (known("Ferry"), known("Other")) == ([("S01E09", 0), ("S01E10", 1)], [("S01E11", 0)])


def test_a_file_is_read_and_named_by_its_content(tv):
    files = {
        "E1.en.ass": srt(*ENGLISH),
        "E2.en.srt": ass(*ENGLISH),
        "E3.en.ssa": ass(*ENGLISH),
        "E4.en.srt": vtt(*ENGLISH),
        "E5.xml": ttml("Go.", root='xml:lang="en"'),
        "E5.info.xml": "<?xml version='1.0'?><movie/>",
        "@eaDir/E6.en.srt": srt(*ENGLISH),
        "._E1.en.srt": "\0\5\26",
    }
    assert tv(files) == ["E1.de.srt", "E2.de.ass", "E3.de.ssa", "E4.de.vtt", "E5.de.xml"]
    assert tv.report.exit_code == 0


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
def test_a_legacy_file_gives_the_same_utf_8_as_the_clean_one(studio, encoding):
    text = srt("Привет, как дела у тебя сегодня?", "Всё хорошо, спасибо большое.")
    outputs = [
        studio.translate(studio.save(f"{name}/a.srt", text, name), store=f"{name}/store")
        .files[0]
        .output
        for name in ("utf-8", encoding)
    ]
    assert Path(outputs[0]).read_bytes() == Path(outputs[1]).read_bytes()


def test_a_name_that_belies_the_text_is_refused(tv):
    assert tv({"E1.en.srt": FRENCH * 3}) == []
    assert "reads as French, not English" in tv.report.files[0].message
    assert tv({}, paths="tv/E1.en.srt", source_language="fr") == ["E1.de.srt"]


def test_from_does_not_make_a_source_of_a_file_in_the_target_language(studio, tv):
    assert tv({"E1.srt": GERMAN * 3}, source_language="en") == []
    assert (statuses(tv.report), studio.calls) == (["skipped"], 0)


def test_a_file_in_a_language_that_the_model_lacks_does_not_stop_the_rest(tv):
    files = {"E1.en.srt": ENGLISH, "E2.fr.srt": FRENCH}
    assert tv(files, model="offline") == ["E1.de.srt"] and tv({}) == []
    assert statuses(tv.report) == ["unchanged", "refused"]


def test_each_bad_file_gets_one_line_and_the_rest_are_done(studio):
    studio.save("tv/E1.en.srt", srt(*ENGLISH).replace("04,000", "0x,000"))
    studio.save("tv/E2.en.srt", "")
    studio.save("tv/E3.en.srt", srt(*ENGLISH))
    result = run(
        "translate", "tv", "absent", "--to", "de,fr", "--ray", "none", "--quality", "draft"
    )
    problems = [line for line in result.stderr.splitlines() if line.startswith("subtroupe:")]
    assert [line.split(": ")[1:3] for line in problems] == [
        ["tv/E1.en.srt", "line 2"],
        ["tv/E2.en.srt", "no cue found; SRT, WebVTT, ASS/SSA and TTML can be read"],
        ["absent", "no such file or folder"],
    ]
    assert result.returncode == 2 and Path("tv/E3.fr.srt").exists()


@pytest.mark.slow
def test_every_public_file_translates(studio, shared_data):
    paths = [*shared_data.glob("formats/*/*"), *shared_data.glob("films/[et]*/*")]
    refused = {}
    for place, path in enumerate(path for path in paths if path.suffix != ".md"):
        report = studio.translate(
            path, "pl", out=f"out{place}", quality="draft", store=f"store{place}"
        )
        [file] = report.files
        if file.status == "refused":
            refused[path.name] = file.message
        else:
            assert (file.status, file.untranslated) == ("translated", ()), path
    # These have a word or two, and no label.
    assert len(refused) < 10 and all("--from" in message for message in refused.values())
