"""`policy`: shows a series' policy, compares its versions, and moves it to another series."""

from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec.structs import replace

from subtroupe.actors.guards.junk import visible
from subtroupe.actors.learning.limits import fault_in_casting, fault_in_rules
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.actors.troupe import default_policy
from subtroupe.errors import BadInput, cause_of
from subtroupe.events.lessons import Casting, Lesson, Lessons, Rule
from subtroupe.events.stored import PolicyChosen
from subtroupe.events.values import Policy
from subtroupe.projections.policy import (
    Epoch,
    History,
    Version,
    casting_of,
    differences,
    rules_of,
    taught,
)
from subtroupe.projections.series import Series
from subtroupe.runners.choosing import model_for
from subtroupe.runners.series_log import append_to, load_series
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import store_of
from subtroupe.subtitles.languages import language_name, language_tag, serves
from subtroupe.subtitles.reading import read_text

L = TypeVar("L", bound=Lesson)


class PolicyView(msgspec.Struct):
    series: str
    language: str
    version: int
    in_use: int
    versions: int
    prompt_version: str  # As `why` gives it.
    is_frozen: bool
    training: tuple[str, ...]
    rules: dict[str, tuple[Rule, ...]]
    routes: dict[str, Casting]
    epochs: list[Epoch]


class PolicyDiff(msgspec.Struct):
    old: int
    new: int
    changes: list[str]


class _PolicyFile(msgspec.Struct, forbid_unknown_fields=True):
    subtroupe_policy: Literal[1]
    language: str
    rules: dict[str, tuple[Rule, ...]] = {}
    routes: dict[str, Casting] = {}


class _Opened:
    def __init__(self, series: str, to: str, settings: Settings | None) -> None:
        self.language, settings = language_tag(to), settings or load_settings()
        self.state: Series = load_series(store_of(settings).existing_folder(series))
        self.title = self.state.last_run.series if self.state.last_run else series
        self.history: History = self.state.policies.of[self.language]
        self.model = model_for(settings, self.state.last_run)

    def version(self, number: int | None) -> Version:
        versions = self.history.versions
        if number is None:
            return self.history.in_use(self.model)
        if not 0 <= number < len(versions):
            raise BadInput(f"there is no version {number}: the last is {len(versions) - 1}")
        return versions[number]

    def policy(self, number: int | None) -> Policy:
        return taught(default_policy(), self.version(number).lessons)


def show_policy(
    series: str, to: str, version: int | None = None, *, settings: Settings | None = None
) -> PolicyView:
    opened = _Opened(series, to, settings)
    policy, history, split = opened.policy(version), opened.history, opened.state.policies.split
    return PolicyView(
        series=opened.title,
        language=opened.language,
        version=opened.version(version).number,
        in_use=opened.version(None).number,
        versions=len(history.versions),
        prompt_version=policy.version,
        is_frozen=history.is_frozen(opened.model),
        training=split.training if split else (),
        rules={name: rules_of(policy, name) for name in TRANSLATORS},
        routes={kind: casting_of(policy, kind) for kind in policy.routes},
        epochs=history.epochs,
    )


def diff_policy(
    series: str, to: str, old: int = 0, new: int | None = None, *, settings: Settings | None = None
) -> PolicyDiff:
    """By default, from the built-in policy to the one in use."""
    opened = _Opened(series, to, settings)
    changes = list(differences(opened.policy(old), opened.policy(new)))
    return PolicyDiff(old, opened.version(new).number, changes)


def use_policy(
    series: str, to: str, choice: int | str | Path, *, settings: Settings | None = None
) -> int:
    """`choice` is a version, or an exported file, with which a new series may start too."""
    store, language = store_of(settings), language_tag(to)
    if not series.strip():
        raise BadInput("name the series")
    chosen: int | Lessons
    if isinstance(choice, int):
        chosen = _Opened(series, to, settings).version(choice).number
    else:
        chosen = _read(Path(choice), language)
    with store.locked(series):
        folder = store.make_folder(series)
        state = load_series(folder)
        append_to(folder, PolicyChosen(state.users.count, language, chosen))
    return chosen if isinstance(chosen, int) else len(state.policies.of[language].versions)


def export_policy(
    series: str,
    to: str,
    file: str | Path | None = None,
    version: int | None = None,
    *,
    settings: Settings | None = None,
) -> bytes:
    """As JSON, which is also written to `file`. Reasons stay behind, as they may tell the plot."""
    opened = _Opened(series, to, settings)
    lessons = opened.version(version).lessons

    def credited(lesson: L) -> L:
        return replace(lesson, reason="", series=lesson.series or opened.title * bool(lesson.epoch))

    exported = _PolicyFile(
        1,
        opened.language,
        {name: tuple(map(credited, rules)) for name, rules in lessons.rules.items()},
        {kind: credited(casting) for kind, casting in lessons.routes.items()},
    )
    data = msgspec.json.format(msgspec.json.encode(exported)) + b"\n"
    if file:
        with Path(file).open("xb") as new:  # One that is there may have been edited.
            new.write(data)
    return data


def _read(path: Path, language: str) -> Lessons:
    try:
        held = msgspec.json.decode(read_text(path).removeprefix("\ufeff"), type=_PolicyFile)
    except (BadInput, OSError) as error:
        raise BadInput(f"{path}: {cause_of(error)}") from None
    except msgspec.DecodeError as error:
        raise BadInput(f"{path} is not a policy file: {error}") from None
    theirs = language_tag(held.language)
    if not (serves(theirs, language) or serves(language, theirs)):
        raise BadInput(f"{path} is a policy for {language_name(theirs)}")
    rules = {
        name: tuple(_from_file(rule, path) for rule in some) for name, some in held.rules.items()
    }
    faults = [fault_in_rules(*item) for item in rules.items()]
    faults += [fault_in_casting(*item) for item in held.routes.items()]
    if fault := next(filter(None, faults), None):
        raise BadInput(f"{path}: {fault}")
    return Lessons(rules, held.routes)


def _from_file(rule: Rule, path: Path) -> Rule:
    built_in = {each.text for name in TRANSLATORS for each in rules_of(default_policy(), name)}
    reason = "" if rule.text in built_in else f"from {visible(path.name)}"
    return replace(rule, text=visible(rule.text), reason=reason)
