"""SubMQM: nineteen types of error, each costing a window 0, 5 or 10, in seven dimensions."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple, get_args

import msgspec

JudgedType = Literal[
    "mistranslation",
    "undertranslation",
    "overtranslation",
    "name inconsistency",
    "term inconsistency",
    "coherence",
    "naturalness",
    "vividness",
    "punctuation",
    "capitalization",
    "grammar",
    "profanity",
    "formality",
    "localization",
]
SPACING, LINE_BREAKING, WRONG_LANGUAGE = "spacing", "line breaking", "wrong language"
LINE_LENGTH, LINE_COUNT = "characters per line", "lines per box"
COUNTED_TYPES = (SPACING, LINE_BREAKING, LINE_LENGTH, LINE_COUNT, WRONG_LANGUAGE)
JUDGED_TYPES: tuple[str, ...] = get_args(JudgedType)

MINOR, MAJOR = 5, 10
_MINORS_TO_A_MAJOR = 3


class Dimension(NamedTuple):
    weight: float
    types: tuple[str, ...]


DIMENSIONS = {
    "Accuracy": Dimension(0.30, ("mistranslation", "undertranslation", "overtranslation")),
    "Terminology": Dimension(0.20, ("name inconsistency", "term inconsistency")),
    "Fluency": Dimension(0.20, ("coherence", "naturalness", "vividness")),
    "Linguistic": Dimension(0.12, ("punctuation", "capitalization", "grammar", SPACING)),
    "Audience": Dimension(0.08, ("profanity", "formality")),
    "Technical": Dimension(0.06, (LINE_BREAKING, LINE_LENGTH, LINE_COUNT)),
    "Locale": Dimension(0.04, ("localization", WRONG_LANGUAGE)),
}
OVERALL = "Overall"


class Error(msgspec.Struct, frozen=True):
    type: str
    penalty: int
    row: int
    quote: str
    note: str


def penalties_in(errors: Iterable[Error], types: Iterable[str]) -> dict[str, float]:
    """For one window: each type's worst error, where three minor ones make a major one."""
    found: dict[str, list[int]] = {name: [] for name in types}
    for error in errors:
        found[error.type].append(error.penalty)
    return {
        name: MAJOR if len(each) >= _MINORS_TO_A_MAJOR else max(each, default=0)
        for name, each in found.items()
    }


def with_totals(penalties: Mapping[str, float]) -> dict[str, float]:
    """Adds each dimension that has all its types, and Overall only if all seven do."""
    dimensions = {
        name: sum(penalties[kind] for kind in types) / len(types)
        for name, (_, types) in DIMENSIONS.items()
        if all(kind in penalties for kind in types)
    }
    if len(dimensions) == len(DIMENSIONS):
        dimensions[OVERALL] = sum(d.weight * dimensions[name] for name, d in DIMENSIONS.items())
    return {**penalties, **dimensions}
