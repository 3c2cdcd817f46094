"""What a language's word list says of a word."""

from typing import Literal

from subtroupe.subtitles.languages import base_language


def kind_of_word(word: str, language: str) -> Literal["common", "proper", "unknown"]:
    """In a language that has no list, any word may be a proper noun."""
    import simplemma

    try:
        if not simplemma.is_known(word, lang=base_language(language)):
            return "unknown"
    except ValueError:
        return "proper"
    return (
        "proper"
        if simplemma.lemmatize(word, lang=base_language(language))[:1].isupper()
        else "common"
    )


def lemma_of(word: str, language: str) -> str:
    """The word itself, in a language that has no list."""
    import simplemma

    try:
        return simplemma.lemmatize(word, lang=base_language(language))
    except ValueError:
        return word
