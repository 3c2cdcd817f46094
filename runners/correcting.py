"""From the cues of an output that the user has changed to corrections of its source's cues."""

from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from itertools import product

from msgspec.structs import replace

from subtroupe.events.stored import EpisodeFinished
from subtroupe.events.values import AcceptedLine
from subtroupe.projections.reuse import lines_by_sentence
from subtroupe.runners.fitting import contents_of
from subtroupe.subtitles.corrections import (
    EDITED,
    KEPT,
    PICKED,
    TYPED,
    Anchors,
    Correction,
    letters_of,
    place_corrections,
    text_of,
    undirected,
    words_of,
)
from subtroupe.subtitles.delivery import Delivery
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.inline_tags import to_tagged
from subtroupe.subtitles.script import Script, Sentence
from subtroupe.subtitles.styled import LOOKS, Mark, Styled
from subtroupe.subtitles.writing import typed_content


def cues_with(cues: AbstractSet[int], sentences: Sequence[Sentence]) -> set[int]:
    """These cues, and the others of their sentences."""
    touched = (sentence for sentence in sentences if not cues.isdisjoint(sentence.all_cues))
    return {*cues, *(number for sentence in touched for number in sentence.all_cues)}


class Corrector:
    def __init__(
        self, script: Script, finished: EpisodeFinished, earlier: Sequence[Correction]
    ) -> None:
        self._script, self._finished = script, finished
        self._cues = script.document.cues
        self._anchors = Anchors(self._cues)
        self._earlier = place_corrections(earlier, self._cues)
        self._lines = lines_by_sentence(script.sentences, finished.lines)
        self._new: dict[int, Correction] = {}

    def picked(self, sentence: Sentence, text: str) -> None:
        """A whole sentence, which is cut into its cues as a model's would be."""
        line = self._lines.get(sentence.id) or AcceptedLine(sentence.text, "", {}, "", sentence.id)
        lines = self._lines | {sentence.id: replace(line, text=text)}
        contents = contents_of(self._script, lines, (), set(sentence.all_cues))
        self._new |= {n: self._as_it_is(n, contents[n], PICKED) for n in sentence.all_cues}

    def typed(self, output_cue: int, text: str, own: Mapping[str, Mark]) -> None:
        """`own` is the markup that it may name by such tags as <m1>."""
        source = self._source_of(output_cue)
        if any(f"<{name}>" in text for name in own):
            content = typed_content(source, text, self._script, own)
            self._new[source.number] = self._as_it_is(source.number, content, TYPED)
        else:
            self._new[source.number] = self._anchors.at(source.number, text, TYPED)

    def edited(self, output_cue: int, theirs: Cue, edits: Edits) -> bool:
        """Whether it could be taken in."""
        source, lines = self._source_of(output_cue), theirs.content.split("\n")
        if self._finished.delivery.bilingual and (ours := self._contents({source.number})):
            below = set(map(letters_of, source.content.text.split("\n")))
            below -= set(map(letters_of, ours[source.number].text.split("\n")))
            if not below < {letters_of(line.text) for line in lines}:
                return False
            lines = [line for line in lines if letters_of(line.text) not in below]
        theirs = replace(theirs, content=Styled.join("\n", lines))
        correction = self._anchors.at(source.number, text_of(theirs), EDITED)
        # In TTML a cue's markup may name styles that only their file has.
        spelling = edits.theirs.format
        is_portable = spelling != "ttml" or edits.are_only_words
        runs = tuple(theirs.content.runs())
        self._new[source.number] = (
            replace(correction, format=spelling, runs=runs) if is_portable else correction
        )
        return True

    def conclude(self) -> tuple[Correction, ...]:
        """The new ones, with the other cues of their sentences, which must go on fitting them."""
        found = self._in_repeats() | self._new
        while True:
            others = (
                cues_with(found.keys(), self._script.sentences)
                - found.keys()
                - self._earlier.keys()
            )
            if not (unpinned := self._contents(others)):
                self._earlier, self._new = self._earlier | found, {}
                return tuple(found[number] for number in sorted(found))
            found |= {n: self._as_it_is(n, content, KEPT) for n, content in unpinned.items()}

    def _contents(self, cues: AbstractSet[int]) -> dict[int, Styled]:
        return contents_of(self._script, self._lines, list(self._earlier.values()), cues)

    def _in_repeats(self) -> dict[int, Correction]:
        """For the layers and frames that show the same words as a corrected cue."""
        found: dict[int, Correction] = {}
        for sentence in (sentence for sentence in self._script.sentences if sentence.repeats):
            for number, n in product(self._new.keys() & sentence.all_cues, sentence.all_cues):
                said, other = self._new[number], self._cues[n - 1]
                if words_of(other) == said.source and not {number, n} <= set(sentence.cues):
                    found.setdefault(n, self._anchors.at(n, said.text, said.origin))
        return found

    def _as_it_is(self, number: int, content: Styled, origin: str) -> Correction:
        source = self._cues[number - 1]
        correction = self._anchors.at(
            source.number, text_of(replace(source, content=content)), origin
        )
        return replace(correction, format=self._script.document.format, runs=tuple(content.runs()))

    def _source_of(self, output_cue: int) -> Cue:
        return self._cues[self._finished.source_cue(output_cue) - 1]


def without_source(cue: Cue, source: Cue) -> Cue:
    """Of a bilingual file, whose cues have the source's lines below the translation's."""
    below = set(map(letters_of, source.content.text.split("\n")))
    first, *others = cue.content.split("\n")
    kept = [first, *(line for line in others if letters_of(line.text) not in below)]
    return replace(cue, content=Styled.join("\n", kept))


def with_inner_markup(cue: Cue, delivery: Delivery) -> tuple[str, dict[str, Mark]]:
    """Its words with tags for colours, karaoke and the like, if it has any, and what those mean."""
    if cue.content.is_uniform or delivery.format or delivery.bilingual:
        return "", {}
    tagged, marks = to_tagged(cue.content.without(cue.content.outer_marks()))
    own = {name: mark for name, mark in marks.items() if name not in LOOKS}
    return (undirected(tagged), own) if own else ("", {})
