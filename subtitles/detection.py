"""Which language a text is in, by a model that takes 100 MB and half a second to load."""

from functools import cache
from typing import Any, NamedTuple

from subtroupe.subtitles.languages import base_language, find_language
from subtroupe.subtitles.writing_systems import has_kana

_LONGEST_SAMPLE = 5000
# What the model calls a language, where that is not its tag.
_LABELS = {"fil": "tl", "nb": "no"}
# Too alike for a subtitle to tell apart.
_KIN = [
    {"ar", "ary", "arz"},
    {"bs", "hr", "sr"},
    {"en", "pcm"},
    {"he", "hbo"},
    {"id", "ms"},
    {"nn", "no"},
    {"wuu", "yue", "zh"},
]
# A model strays into a big language. A short text resembles some small one all too often.
_BIG = frozenset("ar de en es fr hi id it ja ko nl pl pt ru sv th tr uk vi zh".split())  # noqa: SIM905
_CLEAR_LEAD = 1.0
SURE_LEAD = 3.0


class Rival(NamedTuple):
    language: str
    lead: float  # How much better it explains the text, for its length. Under 0 if it does not.


def detect_language(text: str) -> str | None:
    """None where the text is too short to tell."""
    (first, best), *others = _ranked(text)
    second = next(score for label, score in others if label not in _kin_of(first))
    return find_language(first) if best - second > _CLEAR_LEAD else None


def best_rival(text: str, language: str) -> Rival:
    """The likeliest other big language. It has no lead over one that the model does not know."""
    kin = _kin_of(_LABELS.get(base_language(language), base_language(language)))
    scores = _identifier().rank(_sample(text))
    own = max((score for label, score in scores if label in kin), default=None)
    rivals = (_BIG if has_kana(text) else _BIG - {"ja"}) - kin
    label, score = next((label, score) for label, score in scores if label in rivals)
    return Rival(find_language(label) or label, 0 if own is None else _scaled(score - own, text))


def unload_model() -> None:
    _identifier.cache_clear()


def _ranked(text: str) -> list[tuple[str, float]]:
    """Without the dialects and rare languages, which short texts are too often taken for."""
    scores = _identifier().rank(_sample(text))
    return [(label, _scaled(score, text)) for label, score in scores if len(label) == 2]


def _kin_of(label: str) -> set[str]:
    return next((kin for kin in _KIN if label in kin), {label})


def _sample(text: str) -> str:
    return text[:_LONGEST_SAMPLE].lower()


def _scaled(score: float, text: str) -> float:
    return float(score / max(len(_sample(text).encode()), 1) ** 0.5)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
