import csv
import io
import shutil
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from subtroupe import BadInput, export_memory, import_memory, show_memory
from subtroupe.runners.glossaries.files import read_glossary
from tests.support import SERIES, remember, sent, statuses, texts_of

CLEAN = [("term", "Hush", "Stille"), ("term", "glimmeroil", "Glimmöl, süß"), ("term", "Pim", "Pim")]
ROWS = [
    ["source", "de", "kind"],
    ["Hush", "Stille", ""],
    ["glimmeroil", "Glimmöl, süß", "item"],
    ["Pim", "", "Keep as is"],
]


def table(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def imported(studio, text, encoding="utf-8", name="terms.csv", series=SERIES):
    import_memory(series, "de", [studio.save(name, text, encoding)], source_language="en")
    return [(row.kind, row.source, row.target) for row in show_memory(series, "de").entries]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (table(), "utf-8"),
        (table(quoting=csv.QUOTE_ALL), "utf-8-sig"),
        (table(delimiter=";"), "cp1252"),
        ("sep=;\r\n" + table(delimiter=";"), "utf-8"),
        (table(delimiter="\t"), "utf-16"),
        (table(lineterminator="\r"), "utf-8"),
        (table(lineterminator="\r\r\n"), "utf-8"),
        ("Glossary of the series,,\n,,\n" + table() + ",,\n,,\n", "utf-8"),
        (table([[f" {cell} " for cell in [*row, "", ""]] for row in ROWS]), "utf-8"),
        (table([["Source", "German", "Type"], *ROWS[1:]]), "utf-8"),
        (table([["source", "target", "kind"], *ROWS[1:]]), "utf-8"),
        (
            table([["id", "English", "de-DE", "kind"], *([n, *r] for n, r in enumerate(ROWS[1:]))]),
            "utf-8",
        ),
        (table([[*r, x] for r, x in zip(ROWS, ["fr", "Silence", "", ""], strict=True)]), "utf-8"),
        (table().replace("ö", "o\u0308"), "utf-8"),
    ],
)
def test_a_glossary_as_spreadsheets_save_it_reads_as_the_clean_one(studio, text, encoding):
    assert imported(studio, text, encoding) == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hush,Stille\nglimmeroil,Glimmöl\n", "no header"),
        ("source,fr\nHush,Silence\n", r"no column for German \(it has: fr\)"),
        ("source,de\nHush,Stille\nHush,Ruhe\n", "line 3: line 2 has 'Stille'"),
        ("source,de\nHush,Stille, die\n", "line 2 has too many cells"),
        ('source,de\nHush,"Stille\nPim,Pim\n', "line 2: a quotation mark"),
        ("source,de,kind\nHush,Ruhe,forbiden\n", "line 2: .*is it 'forbidden'"),
        ("source,de\n,Stille\n", "line 2: it has no source"),
        ("source,de,de\nHush,Stille,Ruhe\n", "two columns for de"),
        ("source,de,kind,gender\nPim,,character,boyish\n", "line 2: the gender"),
        ('<!DOCTYPE tbx [<!ENTITY a "b">]><tbx/>', "entity definitions"),
        ("<html/>", "not TBX"),
    ],
)
def test_a_faulty_glossary_is_refused_whole_with_its_cause(studio, text, cause):
    with pytest.raises(BadInput, match=f"terms.csv: .*{cause}"):
        imported(studio, text)
    assert not studio.store.has(SERIES)


def test_past_the_limit_a_glossary_is_refused(studio):
    with pytest.raises(BadInput, match="over 50,000 rows"):
        read_glossary(studio.save("terms.csv", "source,de\n" + "Hush,Stille\n" * 50_001))


def test_each_language_takes_its_own_column(studio):
    source = studio.write("Beware the Hush.")
    studio.translate(
        source, "de,fr", glossary=studio.save("t.csv", "source,fr,de\nHush,Silence,Stille\n")
    )
    assert (
        "Stille" in texts_of(studio.output())[0]
        and "Silence" in texts_of(studio.output(1, "fr"))[0]
    )
    with pytest.raises(BadInput, match="several languages"):
        studio.translate(
            source, "de,fr", glossary=studio.save("t.csv", "source,target\nHush,Ruhe\n")
        )


TBX_2008 = """<?xml version="1.0"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body><termEntry>
<langSet xml:lang="EN-US"><ntig><termGrp><term>Hush</term></termGrp></ntig></langSet>
<langSet xml:lang="de-DE">
<tig><term>Ruhe</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<tig><term>Schweigen</term>
<termNote type="administrativeStatus">admittedTerm-admn-sts</termNote></tig>
<tig><term>Stille</term>
<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
</langSet></termEntry></body></text></martif>"""


def test_tbx_is_read_in_the_old_edition_and_written_in_the_new(studio):
    expected = [("term", "Hush", "Stille"), ("forbidden", "Hush", "Ruhe")]
    assert imported(studio, TBX_2008, name="terms.tbx") == expected
    studio.translate(studio.write("We sail at night."))
    remember("term", "<b> & co", "</term>")
    written = export_memory(SERIES, "de", as_tbx=True)
    assert ElementTree.fromstring(written).tag == "{urn:iso:std:iso:30042:ed-2}tbx"
    assert {*imported(studio, written, series="Copy")} == {
        *expected,
        ("term", "<b> & co", "</term>"),
    }


def test_an_export_is_safe_to_open_and_comes_back_whole(studio):
    studio.translate(studio.write("We sail at night."))
    for number, text in enumerate(["=1+1", "+49", "-ling", "@home", "'=quoted", 'a";=1']):
        remember("term", f"word{number}", text, text)
    remember(
        "character", "Vera", note="dry", gender="female", aliases="Tollkeeper", since="S01E03:11"
    )
    remember("address", "Pim > Odile", "informal", since="S01E03")
    remember("fact", "Hush", note="A fog.")
    remember("forbidden", "verdammt")
    remember("instructions", "", note="For children.")
    exported = export_memory(SERIES, "de")
    cells = [cell for row in csv.reader(io.StringIO(exported)) for cell in row]
    assert exported.startswith("\ufeff") and not [c for c in cells if c.startswith(tuple("=+-@"))]
    imported(studio, exported, series="Copy")
    copy, original = (show_memory(series, "de") for series in ("Copy", SERIES))
    assert [replace(row, origin="user") for row in copy.entries] == original.entries
    assert copy.instructions == "For children."
    assert import_memory(SERIES, "de", [studio.folder / "terms.csv"]).entries == 0


def test_of_an_export_only_the_rows_that_were_edited_become_the_users(studio):
    terms = [
        {"source": s, "target": t, "note": ""} for s, t in [("Hush", "Stille"), ("oil", "Tran")]
    ]
    studio.brief("Hush", terms=terms)
    studio.translate(studio.write("The Hush drinks oil."))
    exported = export_memory(SERIES, "de")
    remember("term", "oil", "Fett")
    imported(studio, exported.replace("Stille", "Ruhe"))
    origins = {row.target: row.origin for row in show_memory(SERIES, "de").entries}
    assert origins == {"Ruhe": "glossary", "Fett": "user"}


def test_peoples_translations_seed_names_and_style(studio):
    sources = studio.series(
        [
            "We sail to Lowmarket.",
            "I was born in Lowmarket.",
            "Is Lowmarket far?",
            "Hold your horses, boy.",
        ],
        ["We are back in Lowmarket.", "Hold your horses, girl."],
    )
    theirs = (
        "Auf nach Niedermarkt.",
        "Ich stamme aus Niedermarkt.",
        "Ist Niedermarkt weit?",
        "Immer sachte, Junge.",
    )
    studio.write(*theirs, name=studio.output().name)
    result = import_memory(SERIES, "de", [studio.folder])
    assert (result.episodes, result.lines, result.entries) == (1, 4, 1)
    requests = studio.spy()
    assert statuses(studio.translate(sources)) == ["skipped", "translated"]
    assert "Niedermarkt" in texts_of(studio.output(2))[0]
    for role in ("memory keeper", "translator"):
        assert "Immer sachte, Junge." in [
            e["translation"] for e in sent(requests, role)["earlier_lines"]
        ]


def test_a_name_of_several_words_is_not_locked_crosswise(studio):
    studio.write(*(f"{n} found some Dragon's Tooth." for n in ("We", "They", "You", "I")))
    studio.write(
        *(f"{n} hat Drachenzahn gefunden." for n in ("Man", "Er", "Sie", "Es")),
        name=studio.output().name,
    )
    assert import_memory(SERIES, "de", [studio.folder]).names == {}


def test_a_word_cannot_be_both_the_term_and_forbidden(studio):
    with pytest.raises(BadInput, match="both forbidden"):
        imported(studio, "source,de,kind\nHush,Ruhe,\n,ruhe,forbidden\n")


def test_a_translation_with_other_timings_is_not_paired_blindly(studio):
    studio.write("We sail at night.", "Is it far?", "Not very far.")
    late = [(2500 + 3100 * n, 5500 + 3100 * n, "Wir fahren los.") for n in range(3)]
    with pytest.raises(BadInput, match="sync the two"):
        import_memory(SERIES, "de", [studio.write(*late, name=studio.output().name)])


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("ru", {"Shichimi": "Ситими"}),
        ("ja", {"Carrot": "キャロット"}),
        ("ko", {"Carrot": "당근"}),
    ],
)
def test_names_are_found_in_real_translations(studio, shared_data, language, names):
    for path in (shared_data / "series" / "pepper-carrot-comic").glob("*.srt"):
        if path.name.endswith((".en.srt", f".{language}.srt")):
            shutil.copy(path, studio.folder)
    import_memory("Pepper", language, [studio.folder])
    assert (
        names.items()
        <= {r.source: r.target for r in show_memory("Pepper", language).entries}.items()
    )
