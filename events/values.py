"""The values that events are made of."""

import sys
from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from subtroupe.events.digest import digest
from subtroupe.events.lessons import Lessons
from subtroupe.events.value import Value


class Work(Value, frozen=True):
    """A piece of work, named by what it is and never by when it was done."""

    episode: str
    language: str
    edition: (
        int  # 1 for the episode's first translation, 2 for the next; 0 if nothing is delivered.
    )
    role: str
    sentences: tuple[int, ...]
    attempt: int = 1  # A rescue, or a later pass of the reviser.
    retry: int = 0  # How often these sentences were asked for again after an unusable reply.

    @property
    def name(self) -> str:
        place = f"{self.episode}/{self.language}/{self.edition}"
        return f"{place}/{self.role}/{ranges(self.sentences)}/{self.attempt}.{self.retry}"


class Edition(NamedTuple):
    language: str
    episode: str
    number: int


def ranges(numbers: tuple[int, ...] | list[int]) -> str:
    """(1, 2, 3, 7) becomes "1-3,7"."""
    present = set(numbers)
    firsts = [n for n in sorted(present) if n - 1 not in present]
    lasts = [n for n in sorted(present) if n + 1 not in present]
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


Effort = Literal["low", "medium", "high"]
DictionaryUse = Literal["off", "pasted", "search"]


class Preset(Value, frozen=True):
    """The parameters of the episode workflow."""

    name: str
    passage_sentences: int
    context_sentences: int  # On each side.
    in_order: bool  # Each passage waits for the one before it and sees its translation.
    only_translator: str | None  # Takes every sentence, whatever its route.
    judge_sentences: int  # In one call; with 0 nothing is scored and the checks alone decide.
    revision_windows: tuple[int, ...]
    brief_sentences: int = 60
    rescue_below: float = 8.0
    refine_below: float = 8.5
    memory: bool = True  # Without it there is no brief, and nothing is carried from line to line.
    look_ahead: bool = False
    tools: bool = False
    routing: bool = True  # Without it every sentence takes the default route.
    retrieval: bool = True  # Of neighbours, earlier lines, idioms and the web.
    merged_prompt: bool = False  # A translator plays all five.
    act_passages: int = 1  # That pool their few rescues and specialists' lines into shared calls.
    context_chars: int | None = None  # A further bound on the neighbours that a request shows.
    length_slack: float = 0  # The share by which a line that has no other fault may run over.
    overlap: int = 0  # How many earlier takes may be unfinished when one begins.
    models: dict[str, str] = {}  # By role, where it is not the series' own.
    efforts: dict[str, Effort] = {}


class Policy(Value, frozen=True):
    prompts: dict[str, str]
    routes: dict[str, tuple[str, ...]]
    tools: dict[str, tuple[str, ...]] = {}  # By the class of route, as the translators are.
    lessons: Lessons = Lessons()  # Which are in the above already.

    def __post_init__(self) -> None:
        # Every assignment brings a copy, and an actor may hold hundreds.
        self.prompts.update({role: sys.intern(text) for role, text in self.prompts.items()})

    @property
    def version(self) -> str:
        return digest(self)[:8]


Tone = Literal["neutral", "casual", "comic", "emotional", "tense", "solemn"]
Difficulty = Literal[
    "slang", "profanity", "idiom", "wordplay", "irony", "reference", "ambiguity", "context"
]


class Scene(Value, frozen=True):
    first: int  # Its first sentence.
    tone: Tone
    note: str


def scene_of(sentence: int, scenes: Sequence[Scene]) -> Scene | None:
    return next((scene for scene in reversed(scenes) if scene.first <= sentence), None)


class Pointer(Value, frozen=True):
    """What the memory keeper wants the translators of one sentence to know."""

    id: int
    kind: Difficulty
    note: str


LinkKind = Literal["ambiguity", "pun", "gender", "clue", "joke", "catchphrase", "cause"]


class Beat(Value, frozen=True):
    """A line on which the story turns, or that it may come back to."""

    episode: str
    sentence: int
    cue: int
    source: str
    summary: str = ""
    importance: int = 1
    wording: str = ""  # Its translation, once it has one.

    def is_at(self, episode: str, sentence: int) -> bool:
        return (self.episode, self.sentence) == (episode, sentence)


class Link(Value, frozen=True):
    """Ties a set-up to its pay-off."""

    set_up: Beat
    pay_off: Beat
    kind: LinkKind
    keep: str  # What must survive in the set-up, said so as not to give the pay-off away.

    def touches(self, episode: str, sentences: Container[int]) -> bool:
        ends = self.set_up, self.pay_off
        return any(end.episode == episode and end.sentence in sentences for end in ends)


class Notes(Value, frozen=True):
    """What was worked out about an episode's lines, as against what goes into memory."""

    scenes: tuple[Scene, ...] = ()
    pointers: tuple[Pointer, ...] = ()
    speakers: dict[int, str] = {}
    summary: str = ""


class Wish(Value, frozen=True):
    """What a reviewer has said of one sentence's translations."""

    notes: tuple[str, ...] = ()
    turned_down: tuple[str, ...] = ()


class Finding(Value, frozen=True):
    """Something that a check in code found in a translation."""

    kind: str
    detail: str


class Candidate(Value, frozen=True):
    sentence: int
    translator: str
    attempt: int
    text: str
    findings: tuple[Finding, ...] = ()
    score: float | None = None
    critique: str = ""


class Verdict(Value, frozen=True):
    sentence: int
    candidates: tuple[Candidate, ...]  # Best first.
    then: Literal["rescue", "refine", "accept", "give up"]


class Route(Value, frozen=True):
    sentence: int
    kind: str
    reason: str
    translators: tuple[str, ...]
    tools: tuple[str, ...] = ()
    look_up: tuple[str, ...] = ()  # Its likely slang and unknown words, or all its text.
    evidence: dict[str, str] = {}  # Why it may have each tool for picture or sound.


class Rejection(Value, frozen=True):
    """A reply for one sentence that was missing or could not be used."""

    sentence: int
    reason: str
    text: str = ""


class Change(Value, frozen=True):
    sentence: int
    before: str
    after: str
    note: str = ""


class Usage(Value, frozen=True):
    input_tokens: int = 0  # Neither read from the cache nor written to it.
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    searches: int = 0

    @property
    def all_input_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens

    @property
    def all_tokens(self) -> int:
        return self.all_input_tokens + self.output_tokens


class ToolCall(Value, frozen=True):
    id: str
    name: str
    arguments: str  # As JSON.


FOOTAGE = "footage"  # In place of a role, for what is read out of a video.


class Frame(Value, frozen=True):
    at_ms: int
    jpeg: str  # In base 64.


class Reply(Value, frozen=True):
    """A model's reply, in the same terms for every provider."""

    text: str
    usage: Usage = Usage()
    failure: str = ""  # Why it holds no answer: refused, cut off, too long for the context.
    tool_calls: tuple[ToolCall, ...] = ()
    turn: str = ""  # With tool calls: the message in the provider's own JSON, to be sent back.
    frames: tuple[Frame, ...] = ()  # A tool's.


class AcceptedLine(Value, frozen=True):
    """A sentence's final translation, what it depended on, and where it was decided."""

    source: str
    text: str
    terms: dict[str, str]
    take: str
    sentence: int
    cues: tuple[int, ...] = ()
    people: tuple[str, ...] = ()  # Who says it, if that is known, and who speaks before and after.
    basis: dict[str, str] = {}  # The other entries of memory that bore on it, by key.
    corrected: bool = False
    redone: str = ""  # The change to memory that it was translated again for.

    @property
    def cue(self) -> int:
        return min(self.cues, default=0)
