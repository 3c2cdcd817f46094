"""What a reviewer has done to one episode in one language, less what they have undone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from subtroupe.events.stored import Approved, Corrected, Reviewed, SentBack, Undone
from subtroupe.events.values import AcceptedLine, Wish
from subtroupe.subtitles.corrections import Correction, place_corrections
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.script import Sentence


@dataclass(frozen=True)
class Step:
    number: int
    event: Reviewed
    editions: int  # That were finished before it.
    corrections: tuple[Correction, ...]  # Those of its cues that have not been undone.

    @property
    def changes_words(self) -> bool:
        return not isinstance(self.event, Approved)


@dataclass
class Steps:
    _all: list[Step] = field(default_factory=list)

    def apply(self, event: Reviewed, editions: int) -> None:
        if isinstance(event, Undone):
            step = self._all[event.step]
            left = tuple(each for each in step.corrections if each not in event.corrections)
            self._all[event.step] = replace(step, corrections=left)
        else:
            self._all.append(Step(len(self._all), event, editions, event.corrections))

    @property
    def standing(self) -> list[Step]:
        return [step for step in self._all if step.corrections]

    @property
    def corrections(self) -> tuple[Correction, ...]:
        found: list[Correction] = []
        for step in self.standing:
            if isinstance(step.event, Corrected):
                found += step.corrections
            elif isinstance(step.event, SentBack):
                found = [each for each in found if each not in step.event.withdrawn]
        return tuple(found)

    def wishes(self, cues: Sequence[Cue], sentences: Sequence[Sentence]) -> dict[int, Wish]:
        """By sentence. They hold for every later translation of it."""
        wishes: dict[int, Wish] = {}
        for request in self._requests():
            placed = place_corrections(request.corrections, cues)
            texts = {line.source: line.text for line in request.lines}
            for sentence in (s for s in sentences if s.cues[0] in placed and s.text in texts):
                had = wishes.get(sentence.id, Wish())
                wishes[sentence.id] = Wish(
                    _with(had.notes, request.note), _with(had.turned_down, texts[sentence.text])
                )
        return wishes

    def sent_back(self, lines: Sequence[AcceptedLine]) -> dict[int, str]:
        """By its place, why each of these lines is still owed a new translation."""
        reasons = {_identity(a): _reason(a, r.note) for r in self._requests() for a in r.lines}
        owed = ((place, line, reasons.get(_identity(line))) for place, line in enumerate(lines))
        return {place: reason for place, line, reason in owed if reason and reason != line.redone}

    def _requests(self) -> Iterator[SentBack]:
        return (step.event for step in self.standing if isinstance(step.event, SentBack))


def _reason(line: AcceptedLine, note: str) -> str:
    """Never the one that the line has already, which would pass for an answer to this request."""
    first, second = (
        f"you sent it back{again}" + f": {note}" * bool(note) for again in ("", " again")
    )
    return second if line.redone == first else first


def _identity(line: AcceptedLine) -> tuple[object, ...]:
    return line.take, line.sentence, line.source, line.text


def _with(texts: tuple[str, ...], text: str) -> tuple[str, ...]:
    return (*(other for other in texts if other != text), text) if text else texts
