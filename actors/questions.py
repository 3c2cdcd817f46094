"""What roles ask the gateway, and what comes back. Every engine answers all of these.

An answer's type is also the schema that a chat model is held to, so it has one fixed shape.
"""

from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from subtroupe.events.assignments import Job, Passage
from subtroupe.events.values import Candidate, Finding, Form, Gender, Pointer, Scene, Work


class Rendering(Struct, frozen=True):
    source: str
    target: str


class ProposedTerm(Rendering, frozen=True):
    note: str = ""


class ProposedCharacter(Struct, frozen=True):
    name: str
    target: str
    gender: Gender = "unknown"
    voice: str = ""


class ProposedAddress(Struct, frozen=True):
    speaker: str
    listener: str
    form: Form
    first: int


class Speaker(Struct, frozen=True):
    name: str
    lines: tuple[int, ...]


class BriefAnswer(Struct, frozen=True):
    profile: str = ""
    summary: str = ""
    characters: tuple[ProposedCharacter, ...] = ()
    speakers: tuple[Speaker, ...] = ()
    terms: tuple[ProposedTerm, ...] = ()
    addresses: tuple[ProposedAddress, ...] = ()
    scenes: tuple[Scene, ...] = ()
    pointers: tuple[Pointer, ...] = ()


class Line(Struct, frozen=True):
    id: int
    text: str


class DraftAnswer(Struct, frozen=True):
    lines: tuple[Line, ...]
    new_terms: tuple[Rendering, ...] = ()


class Mark(Struct, frozen=True):
    option: str
    critique: str  # Before the score, so that a model has looked before it marks.
    score: float


class MarkedLine(Struct, frozen=True):
    id: int
    marks: tuple[Mark, ...]


class JudgeAnswer(Struct, frozen=True):
    lines: tuple[MarkedLine, ...]


class RefinedLine(Line, frozen=True):
    lost: str = ""  # What shortening it has cost in meaning.


class RefineAnswer(Struct, frozen=True):
    lines: tuple[RefinedLine, ...]


class RevisedLine(Line, frozen=True):
    note: str = ""


class ReviseAnswer(Struct, frozen=True):
    changes: tuple[RevisedLine, ...]


class Option(Struct, frozen=True):
    """A candidate as the judge's model sees it: without its author."""

    label: str
    text: str
    findings: tuple[Finding, ...]


Answer = TypeVar("Answer")


class _Retryable(Struct, frozen=True, kw_only=True):
    turned_down: dict[int, str] = {}  # Why the last answer for each sentence could not be used.


class Question(_Retryable, Generic[Answer], frozen=True):
    job: Job
    work: Work
    passage: Passage


class BriefQuestion(Question[BriefAnswer], frozen=True):
    pass


class DraftQuestion(Question[DraftAnswer], frozen=True):
    to_beat: dict[int, Candidate]


class JudgeQuestion(Question[JudgeAnswer], frozen=True):
    options: dict[int, tuple[Option, ...]]


class RefineQuestion(Question[RefineAnswer], frozen=True):
    best: dict[int, Candidate]


class ReviseQuestion(Question[ReviseAnswer], frozen=True):
    findings: dict[int, tuple[Finding, ...]]


class Answered(Struct, Generic[Answer], frozen=True):
    answer: Answer | None
    failure: str  # Why there is no answer.
    calls: tuple[str, ...]  # The ids of the calls behind it, all committed to the log.


class Model(Protocol):
    async def ask(self, question: Question[Answer]) -> Answered[Answer]: ...

    async def rival_leads(self, texts: list[str], language: str) -> list[float]:
        """How much likelier each text is to be in some other language."""
