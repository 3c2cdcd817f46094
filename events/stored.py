"""The events that the log keeps. Tags and field names are a stored format: see docs/log.md."""

from typing import ClassVar

import msgspec

from subtroupe.events.digest import digest
from subtroupe.events.entries import Conflict, Example, Fact, Idiom, Memory, Term
from subtroupe.events.lessons import Comparison, Excerpt, Lessons, Standing
from subtroupe.events.values import (
    AcceptedLine,
    Beat,
    Candidate,
    Change,
    DictionaryUse,
    Edition,
    Finding,
    Link,
    Notes,
    Pointer,
    Policy,
    Preset,
    Rejection,
    Reply,
    Route,
    Scene,
    Verdict,
    Wish,
    Work,
)
from subtroupe.subtitles.corrections import Correction
from subtroupe.subtitles.delivery import Delivery
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.scoring.submqm import Error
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


class TakesQueued(Event, frozen=True, tag="takes_queued"):
    """The order in which takes overlap. A resumed run keeps it, and so sees what this one saw."""

    run: str
    editions: tuple[Edition, ...]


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
    outdated: dict[int, str] = {}  # Why an earlier line may not be reused, by its place among them.
    corrections: tuple[Correction, ...] = ()
    notes: Notes | None = None  # From an earlier take of the same source: they spare a new brief.
    links: tuple[Link, ...] = ()  # Those with an end in this episode.
    web: str = ""  # Who searches the web, if anyone may.
    only_refit: bool = False  # Nothing is translated, not even what is missing.
    overlapped: tuple[Edition, ...] = ()  # The takes of which it knows only the brief.
    wishes: dict[int, Wish] = {}  # By sentence.
    dictionary: DictionaryUse = "off"
    video: str = ""  # Its path, if translators may see and hear it.
    speakers: dict[int, str] = {}  # By sentence, if the writers' room wrote it.


class Called(Event, frozen=True):
    """A request and its reply, which resume and replay look up instead of asking again."""

    work: Work
    request_hash: str
    reply: Reply

    @property
    def id(self) -> str:
        return call_id(self.work, self.request_hash)


class ModelCalled(Called, frozen=True, tag="model_called"):
    model: str
    request: object  # As it was sent.
    response: str  # As it came back.
    usd: float
    seconds: float


class ToolUsed(Called, frozen=True, tag="tool_used"):
    tool: str
    arguments: str


def call_id(work: Work, request_hash: str) -> str:
    """Known before the call, so that a reply can be looked up instead of bought again."""
    return digest(work.name, request_hash)


class BatchSubmitted(Event, frozen=True, tag="batch_submitted"):
    batch: str  # The provider's name for it.
    calls: tuple[str, ...]


class Decision(Event, frozen=True):
    work: Work


class Segmented(Decision, frozen=True, tag="segmented"):
    sentences: tuple[Sentence, ...]
    reused: dict[int, AcceptedLine]
    redone: dict[int, str] = {}  # Why a sentence's earlier translation no longer stands.


class Surveyed(Decision, frozen=True):
    """Of a part of the source alone, so that it serves every target language."""

    basis: str  # Names what was looked at.
    failure: str


class EpisodeRead(Surveyed, frozen=True, tag="episode_read"):
    beats: tuple[Beat, ...]


class Linked(Surveyed, frozen=True, tag="linked"):
    links: tuple[Link, ...]


class Briefed(Decision, frozen=True, tag="briefed"):
    proposed: Memory
    scenes: tuple[Scene, ...]
    pointers: tuple[Pointer, ...]
    speakers: dict[int, str]  # By sentence, where the text tells.
    failure: str = ""


class Remembered(Decision, frozen=True, tag="remembered"):
    added: Memory
    conflicts: tuple[Conflict, ...] = ()


class Recalled(Decision, frozen=True, tag="recalled"):
    """The memory given to everyone who works on a passage."""

    memory: Memory
    links: tuple[Link, ...] = ()


class CaughtUp(Decision, frozen=True, tag="caught_up"):
    """What the takes that it overlapped have settled since their briefs."""

    memory: Memory
    links: tuple[Link, ...]  # With the wordings that their set-ups now have.


class Routed(Decision, frozen=True, tag="routed"):
    routes: tuple[Route, ...]


class Drafted(Decision, frozen=True, tag="drafted"):
    candidates: tuple[Candidate, ...]
    terms: tuple[Term, ...]
    rejections: tuple[Rejection, ...]
    facts: tuple[Fact, ...] = ()  # From the web.
    senses: tuple[Idiom, ...] = ()  # From the dictionary.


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
    corrections: str = ""  # Names those that it has.
    notes: Notes | None = None

    def source_cue(self, output_cue: int) -> int:
        return self.origins[output_cue - 1] if self.origins else output_cue

    def output_cues(self, source_cues: tuple[int, ...]) -> tuple[int, ...]:
        if not self.origins:
            return source_cues
        return tuple(n for n, origin in enumerate(self.origins, 1) if origin in source_cues)


class FileWritten(Event, frozen=True, tag="file_written"):
    """Committed before the file is, so that a crash between the two leaves no stranger's file."""

    path: str
    content_hash: str
    take: str
    is_copy: bool = False  # Nothing in it was translated, so its source has the same bytes.
    edited_hash: str = ""  # The user's own version, if that is what the path holds.


class UsersWord(Event, frozen=True):
    number: int  # Counts them, since the user may say again what they once took back.
    language: str


class MemoryEdited(UsersWord, frozen=True, tag="memory_edited"):
    stated: Memory = Memory()
    removed: tuple[str, ...] = ()  # Keys.


class Reviewed(UsersWord, frozen=True):
    """A step in the review of an episode."""

    episode: str
    corrections: tuple[Correction, ...]  # The cues that it is about, with their words.


class Corrected(Reviewed, frozen=True, tag="corrected"):
    pass


class Approved(Reviewed, frozen=True, tag="approved"):
    """It holds for as long as the cues have these words and no further flag."""

    accepted: tuple[Finding, ...] = ()


class SentBack(Reviewed, frozen=True, tag="sent_back"):
    lines: tuple[AcceptedLine, ...]  # One that was untranslated has no text.
    note: str = ""
    withdrawn: tuple[Correction, ...] = ()  # Earlier ones, which would have held those cues.


class Undone(Reviewed, frozen=True, tag="undone"):
    """Takes back these cues of a step."""

    step: int  # Its place among the episode's, from 0.


class EpisodeLocked(UsersWord, frozen=True, tag="episode_locked"):
    episode: str
    take: str  # Empty, to unlock it.


class TranslationImported(UsersWord, frozen=True, tag="translation_imported"):
    episode: str
    lines: tuple[AcceptedLine, ...]
    memory: Memory


class CuesFlagged(Event, frozen=True, tag="cues_flagged"):
    """Finished cues that something learned later casts doubt on. They are not changed."""

    take: str
    flagged: dict[int, tuple[Finding, ...]]


class SplitRecorded(Event, frozen=True, tag="split_recorded"):
    """For every language. An episode that arrives later is held out too."""

    training: tuple[str, ...]
    held_out: tuple[str, ...]


class LearningStarted(Event, frozen=True, tag="learning_started"):
    """Everything but the replies that learning depends on. Its id names the take."""

    title: str
    source_language: str
    language: str
    model: str
    preset: Preset
    policy: Policy  # The built-in one.
    lessons: Lessons  # Those that it starts from.
    norms: Norms
    memory: Memory  # The user's entries.
    corrections: tuple[Example, ...]
    study: tuple[Excerpt, ...]
    gate: Excerpt | None  # With none, the whole workflow runs and every proposal is adopted.
    epochs: tuple[int, ...]
    auditions: bool  # All translators draft every sentence that is studied.
    code_version: str
    dictionary: DictionaryUse = "off"


class Proposed(Decision, frozen=True, tag="proposed"):
    """Its work's attempt is the epoch."""

    standings: tuple[Standing, ...]
    lessons: Lessons  # As they would be. If nothing is proposed, as they are.
    changes: tuple[str, ...]  # In words.
    refused: tuple[str, ...]  # What the model asked for beyond the limits, and why it may not.
    failure: str = ""


class Gated(Decision, frozen=True, tag="gated"):
    adopted: bool
    reason: str
    comparison: Comparison | None = None


class LearningFinished(Decision, frozen=True, tag="learning_finished"):
    model: str
    epochs: int  # Fewer than were planned if its allowance ran out.


class PolicyChosen(UsersWord, frozen=True, tag="policy_chosen"):
    choice: int | Lessons  # A version, or what a file held.


class ScoringStarted(Event, frozen=True, tag="scoring_started"):
    """Everything but the replies that a judge's view of one file depends on."""

    title: str
    episode: str
    source_language: str
    language: str
    model: str
    preset: Preset
    policy: Policy
    norms: Norms
    rows: tuple[Sentence, ...]
    translations: dict[int, str]
    terms: tuple[Term, ...]  # With the renderings that they most often have.
    code_version: str
    new_words: dict[int, tuple[NewWord, ...]] = {}  # By row.


class Assessed(Decision, frozen=True, tag="assessed"):
    errors: tuple[Error, ...]
    marks: dict[str, int]  # MuSC's.
    unfounded: int = 0  # Errors that were dropped, since the words that they quote are not there.
    failure: str = ""


class Weighed(Decision, frozen=True, tag="weighed"):
    """By a judge who was told what each line's new words mean."""

    marks: dict[int, int]  # From 0 to 100.
    rejections: tuple[Rejection, ...]


class WordsStarted(Event, frozen=True, tag="words_started"):
    """Work on the items of a data set: translating them with their definitions, or as a test."""

    title: str
    source_language: str
    language: str
    model: str
    preset: Preset
    policy: Policy
    norms: Norms
    items: tuple[NewWord, ...]
    code_version: str
    dictionary: DictionaryUse = "off"


class Exemplified(Decision, frozen=True, tag="exemplified"):
    items: dict[int, NewWord]  # With their translations and spans.
    rejections: tuple[Rejection, ...]


class ScoringFinished(Decision, frozen=True, tag="scoring_finished"):
    pass


class RunEnded(Event, frozen=True, tag="run_ended"):
    run: str
    stopped_by: str


def tag_of(kind: type[Event]) -> str:
    return str(kind.__struct_config__.tag)
