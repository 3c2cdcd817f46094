"""The events that the workflow sends to roles. They carry all that a role needs to know.

They are not stored: replay derives them again, and each decision names their causes.
"""

from typing import Generic, TypeVar

import msgspec

from subtroupe.events.entries import Memory
from subtroupe.events.stored import (
    Briefed,
    Decision,
    Drafted,
    EpisodeRead,
    Judged,
    Linked,
    Refined,
    Remembered,
    Revised,
    Routed,
)
from subtroupe.events.values import Beat, Candidate, Link, Pointer, Policy, Preset, Scene, Work
from subtroupe.subtitles.norms import Norms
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

    def sentence(self, sentence_id: int) -> Sentence:
        return self.sentences[sentence_id - self.sentences[0].id]


class Assignment(msgspec.Struct, Generic[Result], frozen=True):
    job: Job
    work: Work  # Names the role, and which of the passage's sentences it is to work on.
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


class Judge(Assignment[Judged], frozen=True):
    candidates: tuple[Candidate, ...]  # Those of an earlier attempt come with their scores.


class Refine(Assignment[Refined], frozen=True):
    best: dict[int, Candidate]


class Revise(Assignment[Revised], frozen=True):
    first_accepted: dict[int, str]  # Before any revision.
    rewrites: dict[int, int]
