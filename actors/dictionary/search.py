"""Searches all volumes at once: by headword, by the words of a sentence, and by meaning."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from subtroupe.actors.dictionary import matching
from subtroupe.actors.dictionary.entry import MOST_RESULTS, Entry, Register
from subtroupe.actors.dictionary.spotting import unusual_in
from subtroupe.actors.dictionary.vectors import Embedder, VectorIndex, can_use_vectors, label_of
from subtroupe.actors.dictionary.volume import Volume, volumes_in
from subtroupe.events.digest import digest_text
from subtroupe.events.entries import Citation
from subtroupe.subtitles.breaks import ends_sentence
from subtroupe.subtitles.words import key_of, keys_in

MEANING, NEARBY = "meaning", "nearby"
MOST_QUERY_CHARS = 500
_SURE = 0.6  # A match at least this strong is the word that was asked for.
_LIKELY = 0.5
_DEPTH = 30
_LEAST_COSINE = 0.25
_RANK_OFFSET = 1.5  # Small, so that the head of each list gets a place.
# A sentence is asked about for a word in it, and a description for a word that it lacks.
_FOR_A_SENTENCE = {matching.PHRASE: 1.3, MEANING: 1, NEARBY: 0.4}
_FOR_A_DESCRIPTION = {matching.PHRASE: 0.7, MEANING: 1, NEARBY: 1.1}
_FOR_A_NEAR_MISS = 2


class Hit(NamedTuple):
    entry: Entry
    how: str
    volume: str

    def cited(self, into: str) -> Citation:
        entry, text = self.entry, self.entry.text(into)
        label = digest_text(text)[:6]
        return Citation(label, entry.word, entry.language, text, entry.source, entry.licence)


class _Found(NamedTuple):
    strength: float
    volume: Volume
    entry: int
    how: str


class Dictionary:
    def __init__(self, folder: Path, embedder_for: Callable[[str], Embedder] | None) -> None:
        self.volumes = volumes_in(folder)
        self._embedder_for = embedder_for and cache(embedder_for)
        self._turn = threading.Lock()  # A connection serves one thread at a time.

    def close(self) -> None:
        for volume in self.volumes:
            volume.close()

    def search(
        self,
        query: str,
        language: str = "",
        most: int = MOST_RESULTS,
        *,
        idioms: bool = False,
        fill: bool = False,
    ) -> list[Hit]:
        """Where the query is a headword, entries on other words come only with `fill`."""
        query = query.strip()[:MOST_QUERY_CHARS]
        with self._turn:
            hits = _distinct(self._ranked(query, language, fill=fill or idioms)) if query else ()
            wanted = (hit for hit in hits if hit.entry.is_idiom or not idioms)
            return list(islice(wanted, most))

    def unusual_in(self, text: str, language: str) -> dict[str, bool]:
        """The words of a line that are worth looking up, and whether each is slang."""
        with self._turn:
            return unusual_in(text, self._having(language), language)

    def _having(self, language: str) -> list[Volume]:
        return [volume for volume in self.volumes if volume.shelvings(language)]

    def _ranked(self, query: str, language: str, *, fill: bool) -> Iterator[_Found]:
        """The slower ways are tried only when the caller wants more."""
        volumes = self._having(language)
        whole = _best_first(self._matched(matching.as_headword, query, language))
        is_sure = bool(whole) and whole[0].strength >= _SURE
        for found in (found for found in whole if is_sure and found.strength >= _LIKELY):
            yield from self._with_lemmas(found, language)
        if is_sure and not fill:
            return
        keys = keys_in(query)
        lists: list[Iterable[_Found]] = [
            (found for found in whole if found.strength < _SURE),
            self._matched(matching.within, query, language) if len(keys) > 1 else (),
            (
                _Found(score, volume, entry, MEANING)
                for volume in volumes
                for score, entry in volume.meaning(keys, language, _DEPTH)
            ),
            self._nearby(query, language),
        ]
        is_sentence = query[0].isupper() or ends_sentence(query)
        weights = _FOR_A_SENTENCE if is_sentence else _FOR_A_DESCRIPTION
        for found in _fused(map(_best_first, lists), weights):
            yield from self._with_lemmas(found, language)

    def _matched(
        self, match: Callable[[str, Volume, str], list[matching.Match]], query: str, language: str
    ) -> Iterator[_Found]:
        for volume in self._having(language):
            matches = match(query, volume, language)
            yield from (_Found(each.strength, volume, each.entry, each.how) for each in matches)

    def _with_lemmas(self, found: _Found, language: str) -> Iterator[_Found]:
        """An entry that only says what it is a form of gives way to that word's."""
        entry = found.volume.entry(found.entry)
        lemmas = [key_of(sense.lemma) for sense in entry.senses if sense.lemma]
        filed = found.volume.filed(lemmas, entry.language or language)
        own = [f for f in filed if f.register != Register.FORM and not f.filing]
        if entry.register != Register.FORM or not own:
            yield found
        for each in sorted(own, key=lambda each: -each.register):
            yield _Found(found.strength, found.volume, each.entry, matching.INFLECTED)

    def _nearby(self, query: str, language: str) -> Iterator[_Found]:
        embedded = {}
        for volume, index in self._indexes.items():
            if self._embedder_for and (spans := volume.spans(language)):
                if index.model not in embedded:
                    embedded[index.model] = self._embedder_for(index.model).query(query)
                for cosine, entry in index.nearest(embedded[index.model], spans, _DEPTH):
                    if cosine >= _LEAST_COSINE:
                        yield _Found(cosine, volume, entry, NEARBY)

    @cached_property
    def _indexes(self) -> dict[Volume, VectorIndex]:
        volumes = self.volumes if self._embedder_for and can_use_vectors() else ()
        return {v: VectorIndex(v, label) for v in volumes if (label := label_of(v))}


def _best_first(found: Iterable[_Found]) -> list[_Found]:
    best: dict[tuple[Volume, int], _Found] = {}
    for each in sorted(found, key=lambda each: (-each.strength, each.volume.name, each.entry)):
        best.setdefault((each.volume, each.entry), each)
    return list(best.values())


def _fused(lists: Iterable[Sequence[_Found]], weights: Mapping[str, float]) -> list[_Found]:
    """By reciprocal rank, since the lists' own scores cannot be compared."""
    shares = defaultdict(list)
    for ranked in lists:
        for rank, found in enumerate(ranked[:_DEPTH]):
            share = weights.get(found.how, _FOR_A_NEAR_MISS) / (_RANK_OFFSET + rank)
            shares[found.volume, found.entry].append(found._replace(strength=share))
    return _best_first(
        max(some, key=lambda found: found.strength)._replace(strength=sum(f.strength for f in some))
        for some in shares.values()
    )


def _distinct(ranked: Iterable[_Found]) -> Iterator[Hit]:
    seen = set()
    for found in ranked:
        entry = found.volume.entry(found.entry)
        if (identity := (entry.word, entry.language, entry.pos, entry.senses)) not in seen:
            seen.add(identity)
            yield Hit(entry, found.how, found.volume.name)
