"""The events that the workflow sends to roles. They carry all that a role needs to know.

They are not stored: replay derives them again, and each decision names their causes.
"""

from typing import Generic, TypeVar

import msgspec

from subtroupe.events.entries import Example, Idiom, Memory
from subtroupe.events.stored import (
    Assessed,
    Briefed,
    Decision,
    Drafted,
    EpisodeRead,
    EpisodeStarted,
    Exemplified,
    Judged,
    LearningStarted,
    Linked,
    Proposed,
    Refined,
    Remembered,
    Revised,
    Routed,
    ScoringStarted,
    Weighed,
    WordsStarted,
)
from subtroupe.events.values import (
    Beat,
    Candidate,
    DictionaryUse,
    Link,
    Pointer,
    Policy,
    Preset,
    Route,
    Scene,
    Wish,
    Work,
)
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.script import Sentence

Result = TypeVar("Result", bound=Decision)


class Job(msgspec.Struct, frozen=True):
    """What holds for every assignment of one take."""

    series: str
    take: str
    title: str
    source_language: str
    model: str
    preset: Preset
    policy: Policy
    norms: Norms
    web: str = ""
    dictionary: DictionaryUse = "off"
    video: str = ""
    allowance_usd: float | None = None  # What the take may still spend, within the run's budget.

    @classmethod
    def of(
        cls,
        series: str,
        take: str,
        started: EpisodeStarted | LearningStarted | ScoringStarted | WordsStarted,
    ) -> "Job":
        return cls(
            series=series,
            take=take,
            title=started.title,
            source_language=started.source_language,
            model=started.model,
            preset=started.preset,
            policy=started.policy,
            norms=started.norms,
            web=started.web if isinstance(started, EpisodeStarted) else "",
            dictionary="off" if isinstance(started, ScoringStarted) else started.dictionary,
            video=started.video if isinstance(started, EpisodeStarted) else "",
        )


class Passage(msgspec.Struct, frozen=True):
    """Some sentences, their neighbours, and what is known about them."""

    before: tuple[Sentence, ...]
    sentences: tuple[Sentence, ...]
    after: tuple[Sentence, ...]
    translations: dict[int, str]  # Those accepted so far.
    memory: Memory
    scenes: tuple[Scene, ...] = ()
    pointers: tuple[Pointer, ...] = ()
    speakers: dict[int, str] = {}
    links: tuple[Link, ...] = ()
    wishes: dict[int, Wish] = {}
    senses: tuple[Idiom, ...] = ()  # That its translators have taken from the dictionary.
    to_look_up: dict[int, tuple[str, ...]] = {}  # As the router has it.

    def sentence(self, sentence_id: int) -> Sentence:
        return self.sentences[sentence_id - self.sentences[0].id]


class Order(msgspec.Struct, Generic[Result], frozen=True):
    job: Job
    work: Work  # Names the role.


class Assignment(Order[Result], frozen=True):
    """Its work says which of the passage's sentences to work on."""

    passage: Passage
    causes: tuple[str, ...]


class Read(Assignment[EpisodeRead], frozen=True):
    basis: str


class FindLinks(Assignment[Linked], frozen=True):
    basis: str
    beats: tuple[Beat, ...]  # What the passage's lines may be linked to, in story order.


class Brief(Assignment[Briefed], frozen=True):
    pass


class Remember(Assignment[Remembered], frozen=True):
    """The passage holds the episode's whole memory so far, and the translations just accepted."""

    proposals: tuple[Memory, ...]


class ChooseRoutes(Assignment[Routed], frozen=True):
    pass


class Draft(Assignment[Drafted], frozen=True):
    to_beat: dict[int, Candidate]  # In a rescue: the best so far, with its critique.
    tools: tuple[str, ...] = ()
    flagged: dict[int, Route] = {}  # Those with words to look up, or that need picture or sound.


class Exemplify(Assignment[Exemplified], frozen=True):
    items: dict[int, NewWord]


class Weigh(Assignment[Weighed], frozen=True):
    new_words: dict[int, tuple[NewWord, ...]]


class Judge(Assignment[Judged], frozen=True):
    candidates: tuple[Candidate, ...]  # Those of an earlier attempt come with their scores.


class Assess(Assignment[Assessed], frozen=True):
    """The passage is a window of a finished file."""


class Refine(Assignment[Refined], frozen=True):
    best: dict[int, Candidate]


class Revise(Assignment[Revised], frozen=True):
    first_accepted: dict[int, str]  # Before any revision.
    rewrites: dict[int, int]


class Case(msgspec.Struct, frozen=True):
    """A sentence of a trial, and how its first drafts were marked."""

    sentence: Sentence
    route: Route
    candidates: tuple[Candidate, ...]
    corrected: str = ""
    before: str = ""  # The sentence before it.


class Propose(Assignment[Proposed], frozen=True):
    cases: tuple[Case, ...]
    corrections: tuple[Example, ...]  # Of sentences that are not among the cases.
    tool_uses: dict[str, int]
    rejected: tuple[str, ...]  # The changes that the gate has turned down.
