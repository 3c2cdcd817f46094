"""An episode in progress: what its decisions so far add up to."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from subtroupe.events.assignments import Passage
from subtroupe.events.entries import Memory
from subtroupe.events.stored import (
    Briefed,
    CaughtUp,
    Decision,
    Edited,
    Judged,
    Remembered,
    Revised,
    Segmented,
)
from subtroupe.events.values import AcceptedLine, Link, Notes, Pointer, Scene, Wish
from subtroupe.projections.dependencies import basis_of
from subtroupe.projections.memory import as_of, merged
from subtroupe.projections.relevance import for_passage, terms_in
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import uses

TOOL_REACH = 8  # The neighbours on each side that a translator may ask to see.


class Transcript:
    """Passages touch only their own sentences, so the order of their finishing leaves no trace."""

    def __init__(
        self,
        segmented: Segmented,
        memory: Memory,
        notes: Notes | None = None,
        links: Sequence[Link] = (),
        wishes: Mapping[int, Wish] = {},
        speakers: Mapping[int, str] = {},
    ) -> None:
        self.episode = segmented.work.episode
        self.sentences = segmented.sentences
        self.reused = segmented.reused
        self.memory = memory
        self.translations = {number: line.text for number, line in self.reused.items()}
        self.first_accepted: dict[int, str] = {}
        self.rewrites: Counter[int] = Counter()
        self._redone = segmented.redone
        self._is_briefed = notes is not None
        self._summary = notes.summary if notes else ""
        self._scenes: dict[int, Scene] = {}  # By each sentence in the scene.
        self._speakers = {s.id: s.speaker for s in self.sentences if s.speaker} | dict(speakers)
        self._pointers: defaultdict[int, list[Pointer]] = defaultdict(list)
        self._links, self._wishes = links, wishes
        self._note(notes or Notes(), [sentence.id for sentence in self.sentences])

    def apply(self, decision: Decision) -> None:
        if isinstance(decision, Briefed):
            self._is_briefed |= not decision.failure
            notes = Notes(decision.scenes, decision.pointers, decision.speakers)
            self._note(notes, decision.work.sentences)
        elif isinstance(decision, Remembered):
            self.memory = merged(self.memory, decision.added)
            self._summary = decision.added.story or self._summary
        elif isinstance(decision, CaughtUp):
            self.memory = merged(decision.memory, self.memory)  # The earlier episode's word wins.
            self._links = decision.links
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

    @property
    def notes(self) -> Notes | None:
        """In story order, whichever part was briefed first."""
        scenes = tuple(dict.fromkeys(self._scenes[number] for number in sorted(self._scenes)))
        pointers = tuple(p for number in sorted(self._pointers) for p in self._pointers[number])
        speakers = dict(sorted(self._speakers.items()))
        return Notes(scenes, pointers, speakers, self._summary) if self._is_briefed else None

    def whole(self) -> Passage:
        return Passage((), self.sentences, (), dict(self.translations), self.memory)

    def passage(self, sentences: Sequence[Sentence], context: int) -> Passage:
        """These sentences with their neighbours, as things stand. A request shows `context`."""
        first, last, reach = sentences[0].id, sentences[-1].id, max(context, TOOL_REACH)
        before = self.sentences[max(first - 1 - reach, 0) : first - 1]
        after = self.sentences[last : last + reach]
        ids = [sentence.id for sentence in sentences]
        scenes = tuple(dict.fromkeys(self._scenes[n] for n in ids if n in self._scenes))
        known = [sentence.id for sentence in (*before, *sentences, *after)]
        speakers = {number: self._speakers[number] for number in known if number in self._speakers}
        shown = [s for s in (*before, *after) if first - context <= s.id <= last + context]
        present = (name for n, name in speakers.items() if first - context <= n <= last + context)
        notes = "\n".join([*(scene.note for scene in scenes), *present])
        return Passage(
            before=before,
            sentences=tuple(sentences),
            after=after,
            translations={n: self.translations[n] for n in known if n in self.translations},
            memory=for_passage(self.memory, self.episode, sentences, shown, notes),
            scenes=scenes,
            pointers=tuple(pointer for n in ids for pointer in self._pointers.get(n, ())),
            speakers=speakers,
            links=tuple(self._worded(a) for a in self._links if a.touches(self.episode, ids)),
            wishes={number: self._wishes[number] for number in ids if number in self._wishes},
        )

    def accepted_lines(self, take: str) -> dict[int, AcceptedLine]:
        """By sentence."""
        return {
            s.id: replace(self.reused[s.id], cues=s.all_cues)
            if s.id in self.reused
            else self._accepted(s, take)
            for s in self.sentences
            if s.id in self.translations
        }

    def _note(self, notes: Notes, ids: Sequence[int]) -> None:
        self._speakers = notes.speakers | self._speakers
        starts, scene = {scene.first: scene for scene in notes.scenes}, None
        for number in ids:
            if scene := starts.get(number, scene):
                self._scenes[number] = scene
        for pointer in notes.pointers:
            self._pointers[pointer.id].append(pointer)

    def _worded(self, link: Link) -> Link:
        if link.set_up.episode != self.episode:
            return link
        wording = self.translations.get(link.set_up.sentence, "")
        return replace(link, set_up=replace(link.set_up, wording=wording))

    def _accepted(self, sentence: Sentence, take: str) -> AcceptedLine:
        number, text = sentence.id, self.translations[sentence.id]
        speaker, *others = (self._speakers.get(n, "") for n in (number, number - 1, number + 1))
        people = tuple(dict.fromkeys([speaker, *filter(None, others)]))
        memory = as_of(self.memory, self.episode, sentence.cues[0])
        # A ban that the troupe could not keep has had its try.
        basis = {ban.key: ban.target for ban in memory.bans if uses(text, ban.target)}
        basis |= basis_of(sentence.text, people, memory)
        for link in self._links:
            if link.set_up.is_at(self.episode, number):
                basis[f"link:{link.kind}"] = link.pay_off.episode
        return AcceptedLine(
            source=sentence.text,
            text=text,
            terms={term.source: term.target for term in terms_in(sentence.text, memory.terms)},
            take=take,
            sentence=number,
            cues=sentence.all_cues,
            people=people if any(people) else (),
            basis=basis,
            redone=self._redone.get(number, ""),
        )
