"""What learning is made of: lessons, and the evidence for them."""

from subtroupe.events.value import Value
from subtroupe.subtitles.script import Sentence


class Lesson(Value, frozen=True, kw_only=True):
    epoch: int = 0  # 0 for what is built in, or was written into a policy file.
    reason: str = ""
    series: str = ""  # On which it was learned, if that was another.


class Rule(Lesson, frozen=True):
    text: str


class Casting(Lesson, frozen=True):
    """Who drafts one class of sentence, and with what."""

    translators: tuple[str, ...]
    tools: tuple[str, ...]


class Lessons(Value, frozen=True):
    """Where a policy departs from the built-in one, so that it gains when that is improved."""

    rules: dict[str, tuple[Rule, ...]] = {}  # All of a translator's, if any has changed.
    routes: dict[str, Casting] = {}


class Excerpt(Value, frozen=True):
    """Sentences that a trial translates as if they were an episode."""

    name: str
    sentences: tuple[Sentence, ...]
    origins: tuple[str, ...]  # As in "S01E02 cues 14-25".
    corrected: dict[int, str] = {}  # The user's own words, by sentence.


class Standing(Value, frozen=True):
    """How one translator's first drafts fared, on one route or, with none, on all."""

    translator: str
    route: str
    drafts: int  # That were asked for. One that could not be used scores 0.
    mean: float
    weak: int  # Under the mark for a rescue.
    best: int  # With the top mark for their sentence.
    alone: int  # With a mark that no other translator reached.


class Comparison(Value, frozen=True):
    """A proposal against the policy that it would replace, on the sentences that it affects."""

    lines: int
    won: int
    lost: int
    gain: float  # The mean difference in marks.
    p_value: float  # Of so great a gain by chance.
    most_lost: float  # The upper confidence bound of the share of lines lost.
    cost_ratio: float
