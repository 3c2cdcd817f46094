"""Whether a text is written in a language's own letters. It needs no model, so any role can ask."""

from functools import cache

import langcodes
import regex

from subtroupe.subtitles.languages import base_language

_MIXED = {
    "Hans": ("Han",),
    "Hant": ("Han",),
    "Jpan": ("Han", "Hiragana", "Katakana"),
    "Kore": ("Hangul", "Han"),
}
_ALSO_IN = {"az": "Arab", "bs": "Cyrl", "kk": "Latn", "ku": "Arab", "sr": "Latn", "uz": "Cyrl"}
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_LETTER = regex.compile(r"[^\P{L}\p{Common}]")


def own_share(text: str, language: str) -> float:
    """The share of its letters that the language writes. Text without letters is anyone's."""
    letters = len(_LETTER.findall(text))
    if base_language(language) in ("zh", "yue") and len(_KANA.findall(text)) > letters / 5:
        return 0  # Japanese shares its other letters with Chinese.
    return len(_own_letter(language).findall(text)) / letters if letters else 1


def has_kana(text: str) -> bool:
    return bool(_KANA.search(text))


@cache
def _own_letter(language: str) -> regex.Pattern[str]:
    parsed = langcodes.get(language)
    script = parsed.maximize().script or "Latn"
    scripts = [*_MIXED.get(script, (script,))]
    if not parsed.script and base_language(language) in _ALSO_IN:
        scripts.append(_ALSO_IN[base_language(language)])
    try:
        return regex.compile(r"(?=\p{L})[" + "".join(rf"\p{{sc={s}}}" for s in scripts) + "]")
    except regex.error:  # A variant such as Aran, which Unicode does not tell apart.
        return _LETTER
