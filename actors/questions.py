"""What roles ask the gateway, and what comes back. Every engine answers all of these.

An answer's type is also the schema that a chat model is held to, so it has one fixed shape.
"""

from typing import Any, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from subtroupe.events.assignments import Case, Job, Passage
from subtroupe.events.entries import Citation, Example, Form, Gender
from subtroupe.events.lessons import Standing
from subtroupe.events.values import Beat, Candidate, Finding, LinkKind, Pointer, Route, Scene, Work
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.scoring.submqm import JudgedType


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
    aliases: tuple[str, ...] = ()
    first: int = 0  # The line that tells the gender.


class ProposedFact(Struct, frozen=True):
    subject: str
    text: str
    first: int = 0  # The line that tells it.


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
    facts: tuple[ProposedFact, ...] = ()
    idioms: tuple[ProposedTerm, ...] = ()
    addresses: tuple[ProposedAddress, ...] = ()
    scenes: tuple[Scene, ...] = ()
    pointers: tuple[Pointer, ...] = ()


class ProposedBeat(Struct, frozen=True):
    id: int
    summary: str
    importance: int


class ReadAnswer(Struct, frozen=True):
    beats: tuple[ProposedBeat, ...]


class ProposedLink(Struct, frozen=True):
    id: int
    beat: str
    kind: LinkKind
    keep: str


class LinkAnswer(Struct, frozen=True):
    links: tuple[ProposedLink, ...]


class Line(Struct, frozen=True):
    id: int
    text: str


class DraftAnswer(Struct, frozen=True):
    lines: tuple[Line, ...]
    new_terms: tuple[Rendering, ...] = ()


class ProposedSense(Struct, frozen=True):
    source: str
    entry: str
    meaning: str
    target: str


class SearchedDraft(DraftAnswer, frozen=True):
    senses: tuple[ProposedSense, ...] = ()


class AidedDraft(SearchedDraft, frozen=True):
    """With what the translator's tools turned up. No model is asked for this shape."""

    facts: tuple[ProposedFact, ...] = ()
    entries: tuple[Citation, ...] = ()


class Spot(Struct, frozen=True):
    word: str  # As the line has it.
    is_slang: bool  # Otherwise the language's word list merely lacks it.


class SpotAnswer(Struct, frozen=True):
    spots: dict[int, tuple[Spot, ...]]


class MarkedTranslation(Line, frozen=True):
    spans: tuple[str, ...]


class ExampleAnswer(Struct, frozen=True):
    lines: tuple[MarkedTranslation, ...]


class WeighedLine(Struct, frozen=True):
    id: int
    why: str
    score: float


class WeighAnswer(Struct, frozen=True):
    lines: tuple[WeighedLine, ...]


class Mark(Struct, frozen=True, rename={"critique": "why"}):
    critique: str  # Before the score, so that a model has looked before it marks.
    score: float


class MarkedLine(Struct, frozen=True):
    id: int
    marks: tuple[Mark, ...]  # In the order of the options.


class JudgeAnswer(Struct, frozen=True):
    lines: tuple[MarkedLine, ...]


class RefineAnswer(Struct, frozen=True):
    lines: tuple[Line, ...]
    losses: tuple[Line, ...] = ()  # What shortening a line has cost in meaning.


class RevisedLine(Line, frozen=True):
    note: str = ""


class ReviseAnswer(Struct, frozen=True):
    changes: tuple[RevisedLine, ...]


class ReportedError(Struct, frozen=True):
    id: int
    quote: str
    note: str
    type: JudgedType
    severity: Literal["minor", "major"]


class AssessmentAnswer(Struct, frozen=True):
    errors: tuple[ReportedError, ...]
    accuracy: float
    naturalness: float
    vividness: float


class RuleEdit(Struct, frozen=True):
    reason: str
    translators: tuple[str, ...]
    rule: str  # Empty, to delete one.
    replaces: str = ""  # A rule's label.


def rule_label(translator: str, place: int) -> str:
    return f"{translator}-{place + 1}"


class RouteEdit(Struct, frozen=True):
    reason: str
    route: str
    translators: tuple[str, ...]
    tools: tuple[str, ...]


class ProposalAnswer(Struct, frozen=True):
    rule_edits: tuple[RuleEdit, ...] = ()
    route_edits: tuple[RouteEdit, ...] = ()


class Option(Struct, frozen=True):
    """A candidate as the judge's model sees it: without its author."""

    label: str
    text: str
    findings: tuple[Finding, ...]


Answer = TypeVar("Answer")


class _Retryable(Struct, frozen=True, kw_only=True):
    turned_down: dict[int, str] = {}  # Why the last answer was of no use, by sentence or else at 0.


class Inquiry(_Retryable, Generic[Answer], frozen=True):
    job: Job
    work: Work


class Consultation(Inquiry[Answer], frozen=True):
    """One that is not about dialogue to translate, and that only a chat model can answer."""

    prompts: tuple[str, ...]
    fields: dict[str, Any]
    answer: type[Answer]
    reply_tokens: int


class Question(Inquiry[Answer], frozen=True):
    passage: Passage


class BriefQuestion(Question[BriefAnswer], frozen=True):
    pass


class ReadQuestion(Question[ReadAnswer], frozen=True):
    pass


class LinkQuestion(Question[LinkAnswer], frozen=True):
    beats: dict[str, Beat]  # By the label that the answer names them with.


class DraftQuestion(Question[DraftAnswer], frozen=True):
    to_beat: dict[int, Candidate]
    tools: tuple[str, ...] = ()
    flagged: dict[int, Route] = {}


class SpotQuestion(Question[SpotAnswer], frozen=True):
    """The dictionary answers it, whichever the engine."""


class ExampleQuestion(Question[ExampleAnswer], frozen=True):
    new_words: dict[int, tuple[NewWord, ...]]


class WeighQuestion(Question[WeighAnswer], frozen=True):
    new_words: dict[int, tuple[NewWord, ...]]


class JudgeQuestion(Question[JudgeAnswer], frozen=True):
    options: dict[int, tuple[Option, ...]]


class RefineQuestion(Question[RefineAnswer], frozen=True):
    best: dict[int, Candidate]


class ReviseQuestion(Question[ReviseAnswer], frozen=True):
    findings: dict[int, tuple[Finding, ...]]


class AssessmentQuestion(Question[AssessmentAnswer], frozen=True):
    pass


class ProposalQuestion(Question[ProposalAnswer], frozen=True):
    standings: tuple[Standing, ...]
    weak: tuple[str, ...]  # The translators whose rules may change.
    cases: tuple[Case, ...]
    corrections: tuple[Example, ...]
    tool_uses: dict[str, int]
    rejected: tuple[str, ...]


class Answered(Struct, Generic[Answer], frozen=True):
    answer: Answer | None
    failure: str  # Why there is no answer.
    calls: tuple[str, ...]  # The ids of the calls behind it, all committed to the log.


class Model(Protocol):
    async def ask(self, question: Inquiry[Answer]) -> Answered[Answer]: ...

    async def rival_leads(self, texts: list[str], language: str) -> list[float]:
        """How much likelier each text is to be in some other language."""
