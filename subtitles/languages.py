"""Languages as people name them, and as BCP 47 tags."""

from functools import cache

import langcodes
from babel import Locale

from subtroupe.errors import BadInput


def language_tag(name: str) -> str:
    """`de`, `ger`, `German` and `pt_br` become `de`, `de`, `de` and `pt-BR`."""
    tag = find_language(name)
    if tag is None:
        raise BadInput(
            f"unknown language {name!r}: use a code or a name, as in de, pt-BR or German"
        )
    return tag


def find_language(name: str) -> str | None:
    name = name.strip().lower()
    code = _codes_by_name().get(name, name)
    if not code.isascii() or not langcodes.tag_is_valid(code):
        return None
    tag = langcodes.standardize_tag(code)
    return tag if base_language(tag) in _english().languages and tag != "und" else None


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


@cache
def language_name(tag: str) -> str:
    language, english = langcodes.get(tag), _english()
    details = [
        english.scripts.get(language.script or ""),
        english.territories.get(language.territory or ""),
    ]
    detail = ", ".join(filter(None, details))
    name = str(english.languages[base_language(tag)])
    return f"{name} ({detail})" if detail else name


def detect_language(text: str) -> str | None:
    """The language of a whole file's dialogue, or None where it is too short to tell."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    code, probability = identifier.classify(text[:20_000].lower())
    return find_language(code) if probability > 0.99 else None


@cache
def _english() -> Locale:
    return Locale("en")


@cache
def _codes_by_name() -> dict[str, str]:
    return {name.lower(): code for code, name in _english().languages.items() if len(name) > 3}
