"""Languages as people name them, and as BCP 47 tags."""

import re
from functools import cache

import langcodes
from babel import Locale

from subtroupe.errors import BadInput

_OTHER_NAMES = {
    "brazilian": "pt-BR",
    "castellano": "es",
    "farsi": "fa",
    "latino": "es-419",
    "mandarin": "zh",
    "简体中文": "zh-Hans",
    "繁體中文": "zh-Hant",
    # As Bazarr, OpenSubtitles and fansub groups write them.
    **dict.fromkeys(("chs", "gb", "zhs"), "zh-Hans"),
    **dict.fromkeys(("big5", "cht", "tc", "zht", "zt"), "zh-Hant"),
    **dict.fromkeys(("pb", "pob", "ptbr"), "pt-BR"),
    **dict.fromkeys(("ea", "es-la", "spa-la", "spl"), "es-419"),
    # Country codes that are no language's.
    "cn": "zh",
    "cz": "cs",
    "dk": "da",
    "gr": "el",
    "jp": "ja",
    "ua": "uk",
}
_WITH_OWN_NAME = "ar cs da de el es fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh"
_WITH_DETAIL = re.compile(r"(.+?) *[(\[](.+)[)\]]")
_NO_LANGUAGE = ("mul", "und", "zxx")
_NEAR_ENOUGH = 5  # de-AT is 4 from de, and es-419 is 5 from es.


def language_tag(name: str) -> str:
    """`de`, `ger`, `German` and `pt_br` become `de`, `de`, `de` and `pt-BR`."""
    tag = find_language(name)
    if tag is None:
        raise BadInput(
            f"unknown language {name!r}: use a code or a name, as in de, pt-BR or German"
        )
    return tag


@cache
def find_language(name: str) -> str | None:
    name = name.strip().lower()
    if detailed := _WITH_DETAIL.fullmatch(name):
        base, detail = find_language(detailed[1]), _details_by_name().get(detailed[2], detailed[2])
        return base and find_language(f"{base}-{detail}")
    code = _OTHER_NAMES.get(name) or _codes_by_name().get(name, name)
    if code.isascii() and langcodes.tag_is_valid(code):
        tag = langcodes.standardize_tag(code)
        language = langcodes.get(tag)
        # "de-forced" is a valid tag, but nobody means a variant or an extension by such a word.
        is_plain = not (language.variants or language.extensions or language.private)
        if is_plain and base_language(tag) in _english().languages and tag not in _NO_LANGUAGE:
            return tag
    return _codes_by_own_name().get(name) if name.replace(" ", "").isalpha() else None


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


def serves(available: str, wanted: str) -> bool:
    """Whether viewers who want one language would take the other as theirs."""
    return langcodes.tag_distance(wanted, available) < _NEAR_ENOUGH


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


@cache
def _english() -> Locale:
    return Locale("en")


@cache
def _codes_by_name() -> dict[str, str]:
    return {name.lower(): code for code, name in _english().languages.items() if len(name) > 3}


@cache
def _codes_by_own_name() -> dict[str, str]:
    return {str(Locale(code).language_name).lower(): code for code in _WITH_OWN_NAME.split()}


@cache
def _details_by_name() -> dict[str, str]:
    details = [*_english().scripts.items(), *_english().territories.items()]
    return {name.lower(): code for code, name in details}
