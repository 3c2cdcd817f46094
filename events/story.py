"""The values that the writers' room works with. Their fields are a stored format."""

from typing import Literal, get_args

from subtroupe.events.entries import Gender
from subtroupe.events.value import Value
from subtroupe.subtitles.screenplay import Scene

# A closed list for each part of a trope strips it of names, places and props, in any language.
Cause = Literal[
    "threat to life", "threat to a loved one", "debt or need", "false accusation", "secret at risk",
    "betrayal", "rivalry", "jealousy", "humiliation", "duty or order", "deadline", "loss",
    "discovery", "misunderstanding", "accident or disaster", "temptation", "return of the past",
    "confinement", "ambition", "longing",
]  # fmt: skip
Method = Literal[
    "force", "flight", "hiding", "disguise", "lie", "trap", "bribe", "blackmail", "bargain", "plea",
    "confession", "confrontation", "investigation", "eavesdropping", "theft", "sabotage",
    "public exposure", "appeal to authority", "help of an ally", "sacrifice", "skill", "luck",
    "seduction", "refusal",
]  # fmt: skip
Outcome = Literal[
    "victory", "victory at a price", "failure", "backfire", "stalemate", "narrow escape", "capture",
    "injury or death", "truth revealed", "false belief", "new clue", "new enemy", "new ally",
    "estrangement", "reunion", "rise in standing", "fall in standing", "new obligation",
]  # fmt: skip
Response = Literal[
    "vow of revenge", "escalation", "retreat", "new plan", "suspicion", "trust", "forgiveness",
    "guilt", "grief", "denial", "concealment", "defiance", "submission", "change of side",
    "acceptance", "celebration",
]  # fmt: skip
Stage = Literal["setup", "development", "climax", "resolution"]
STAGES: tuple[Stage, ...] = get_args(Stage)
Duty = Literal["sets up", "advances", "completes"]
Aspect = Literal["logic", "quality"]
Grade = Literal["S", "A", "B", "dismissed"]


class Craft(Value, frozen=True):
    """The parameters of the method. The settings have their defaults and their meanings."""

    candidates: int
    kept: int
    depth: int
    mutation: float
    step_weights: tuple[float, float, float, float]
    chain_weights: tuple[float, float, float]
    subtree_memories: int
    seconds: int
    seed: int
    search: bool
    look_ahead: bool
    direct: bool


class Trope(Value, frozen=True):
    cause: Cause
    method: Method
    outcome: Outcome
    response: Response


class Person(Value, frozen=True):
    name: str
    gender: Gender
    description: str


class Coinage(Value, frozen=True):
    """A name or a term of the story's world."""

    term: str
    meaning: str


class Anchor(Value, frozen=True):
    stage: Stage
    event: str
    hook: str


class Outline(Value, frozen=True):
    title: str
    story: str
    characters: tuple[Person, ...]
    terms: tuple[Coinage, ...]
    anchors: tuple[Anchor, ...]  # The last is the ending.


class Branch(Value, frozen=True):
    """A candidate event. Its marks are from 0 to 1."""

    path: tuple[int, ...]  # Its place among its siblings, after those of its forebears.
    event: str
    trope: Trope
    logic: float
    drive: float
    novelty: float
    appeal: float
    score: float
    is_mutant: bool = False


class Chain(Value, frozen=True):
    path: tuple[int, ...]  # Of its last branch.
    coherence: float
    novelty: float
    feasibility: float
    score: float


class Leg(Value, frozen=True):
    """The search for a way to one anchor."""

    branches: tuple[Branch, ...]
    chains: tuple[Chain, ...]  # The best first.

    def way_to(self, path: tuple[int, ...]) -> list[Branch]:
        return sorted((b for b in self.branches if b.path == path[: len(b.path)]), key=_depth)

    @property
    def chosen(self) -> list[Branch]:
        return self.way_to(self.chains[0].path) if self.chains else []


def _depth(branch: Branch) -> int:
    return len(branch.path)


class EpisodePlan(Value, frozen=True):
    title: str
    synopsis: str
    hook: str


class Goal(Value, frozen=True):
    """A node of the dependency tree. The numbers are episodes."""

    text: str
    parent: str  # Its label. The ending has none.
    completed_in: int
    set_up_in: int = 0
    advanced_in: tuple[int, ...] = ()
    is_dropped: bool = False


class Quote(Value, frozen=True):
    text: str
    line: int  # Among the script's lines, from 0.


class Memo(Value, frozen=True):
    """A memory: something in a script that a goal may need later."""

    label: str
    episode: int
    kind: Literal["event", "clue", "foreshadowing"]
    text: str
    quote: Quote
    importance: int
    goals: tuple[str, ...]

    @property
    def is_set_up(self) -> bool:
        return self.kind != "event"


class State(Value, frozen=True):
    """A piece of the world state. A later one with the same subject and aspect replaces it."""

    kind: Literal["character", "relation", "asset"]
    subject: str
    aspect: str
    value: str


class Retrieved(Value, frozen=True):
    memo: Memo
    goal: str
    is_direct: bool  # Or else it is from the goal's subtree.
    is_open: bool  # A set-up that is yet to be paid off.


class Commission(Value, frozen=True):
    """All that an episode is written from."""

    episode: int
    plan: EpisodePlan
    up_next: str
    cast: tuple[Person, ...]
    terms: tuple[Coinage, ...]
    duties: dict[str, Duty]  # By goal.
    goals: dict[str, Goal]
    memories: tuple[Retrieved, ...]
    world: tuple[State, ...]
    previously: tuple[str, ...]

    @property
    def heading(self) -> str:
        return f"{self.episode}. {self.plan.title}".removesuffix(". ")


class ScenePlan(Value, frozen=True):
    heading: str
    goal: str
    beats: str


class Record(Value, frozen=True):
    """What the archivist found in a script, less what had no quotation in it."""

    summary: str = ""
    memos: tuple[Memo, ...] = ()
    pay_offs: dict[str, Quote] = {}  # By the set-up's label.
    goals_met: dict[str, Quote] = {}
    world: tuple[State, ...] = ()
    characters: tuple[Person, ...] = ()
    terms: tuple[Coinage, ...] = ()
    departure: str = ""
    unfounded: int = 0


class Repair(Value, frozen=True):
    reason: str
    goals: dict[str, Goal] = {}  # As they now are.
    plans: dict[int, EpisodePlan] = {}


class Episode(Value, frozen=True):
    commission: Commission
    scenes: tuple[Scene, ...]
    record: Record
    fountain: str
    srt: str
    note: str = ""  # The author's, if it was rewritten on one.
    cause: str = ""  # Or else why it had to be.
    repair: Repair | None = None


class Remark(Value, frozen=True):
    """An entry of the ledger."""

    kind: Literal["fault", "merit"]
    aspect: Aspect
    grade: Grade
    text: str
    episode: int
    quote: str
    judges: tuple[int, ...]
    dispute: str = ""
    ruling: str = ""
