"""Building the dictionary, and searching it."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import pytest

from subtroupe import (
    BadInput,
    build_dictionary,
    list_dictionary,
    open_dictionary,
    remove_dictionary,
    search_dictionary,
)
from tests.support import run
from tests.words import ENTRIES, as_jsonl, build, entry, sense


def found(query, language="en", **options):
    return [hit.entry.word for hit in search_dictionary(query, language, **options)]


def zipped(data):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("words.jsonl", data)
    return packed.getvalue()


def test_a_query_finds_its_entry_first_however_it_is_put(tmp_path):
    build(tmp_path)
    expected = {
        "YEET": "yeet",
        "yeeted": "yeet",
        "yeetin'": "yeet",
        "yote": "yeet",
        "went": "go",
        "mice": "mouse",
        "meese": "moose",
        "rizzzzz": "rizz",
        "doomscrol": "doomscroll",
        "doom scrolling": "doomscroll",
        "pulling my leg": "pull someone's leg",
        "I think that she was pulling his leg all along.": "pull someone's leg",
        "Did he go and ghost you again?": "ghost",
        "reading the bad news": "doomscroll",
    }
    assert {query: found(query)[0] for query in expected} == expected


def test_slang_comes_first_and_a_language_keeps_to_its_own(tmp_path):
    build(tmp_path)
    assert search_dictionary("ghosted", "en")[0].entry.pos == "verb"
    assert (found("gift", "de-AT"), found("gift", "en")[0]) == (["Gift"], "gift")
    assert found("gift", None)[:2] == ["gift", "Gift"]


@pytest.mark.parametrize("query", ['"', "a OR b NEAR(", "'; DROP TABLE keys; --", "*", "\0", "🙂"])
def test_a_query_is_only_text(tmp_path, query):
    build(tmp_path)
    assert "yeet" not in found(query)


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        zipped,
        lambda data: data.decode().replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda data: b"\xef\xbb\xbf" + data,
    ],
)
def test_a_file_is_read_by_its_content(tmp_path, pack):
    (tmp_path / "download").write_bytes(pack(as_jsonl().encode()))
    [report] = build_dictionary(tmp_path / "download", dense=False)
    assert (report.languages, report.skipped) == ({"en": len(ENTRIES) - 2, "de": 1}, 1)


def test_entries_keep_their_source_and_licence(tmp_path):
    build(tmp_path)
    cedict = "#! license=https://creativecommons.org/licenses/by-sa/3.0/\n"
    build(tmp_path, cedict + "內捲 内卷 [nei4 juan3] /(neologism) rat race/\n", "cedict.u8")
    ours = "Our words\n\nWord;Meaning;German;Licence\nyeet;a ferry signal;Tuten;\nbilge;hull;;CC0\n"
    build(tmp_path, ours, "ours.csv", licence="in-house")

    def credits(query):
        return [(hit.entry.source, hit.entry.licence) for hit in search_dictionary(query)]

    assert credits("yeet")[:2] == [("ours.csv", "in-house"), ("Wiktionary", "CC BY-SA 4.0")]
    assert credits("bilge") == [("ours.csv", "CC0")]
    assert credits("內捲") == credits("这个行业太内卷了") == [("CC-CEDICT", "CC BY-SA 3.0")]
    assert "de-CH: Tuten" in search_dictionary("yeet")[0].entry.text("de-CH")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(as_jsonl().encode())[:-30], "cut short"),
        (as_jsonl().encode() + b'{"word": "a", "sen', f"line {len(ENTRIES) + 1}"),
        (b"Just some notes.\n", "header"),
        (b"word,colour\na,b\n", "no column for a definition"),
        (b"word,definition\na,b,c\n", "line 2"),
        (b"word,definition\n", "no entry"),
        (b"", "empty"),
    ],
)
def test_a_bad_file_is_named_and_the_old_entries_stay(tmp_path, content, cause):
    build(tmp_path)
    (tmp_path / "words.jsonl").write_bytes(content)
    with pytest.raises(BadInput, match=f"words.jsonl: .*{cause}"):
        build_dictionary(tmp_path / "words.jsonl", dense=False)
    assert found("yote") == ["yeet"]


def test_a_first_build_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(BadInput):
        build(tmp_path, "foo,bar\n1,2\n")
    assert list_dictionary() == []


def test_a_changed_file_replaces_its_entries_and_a_namesake_does_not(tmp_path):
    build(tmp_path)
    build(tmp_path, [entry("bilge", sense("Nonsense."))])
    (tmp_path / "other").mkdir()
    with pytest.raises(BadInput, match="--name"):
        build(tmp_path / "other")
    assert (found("yeet"), found("bilge")) == ([], ["bilge"])
    remove_dictionary("words")
    assert list_dictionary() == []


def test_a_long_entry_is_cut_after_its_slang(tmp_path):
    senses = [sense(f"Plain sense number {n}, at some length.") for n in range(99)]
    build(tmp_path, [entry("set", *senses, sense("A gang.", "slang"))])
    text = search_dictionary("set")[0].entry.text()
    assert len(text) == 2000 and "A gang." in text


def test_only_unusual_words_are_flagged(tmp_path):
    build(tmp_path)
    with open_dictionary() as dictionary:
        flagged = dictionary.unusual_in("Go, Rizz! The mouse yeeted it. Don't pull my leg.", "en")
    assert flagged == {"yeeted": True, "pull my leg": True}


def test_the_command_line_builds_and_searches(tmp_path):
    (tmp_path / "words.jsonl").write_text(as_jsonl())
    built = run("dictionary", "build", "words.jsonl", "--lexical", "--lang=en")
    assert "words: 11 entries in en; lexical only" in built.stdout
    first = json.loads(run("dictionary", "search", "yeeted", "--json").stdout)[0]
    assert (first["word"], first["match"], first["source"]) == ("yeet", "inflected", "Wiktionary")


def test_vectors_find_a_meaning_that_is_put_in_another_language(tmp_path):
    assert build(tmp_path, dense=True).embedded == len(ENTRIES) - 2
    query = "schlechte Nachrichten am Handy lesen"
    assert found(query)[0] == "doomscroll"
    assert "doomscroll" not in found(query, dense=False)


def test_every_edition_of_wiktionary_is_read(shared_data):
    files = sorted(shared_data.glob("dictionary/kaikki-samples/*.jsonl"))
    for path, report in zip(files, build_dictionary(files, dense=False), strict=True):
        assert report.entries + report.skipped == len(path.read_bytes().splitlines())
