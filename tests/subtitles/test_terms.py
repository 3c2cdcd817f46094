import pytest

from subtroupe.subtitles.terms import mentions, renders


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
