"""The values that events are made of."""

from typing import Literal

import msgspec

from subtroupe.events.digest import digest


class Value(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Work(Value, frozen=True):
    """A piece of work, named by what it is and never by when it was done."""

    episode: str
    language: str
    edition: int  # 1 for the episode's first translation, 2 for the next, and so on.
    role: str
    sentences: tuple[int, ...]
    attempt: int = 1  # A rescue, or a later pass of the reviser.
    retry: int = 0  # How often these sentences were asked for again after an unusable reply.

    @property
    def name(self) -> str:
        place = f"{self.episode}/{self.language}/{self.edition}"
        return f"{place}/{self.role}/{ranges(self.sentences)}/{self.attempt}.{self.retry}"


def ranges(numbers: tuple[int, ...] | list[int]) -> str:
    """(1, 2, 3, 7) becomes "1-3,7"."""
    present = set(numbers)
    firsts = [n for n in sorted(present) if n - 1 not in present]
    lasts = [n for n in sorted(present) if n + 1 not in present]
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))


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


class Policy(Value, frozen=True):
    prompts: dict[str, str]
    routes: dict[str, tuple[str, ...]]

    @property
    def version(self) -> str:
        return digest(self)[:8]


class Evidence(Value, frozen=True):
    episode: str
    cue: int
    origin: str  # The role that proposed the entry.


class Term(Value, frozen=True):
    """A name or a term, and its locked rendering."""

    source: str
    target: str
    note: str
    evidence: Evidence


Gender = Literal["female", "male", "other", "unknown"]
Form = Literal["formal", "informal"]


class Character(Value, frozen=True):
    name: str
    gender: Gender
    voice: str
    evidence: Evidence


class Address(Value, frozen=True):
    """How one character addresses another, from its evidence onward."""

    speaker: str
    listener: str
    form: Form
    evidence: Evidence


class Memory(Value, frozen=True):
    profile: str = ""
    story: str = ""  # What happened last.
    terms: tuple[Term, ...] = ()
    characters: tuple[Character, ...] = ()
    addresses: tuple[Address, ...] = ()


Tone = Literal["neutral", "casual", "comic", "emotional", "tense", "solemn"]
Difficulty = Literal[
    "slang", "profanity", "idiom", "wordplay", "irony", "reference", "ambiguity", "context"
]


class Scene(Value, frozen=True):
    first: int  # Its first sentence.
    tone: Tone
    note: str


class Pointer(Value, frozen=True):
    """What the memory keeper wants the translators of one sentence to know."""

    id: int
    kind: Difficulty
    note: str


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

    @property
    def all_input_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens

    @property
    def all_tokens(self) -> int:
        return self.all_input_tokens + self.output_tokens


class Reply(Value, frozen=True):
    """A model's reply, in the same terms for every provider."""

    text: str
    usage: Usage = Usage()
    failure: str = ""  # Why it holds no answer: refused, cut off, too long for the context.


class AcceptedLine(Value, frozen=True):
    """A sentence's final translation, what it depended on, and where it was decided."""

    source: str
    text: str
    terms: dict[str, str]
    take: str
    sentence: int
