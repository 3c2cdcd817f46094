"""A series' policy for each language: its versions, the epochs behind them, and which is in use."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from subtroupe.events.lessons import Casting, Comparison, Lessons, Rule, Standing
from subtroupe.events.stored import (
    Event,
    Gated,
    LearningFinished,
    PolicyChosen,
    Proposed,
    SplitRecorded,
)
from subtroupe.events.values import Policy

POLICY_KINDS = (SplitRecorded, Proposed, Gated, LearningFinished, PolicyChosen)
_RULES = "\n\nRules:\n"  # Ends the part of a translator's prompt that never changes.


class Version(msgspec.Struct, frozen=True):
    number: int
    lessons: Lessons
    epoch: int = 0  # 0 for the built-in one, and for one from a file.
    model: str = ""


class Epoch(msgspec.Struct, frozen=True):
    number: int
    standings: tuple[Standing, ...]
    changes: tuple[str, ...]
    refused: tuple[str, ...]
    adopted: bool
    reason: str
    comparison: Comparison | None


@dataclass
class History:
    """Of one language."""

    versions: list[Version] = field(default_factory=lambda: [Version(0, Lessons())])
    epochs: list[Epoch] = field(default_factory=list)
    learned_with: list[str] = field(default_factory=list)  # Models.
    _current: int = 0
    _is_chosen: bool = False

    def in_use(self, model: str) -> Version:
        """Routes that suit a beam search say nothing about a chat model, nor the reverse."""
        current = self.versions[self._current]
        if self._is_chosen or _is_alike(current.model, model):
            return current
        return next(v for v in reversed(self.versions) if _is_alike(v.model, model))

    def is_frozen(self, model: str) -> bool:
        return any(_is_alike(other, model) for other in self.learned_with)

    def choose(self, choice: int | Lessons) -> None:
        if isinstance(choice, Lessons):
            self.versions.append(Version(len(self.versions), choice))
        self._current = choice if isinstance(choice, int) else len(self.versions) - 1
        self._is_chosen = True

    def conclude(self, rulings: list[tuple[Proposed, Gated]], model: str) -> None:
        self.learned_with.append(model)
        for proposed, gated in rulings:
            number = proposed.work.attempt
            told = proposed.standings, proposed.changes, proposed.refused
            self.epochs.append(Epoch(number, *told, gated.adopted, gated.reason, gated.comparison))
            if gated.adopted:
                self._current, self._is_chosen = len(self.versions), False
                self.versions.append(Version(self._current, proposed.lessons, number, model))


@dataclass
class Policies:
    split: SplitRecorded | None = None
    of: defaultdict[str, History] = field(default_factory=lambda: defaultdict(History))
    # By take and epoch. Learning that was stopped changes nothing until it has finished.
    _proposed: dict[tuple[str, int], Proposed] = field(default_factory=dict)
    _gated: defaultdict[str, dict[int, Gated]] = field(default_factory=lambda: defaultdict(dict))

    def apply(self, take: str, event: Event) -> None:
        if isinstance(event, SplitRecorded):
            self.split = self.split or event
        elif isinstance(event, Proposed):
            self._proposed[take, event.work.attempt] = event
        elif isinstance(event, Gated):
            self._gated[take][event.work.attempt] = event
        elif isinstance(event, LearningFinished):
            rulings = [(self._proposed[take, n], g) for n, g in self._gated.pop(take, {}).items()]
            self.of[event.work.language].conclude(rulings, event.model)
        elif isinstance(event, PolicyChosen):
            self.of[event.language].choose(event.choice)


def taught(built_in: Policy, lessons: Lessons) -> Policy:
    if lessons == Lessons():
        return built_in
    prompts = {
        role: statement_of(built_in, role) + _RULES + "\n".join(f"- {r.text}" for r in rules)
        for role, rules in lessons.rules.items()
    }
    return replace(
        built_in,
        prompts=built_in.prompts | prompts,
        routes=built_in.routes | {kind: c.translators for kind, c in lessons.routes.items()},
        tools=built_in.tools | {kind: c.tools for kind, c in lessons.routes.items()},
        lessons=lessons,
    )


def statement_of(policy: Policy, translator: str) -> str:
    return policy.prompts[translator].partition(_RULES)[0]


def rules_of(policy: Policy, translator: str) -> tuple[Rule, ...]:
    if translator in policy.lessons.rules:
        return policy.lessons.rules[translator]
    listed = policy.prompts[translator].partition(_RULES)[2]
    return tuple(Rule(line.removeprefix("- ")) for line in listed.splitlines())


def casting_of(policy: Policy, kind: str) -> Casting:
    return policy.lessons.routes.get(kind) or Casting(policy.routes[kind], policy.tools[kind])


def differences(old: Policy, new: Policy) -> Iterator[str]:
    """Each starts with + or -. A rule that several translators gain or lose is named once."""
    roles_by_change: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for role in sorted(old.lessons.rules.keys() | new.lessons.rules.keys()):
        had, has = ([rule.text for rule in rules_of(policy, role)] for policy in (old, new))
        for sign, text in _gone_and_come(had, has):
            roles_by_change[sign, text].append(role)
    for (sign, text), roles in roles_by_change.items():
        yield f"{sign} rule for {', '.join(roles)}: {text}"
    for kind in old.routes:
        for what, had_by, has_by in (
            ("translator", old.routes, new.routes),
            ("tool", old.tools, new.tools),
        ):
            for sign, name in _gone_and_come(list(had_by[kind]), list(has_by[kind])):
                yield f"{sign} {what} on the {kind} route: {name}"


def _gone_and_come(had: list[str], has: list[str]) -> list[tuple[str, str]]:
    return [("-", x) for x in had if x not in has] + [("+", x) for x in has if x not in had]


def _is_alike(learned_with: str, model: str) -> bool:
    return not learned_with or learned_with.startswith("offline:") == model.startswith("offline:")
