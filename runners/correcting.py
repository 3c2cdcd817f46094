"""From the cues of an output that the user has changed to corrections of its source's cues."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from subtroupe.events.stored import EpisodeFinished, EpisodeStarted
from subtroupe.projections.reuse import matching_lines
from subtroupe.runners.episode_take import script_of
from subtroupe.runners.fitting import contents_of
from subtroupe.subtitles.corrections import (
    EDITED,
    KEPT,
    TYPED,
    Correction,
    cues_by_words,
    letters_of,
    neighbours_of,
    place_corrections,
    text_of,
    words_of,
)
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.styled import Styled


class Corrector:
    def __init__(
        self, started: EpisodeStarted, finished: EpisodeFinished, earlier: Sequence[Correction]
    ) -> None:
        self._script, self._finished = script_of(started), finished
        self._cues = self._script.document.cues
        self._by_words = cues_by_words(self._cues)
        self._earlier = place_corrections(earlier, self._cues)
        places = matching_lines(self._script.sentences, finished.lines)
        lines = {number: finished.lines[place] for number, place in places.items()}
        self._contents = contents_of(self._script, lines, started.corrections)
        self._new: dict[int, Correction] = {}

    def typed(self, output_cue: int, text: str) -> None:
        source = self._source_of(output_cue)
        self._new[source.number] = self._correction(source, text, TYPED)

    def edited(self, output_cue: int, theirs: Cue, edits: Edits) -> bool:
        """Whether it could be taken in."""
        source, lines = self._source_of(output_cue), theirs.content.split("\n")
        if self._finished.delivery.bilingual and source.number in self._contents:
            below = set(map(letters_of, source.content.text.split("\n")))
            below -= set(map(letters_of, self._contents[source.number].text.split("\n")))
            if not below < {letters_of(line.text) for line in lines}:
                return False
            lines = [line for line in lines if letters_of(line.text) not in below]
        theirs = replace(theirs, content=Styled.join("\n", lines))
        correction = self._correction(source, text_of(theirs), EDITED)
        # In TTML a cue's markup may name styles that only their file has.
        spelling = edits.theirs.format
        is_portable = spelling != "ttml" or edits.are_only_words
        runs = tuple(theirs.content.runs())
        self._new[source.number] = (
            replace(correction, format=spelling, runs=runs) if is_portable else correction
        )
        return True

    def corrections(self) -> tuple[Correction, ...]:
        """With the other cues of their sentences, which must go on fitting them."""
        found = self._in_repeats() | self._new
        while True:
            touched = [s for s in self._script.sentences if not found.keys().isdisjoint(s.all_cues)]
            others = {number for sentence in touched for number in sentence.all_cues} - found.keys()
            unpinned = (others & self._contents.keys()) - self._earlier.keys()
            if not unpinned:
                return tuple(found[number] for number in sorted(found))
            found |= {number: self._kept(number) for number in unpinned}

    def _in_repeats(self) -> dict[int, Correction]:
        """For the layers and frames that show the same words as a corrected cue."""
        found: dict[int, Correction] = {}
        for sentence in (sentence for sentence in self._script.sentences if sentence.repeats):
            for number, n in product(self._new.keys() & sentence.all_cues, sentence.all_cues):
                said, other = self._new[number], self._cues[n - 1]
                if words_of(other) == said.source and not {number, n} <= set(sentence.cues):
                    found.setdefault(n, self._correction(other, said.text, said.origin))
        return found

    def _kept(self, number: int) -> Correction:
        source, content = self._cues[number - 1], self._contents[number]
        correction = self._correction(source, text_of(replace(source, content=content)), KEPT)
        return replace(correction, format=self._script.document.format, runs=tuple(content.runs()))

    def _source_of(self, output_cue: int) -> Cue:
        return self._cues[self._finished.source_cue(output_cue) - 1]

    def _correction(self, source: Cue, text: str, origin: str) -> Correction:
        same = [cue.number for cue in self._by_words[words_of(source)]]
        place = same.index(source.number), len(same)
        return Correction(
            words_of(source),
            place,
            source.start_ms,
            text,
            origin,
            neighbours_of(source, self._cues),
        )
