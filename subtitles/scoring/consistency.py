"""How often a recurring name or term has its commonest rendering."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from subtroupe.subtitles.renderings import Pair, words_in
from subtroupe.subtitles.terms import mention_test, renders

_LEAST_PART_CHARS = 4  # Of a compound, in which a rendering may first be met.


class Use(NamedTuple):
    term: str
    rendering: str
    pairs: dict[int, bool]  # By its place, whether each pair that mentions it has that rendering.


def uses_of(terms: Mapping[str, str], pairs: Sequence[Pair], language: str) -> Iterator[Use]:
    """`terms` gives the rendering that each should have, which need not be the commonest."""
    words = [words_in(text, language) for _, text in pairs]
    everywhere = Counter(word for some in words for word in some)
    tests = [mention_test(source) for source, _ in pairs]
    for term, expected in sorted(terms.items()):
        said = [place for place, is_said in enumerate(tests) if is_said(term)]
        if len(said) < 2:
            continue
        beside = Counter(word for place in said for word in words[place])
        # The word that most nearly comes and goes with it, by Dice's coefficient.
        companion = max(beside, key=lambda w: beside[w] / (len(said) + everywhere[w]), default=term)
        parts = [word for word in beside if word in companion and len(word) > _LEAST_PART_CHARS]
        rivals = (
            Use(term, rendering, {n: renders(pairs[n][1], rendering, language) for n in said})
            for rendering in (expected, term, companion, *parts)
        )
        # None is found in a script whose words cannot be told apart.
        if any((best := max(rivals, key=lambda use: sum(use.pairs.values()))).pairs.values()):
            yield best
