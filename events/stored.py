"""The events that the log keeps. Tags and field names are a stored format: see docs/log.md."""

from typing import ClassVar

import msgspec

from subtroupe.events.digest import digest
from subtroupe.events.values import (
    AcceptedLine,
    Candidate,
    Change,
    Finding,
    Memory,
    Pointer,
    Policy,
    Preset,
    Rejection,
    Reply,
    Route,
    Scene,
    Term,
    Verdict,
    Work,
)
from subtroupe.subtitles.delivery import Delivery
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.script import Sentence


class Event(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    version: ClassVar[int] = 1
    causes: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        """Named by content, so an event that is delivered twice is stored once."""
        return digest(self)


class RunStarted(Event, frozen=True, tag="run_started"):
    run: str
    series: str
    code_version: str
    model: str
    base_url: str | None
    preset: str
    budget_usd: float


class RedoOrdered(Event, frozen=True, tag="redo_ordered"):
    """The first edition of each episode, by language, that counts from now on."""

    editions: dict[str, dict[str, int]]


class EpisodeStarted(Event, frozen=True, tag="episode_started"):
    """Everything but the replies that one translation of an episode depends on.

    Its id names the take. The same inputs give the same take, which is how a run resumes.
    """

    title: str
    episode: str
    edition: int
    source_language: str
    language: str
    source: str
    model: str
    preset: Preset
    policy: Policy
    norms: Norms
    memory: Memory
    earlier_lines: tuple[AcceptedLine, ...]
    code_version: str
    delivery: Delivery = Delivery()


class ModelCalled(Event, frozen=True, tag="model_called"):
    work: Work
    model: str
    request_hash: str
    request: object  # As it was sent.
    response: str  # As it came back.
    reply: Reply
    usd: float
    seconds: float

    @property
    def id(self) -> str:
        return call_id(self.work, self.request_hash)


def call_id(work: Work, request_hash: str) -> str:
    """Known before the call, so that a reply can be looked up instead of bought again."""
    return digest(work.name, request_hash)


class Decision(Event, frozen=True):
    work: Work


class Segmented(Decision, frozen=True, tag="segmented"):
    sentences: tuple[Sentence, ...]
    reused: dict[int, AcceptedLine]


class Briefed(Decision, frozen=True, tag="briefed"):
    proposed: Memory
    scenes: tuple[Scene, ...]
    pointers: tuple[Pointer, ...]
    speakers: dict[int, str]  # By sentence, where the text tells.
    failure: str = ""


class Remembered(Decision, frozen=True, tag="remembered"):
    added: Memory
    overruled: tuple[Term, ...]  # Renderings that lost to one locked earlier in the story.


class Recalled(Decision, frozen=True, tag="recalled"):
    """The memory given to everyone who works on a passage."""

    memory: Memory


class Routed(Decision, frozen=True, tag="routed"):
    routes: tuple[Route, ...]


class Drafted(Decision, frozen=True, tag="drafted"):
    candidates: tuple[Candidate, ...]
    terms: tuple[Term, ...]
    rejections: tuple[Rejection, ...]


class Judged(Decision, frozen=True, tag="judged"):
    verdicts: tuple[Verdict, ...]
    rejections: tuple[Rejection, ...]


class Edited(Decision, frozen=True):
    changes: tuple[Change, ...]
    rejections: tuple[Rejection, ...]


class Refined(Edited, frozen=True, tag="refined"):
    pass


class Revised(Edited, frozen=True, tag="revised"):
    pass


class EpisodeFinished(Decision, frozen=True, tag="episode_finished"):
    source_hash: str
    output: str
    cues: int
    untranslated: tuple[int, ...]  # The output's cues that keep source text.
    flagged: dict[int, tuple[Finding, ...]]  # By the output's cue.
    lines: tuple[AcceptedLine, ...]
    memory: Memory
    source_language: str = ""
    delivery: Delivery = Delivery()
    origins: tuple[int, ...] = ()  # The source's number for each cue, if the file was converted.
    failed_share: float = 0  # Of the cues that were to be translated.
    in_second_language: int = 0  # How many cues have lines that were copied for that reason.


class FileWritten(Event, frozen=True, tag="file_written"):
    """Committed before the file is, so that a crash between the two leaves no stranger's file."""

    path: str
    content_hash: str
    take: str
    is_copy: bool = False  # Nothing in it was translated, so its source has the same bytes.


class RunEnded(Event, frozen=True, tag="run_ended"):
    run: str
    stopped_by: str


StoredEvent = (
    RunStarted
    | RedoOrdered
    | EpisodeStarted
    | ModelCalled
    | Segmented
    | Briefed
    | Remembered
    | Recalled
    | Routed
    | Drafted
    | Judged
    | Refined
    | Revised
    | EpisodeFinished
    | FileWritten
    | RunEnded
)


def tag_of(kind: type[Event]) -> str:
    return str(kind.__struct_config__.tag)
