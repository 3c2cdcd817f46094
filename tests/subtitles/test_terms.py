import pytest

from subtroupe.subtitles.recurring import recurring_names
from subtroupe.subtitles.terms import keeps_to, mentions, renders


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
    assert renders("Im Turm des alten Zöllners.", "alte Zöllner", "de")
    assert renders("Он дал Марине книгу.", "Марина", "ru")
    assert not renders("Im Turm des Wächters.", "Zöllner", "de")


@pytest.mark.parametrize(
    ("language", "source", "rendering", "good", "bad"),
    [
        ("de", "tower", "Turm", "Bei den Türmen.", "Bei der Burg."),
        ("de", "Camomile", "Kamilla", "Kamillas Hut.", "Kamille, gut."),
        ("fr", "Komona", "Komona", "La ville de Komona.", "La ville de Komóna."),
        ("pl", "Prague", "Praga", "Jestem w Pradze.", "Jestem w Brnie."),
        ("it", "witch", "strega", "Le streghe.", "Le maghe."),
        ("ja", "Carrot", "キャロット", "キャロットはどこ?", "ニンジンはどこ?"),
        ("ar", "Hush", "الصمت", "في صمت الليل", "في هدوء الليل"),
    ],
)
def test_a_term_is_known_in_its_forms_and_not_in_a_near_miss(
    language, source, rendering, good, bad
):
    assert keeps_to(good, source, rendering, language)
    assert not keeps_to(bad, source, rendering, language)


def test_names_are_told_from_titles_and_headings():
    lines = [
        "Come here, Carrot!",
        "Carrot is asleep.",
        "Yes, Captain.",
        "Ask the Captain.",
        "The Birthday Party",
        "A Party For All",
    ]
    assert list(recurring_names(lines, "en")) == ["Carrot"]
