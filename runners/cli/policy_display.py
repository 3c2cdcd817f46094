"""A policy and its epochs, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from subtroupe.events.lessons import Lesson
from subtroupe.projections.policy import Epoch
from subtroupe.runners.cli.terminal import printable
from subtroupe.subtitles.languages import language_name

if TYPE_CHECKING:
    from subtroupe.runners.learning.policies import PolicyView


def print_policy(view: "PolicyView") -> None:
    for line in _lines(view):
        print(printable(line))


def origin_of(lesson: Lesson) -> str:
    """Empty for what is built in."""
    when = f"epoch {lesson.epoch}" + f" of {lesson.series}" * bool(lesson.series)
    return ": ".join(filter(None, [when * bool(lesson.epoch), lesson.reason]))


def epoch_lines(epoch: Epoch) -> Iterator[str]:
    outcome = "adopted" if epoch.adopted else "rejected" if epoch.changes else "no change"
    yield f"Epoch {epoch.number}: {outcome}, as {epoch.reason}"
    yield from (f"  {change}" for change in epoch.changes)
    yield from (f"  beyond the limits: {refusal}" for refusal in epoch.refused)


def _lines(view: "PolicyView") -> Iterator[str]:
    states = [
        "built in" * (view.version == 0),
        "in use" if view.version == view.in_use else f"version {view.in_use} is in use",
        "frozen" if view.is_frozen else "not learned yet",
    ]
    name = f"{view.series}, {language_name(view.language)}"
    yield f"{name}: policy version {view.version} ({', '.join(filter(None, states))})"
    if view.training:
        yield f"Training episodes: {', '.join(view.training)}. All others are held out."
    for translator, rules in view.rules.items():
        yield from ("", translator)
        for rule in rules:
            origin = origin_of(rule)
            yield f"  + {rule.text} ({origin})" if origin else f"  - {rule.text}"
    yield from ("", "Routes")
    for kind, casting in view.routes.items():
        origin = origin_of(casting)
        yield f"  {kind:<11} {', '.join(casting.translators)}" + f" ({origin})" * bool(origin)
        yield f"  {'':<11} tools: {', '.join(casting.tools) or 'none'}"
    for epoch in view.epochs:
        yield from ("", *epoch_lines(epoch))
        means = (
            f"{s.translator} {s.mean:.1f} ({s.drafts})" for s in epoch.standings if not s.route
        )
        yield f"  mean marks before it (drafts): {', '.join(means) or 'none'}"
