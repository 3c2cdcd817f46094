"""What series memory is made of."""

from typing import Literal

from subtroupe.events.value import Value

USER, GLOSSARY, HUMAN_TRANSLATION = "user", "glossary", "human translation"
TROUPE, WEB, DICTIONARY = "troupe", "web", "dictionary"


class Evidence(Value, frozen=True):
    """Where in the story an entry holds from. The user's may have no episode: from the start."""

    episode: str
    cue: int
    origin: str  # The role that proposed the entry, or one of the names above.

    @property
    def is_users(self) -> bool:
        return self.origin in (USER, GLOSSARY)


class Term(Value, frozen=True):
    """A name or a term, and its locked rendering."""

    source: str
    target: str
    note: str
    evidence: Evidence

    @property
    def key(self) -> str:
        return f"term:{self.source}"

    @property
    def value(self) -> str:
        return self.target


class Ban(Term, frozen=True):
    """A rendering that must not be used: for its source, or, with none, at all."""

    @property
    def key(self) -> str:
        return f"forbidden:{self.source}>{self.target}"

    def forbids(self, term: Term) -> bool:
        return self.source in ("", term.source) and self.target.casefold() == term.target.casefold()


class Citation(Value, frozen=True):
    """A dictionary's entry, as a translator was shown it."""

    entry: str  # A label, by which the translator names it.
    word: str
    language: str
    text: str
    source: str
    licence: str = ""


class Idiom(Term, frozen=True):
    """Its note is its sense or the situation in which it is said. Its rendering is only advice."""

    cited: Citation | None = None

    @property
    def key(self) -> str:
        return f"idiom:{self.source}"


class Fact(Value, frozen=True):
    """Knowledge of the story's world or trade."""

    subject: str
    text: str
    evidence: Evidence

    @property
    def key(self) -> str:
        return f"fact:{self.subject}"

    @property
    def value(self) -> str:
        return self.text


Gender = Literal["female", "male", "other", "unknown"]
Form = Literal["formal", "informal"]


class Character(Value, frozen=True):
    name: str
    gender: Gender
    voice: str
    evidence: Evidence
    aliases: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"character:{self.name}"

    @property
    def value(self) -> str:
        return self.gender

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases


class Address(Value, frozen=True):
    """How one character addresses another, from its evidence onward."""

    speaker: str
    listener: str
    form: Form
    evidence: Evidence

    @property
    def key(self) -> str:
        return f"address:{self.speaker}>{self.listener}"

    @property
    def value(self) -> str:
        return self.form


class Example(Value, frozen=True):
    """A line that was accepted earlier in the series."""

    source: str
    text: str
    evidence: Evidence


Entry = Term | Fact | Character | Address


class Memory(Value, frozen=True):
    profile: str = ""
    story: str = ""  # What happened last.
    terms: tuple[Term, ...] = ()
    # A character, an address or a fact may have several entries, in story order.
    characters: tuple[Character, ...] = ()
    addresses: tuple[Address, ...] = ()
    facts: tuple[Fact, ...] = ()
    idioms: tuple[Idiom, ...] = ()
    bans: tuple[Ban, ...] = ()
    instructions: str = ""  # The user's.
    examples: tuple[Example, ...] = ()
    # Names that the series repeats and has not locked, and how often they call someone.
    recurring: dict[str, float] = {}

    @property
    def entries(self) -> tuple[Entry, ...]:
        return *self.terms, *self.characters, *self.addresses, *self.facts, *self.idioms, *self.bans


class Conflict(Value, frozen=True):
    """Two entries for one thing, and how that was settled."""

    key: str
    kept: str
    other: str
    ruling: Literal["the user's word wins", "the first rendering wins", "the later one holds"]
    evidence: Evidence  # That of the later entry.
