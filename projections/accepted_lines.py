"""The lines accepted so far, found by their likeness to a new one."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from subtroupe.events.entries import HUMAN_TRANSLATION, TROUPE, USER, Evidence, Example
from subtroupe.events.values import AcceptedLine
from subtroupe.subtitles.inline_tags import untagged

ALIKE = 0.4
_LEAST_WORDS = 3  # "Fine." says too little for its last translation to be of use.
_WORD = re.compile(r"[\u3040-\u9fff]|[\u0e01-\u0e4e]{1,3}|[^\W_\u0e01-\u0e4e\u3040-\u9fff]+")
_TOO_COMMON = 30  # Lines in one episode.


class LineIndex:
    """Of one episode. Each table is built when it is first asked for."""

    def __init__(self, episode: str, lines: Sequence[AcceptedLine], *, by_human: bool) -> None:
        self._episode, self._lines, self._by_human = episode, lines, by_human
        self._by_source: dict[str, AcceptedLine] | None = None
        self._by_word: dict[bool, dict[str, tuple[AcceptedLine, ...]]] = {}

    def same(self, sources: set[str]) -> Iterator[Example]:
        if self._by_source is None:
            self._by_source = {line.source: line for line in self._lines}
        for source in sorted(sources & self._by_source.keys()):
            if len(words_in(source)) >= _LEAST_WORDS:
                yield self._example(self._by_source[source])

    def sharing_words(self, text: str, *, human_only: bool) -> Iterator[Example]:
        if human_only not in self._by_word:
            table = defaultdict(list)
            for line in self._lines:
                if not human_only or self._by_human or line.corrected:
                    for word in words_in(line.source):
                        table[word].append(line)
            self._by_word[human_only] = {
                sys.intern(word): tuple(lines)
                for word, lines in table.items()
                if len(lines) < _TOO_COMMON
            }
        by_word = self._by_word[human_only]
        words = sorted(words_in(text)) if by_word else ()
        found = {line.sentence: line for word in words for line in by_word.get(word, ())}
        return map(self._example, found.values())

    def _example(self, line: AcceptedLine) -> Example:
        origin = HUMAN_TRANSLATION if self._by_human else USER if line.corrected else TROUPE
        return Example(line.source, line.text, Evidence(self._episode, line.cue, origin))


def most_alike(
    examples: Iterable[Example], texts: Sequence[str], count: int, least: float = ALIKE
) -> tuple[Example, ...]:
    """A person's line goes before a model's, and of two for one source the first is kept."""
    scored: dict[str, tuple[float, Example]] = {}
    for example in examples:
        score = max(likeness(example.source, text) for text in texts)
        rank = score + (example.evidence.origin in (USER, HUMAN_TRANSLATION))
        if score >= least and rank > scored.get(example.source, (0,))[0]:
            scored[example.source] = rank, example
    return tuple(example for _, example in sorted(scored.values(), key=lambda s: -s[0])[:count])


def likeness(one: str, other: str) -> float:
    ours, theirs = words_in(one), words_in(other)
    return len(ours & theirs) / (len(ours | theirs) or 1)


@lru_cache(maxsize=2048)
def words_in(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(untagged(text).casefold()))
