"""An episode in progress: what its decisions so far add up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from subtroupe.events.assignments import Passage
from subtroupe.events.stored import (
    Briefed,
    Decision,
    Edited,
    Judged,
    Remembered,
    Revised,
    Segmented,
)
from subtroupe.events.values import AcceptedLine, Memory, Pointer, Scene
from subtroupe.projections.memory import for_passage, merged, terms_in
from subtroupe.subtitles.script import Sentence


class Transcript:
    """Passages touch only their own sentences, so the order of their finishing leaves no trace."""

    def __init__(self, segmented: Segmented, memory: Memory) -> None:
        self.episode = segmented.work.episode
        self.sentences = segmented.sentences
        self.reused = segmented.reused
        self.memory = memory
        self.translations = {number: line.text for number, line in self.reused.items()}
        self.first_accepted: dict[int, str] = {}
        self.rewrites: Counter[int] = Counter()
        self._scenes: dict[int, Scene] = {}  # By each sentence in the scene.
        self._speakers = {s.id: s.speaker for s in self.sentences if s.speaker}
        self._pointers: defaultdict[int, list[Pointer]] = defaultdict(list)

    def apply(self, decision: Decision) -> None:
        if isinstance(decision, Briefed):
            self._speakers = decision.speakers | self._speakers
            starts = {scene.first: scene for scene in decision.scenes}
            scene = None
            for number in decision.work.sentences:
                if scene := starts.get(number, scene):
                    self._scenes[number] = scene
            for pointer in decision.pointers:
                self._pointers[pointer.id].append(pointer)
        elif isinstance(decision, Remembered):
            self.memory = merged(self.memory, decision.added)
        elif isinstance(decision, Judged):
            for verdict in decision.verdicts:
                if verdict.candidates:
                    self.translations[verdict.sentence] = verdict.candidates[0].text
        elif isinstance(decision, Edited):
            for change in decision.changes:
                self.translations[change.sentence] = change.after
                if isinstance(decision, Revised):
                    self.first_accepted.setdefault(change.sentence, change.before)
                    self.rewrites[change.sentence] += 1

    def passage(self, sentences: Sequence[Sentence], context: int) -> Passage:
        """These sentences with `context` neighbours on each side, as things stand now."""
        first, last = sentences[0].id, sentences[-1].id
        before = self.sentences[max(first - 1 - context, 0) : first - 1]
        after = self.sentences[last : last + context]
        ids = [sentence.id for sentence in sentences]
        scenes = tuple(dict.fromkeys(self._scenes[n] for n in ids if n in self._scenes))
        shown = [sentence.id for sentence in (*before, *sentences, *after)]
        speakers = {number: self._speakers[number] for number in shown if number in self._speakers}
        notes = "\n".join([*(scene.note for scene in scenes), *speakers.values()])
        return Passage(
            before=before,
            sentences=tuple(sentences),
            after=after,
            translations={n: self.translations[n] for n in shown if n in self.translations},
            memory=for_passage(self.memory, self.episode, sentences, notes),
            scenes=scenes,
            pointers=tuple(pointer for n in ids for pointer in self._pointers.get(n, ())),
            speakers=speakers,
        )

    def accepted_lines(self, take: str) -> tuple[AcceptedLine, ...]:
        return tuple(
            self.reused.get(s.id)
            or AcceptedLine(s.text, self.translations[s.id], _terms(s, self.memory), take, s.id)
            for s in self.sentences
            if s.id in self.translations
        )


def reusable_lines(
    sentences: Sequence[Sentence], earlier: Sequence[AcceptedLine], memory: Memory
) -> dict[int, AcceptedLine]:
    """The earlier lines whose source and locked terms are unchanged, by the sentence they serve.

    They are matched in sequence, since two cues that both say "Fine." may need different words.
    """
    old, new = [line.source for line in earlier], [sentence.text for sentence in sentences]
    locked = {term.source: term.target for term in memory.terms}
    return {
        sentence.id: line
        for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        for line, sentence in zip(earlier[i : i + size], sentences[j : j + size], strict=True)
        if all(locked.get(source, target) == target for source, target in line.terms.items())
    }


def _terms(sentence: Sentence, memory: Memory) -> dict[str, str]:
    return {term.source: term.target for term in terms_in(sentence.text, memory.terms)}
