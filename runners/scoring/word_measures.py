"""NeoAMT's measures: four of term hits, and a judge who is given the definitions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from subtroupe.events.digest import digest
from subtroupe.subtitles.corrections import letters_of
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.scoring.measure import Measure, Tally, percentage, ratio
from subtroupe.subtitles.scoring.new_words import LEAST_LIKENESS, METRICS, NewWord, hits
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.words import has_form_of

JUDGED = "new words, judged"
LEAST_SHARE_JUDGED = 0.9
_METHOD = 1  # In the signatures. Raise it when a change to the code moves a figure.


class Case(NamedTuple):
    words: Sequence[NewWord]
    translation: str
    mark: int | None


def words_by_row(
    rows: Sequence[Sentence], items: Sequence[NewWord], language: str
) -> dict[int, tuple[NewWord, ...]]:
    """An item with a sentence counts in that sentence, and one without wherever its word is."""
    sentences = [letters_of(item.text) for item in items]

    def own(row: Sentence) -> tuple[NewWord, ...]:
        text = untagged(row.text)
        letters = letters_of(text)
        near = (i for i, s in zip(items, sentences, strict=True) if letters in s or s in letters)
        return tuple(
            item for item in near if has_form_of(text, item.spelled or item.word, language)
        )

    return {row.id: found for row in rows if (found := own(row))}


def word_measures(cases: Sequence[Case], language: str, judge: str) -> Iterator[Measure]:
    """Each line is a unit of the paired test."""
    listed = digest([(word.word, word.spans) for case in cases for word in case.words])[:8]
    spans = [[span for word in case.words for span in word.spans] for case in cases]
    found: list[Mapping[str, int]] = [
        hits(own, case.translation, language) for own, case in zip(spans, cases, strict=True)
    ]
    signature = (
        f"hits|spans:{sum(map(len, spans))}|list:{listed}|fuzzy:{LEAST_LIKENESS}|v:{_METHOD}"
    )
    for metric in METRICS:
        tallies = [(each[metric], len(own)) for each, own in zip(found, spans, strict=True)]
        yield Measure(f"new words, {metric}", signature, False, tallies, percentage)
    marks: list[Tally | None] = [None if case.mark is None else (case.mark, 1) for case in cases]
    # A judge that fails often would have failed on the hard ones.
    if marks.count(None) <= (1 - LEAST_SHARE_JUDGED) * len(marks) + 1e-9:
        yield Measure(
            JUDGED, f"definitions|list:{listed}|judge:{judge}|v:{_METHOD}", False, marks, ratio
        )
