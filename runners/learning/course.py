"""Plans learning: whether it is due, on how large a sample, and at what cost."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.actors.gateway.connection import OFFLINE, Price
from subtroupe.actors.troupe import default_policy
from subtroupe.errors import BadInput
from subtroupe.events.entries import Memory
from subtroupe.events.lessons import Excerpt
from subtroupe.events.stored import LearningStarted
from subtroupe.projections.spend import Spend
from subtroupe.projections.story import video_of
from subtroupe.runners.code_version import code_version
from subtroupe.runners.estimate import LARGEST_CALL, estimate, estimate_learning
from subtroupe.runners.learning.sampling import sample
from subtroupe.runners.learning.syllabus import Syllabus
from subtroupe.runners.plan import Course, Plan
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.report import LearningReport
from subtroupe.runners.task import Task

LEAST_EPISODES = 4
COST_SHARE = 0.15
EPOCHS = 3
_LEAST_GATE_SENTENCES = 12
_MARGIN = 1.1


class _Size(NamedTuple):
    epochs: int
    to_study: int
    for_gate: int


_SIZES = (
    _Size(1, 12, 24),
    _Size(1, 16, 40),
    _Size(1, 32, 80),
    _Size(2, 32, 80),
    _Size(2, 48, 120),
    _Size(EPOCHS, 64, 160),
)


def course_asked_for(syllabus: Syllabus, plan: Plan, epochs: int) -> Course:
    if not syllabus.training:
        wanted = ", ".join(syllabus.split.training[:3])
        raise BadInput(
            next(iter(syllabus.problems), f"there is no source of {wanted} to learn from")
        )
    started = _start(syllabus, plan, _SIZES[-1]._replace(epochs=epochs))
    if _is_too_short(started):
        raise BadInput(f"{', '.join(syllabus.split.training)} has too few lines to learn from")
    return _course(syllabus, plan, started)


def course_due(plan: Plan, language: str) -> Course | str | None:
    """What `translate` learns by itself; or why that has to wait; or None, if it is not due."""
    preset, model = plan.preset, plan.connection.model
    is_chat = plan.connection.provider != OFFLINE
    learns = preset.name == "paper" or (preset.name == "standard" and is_chat)
    if not (plan.settings.learn and learns) or plan.state.policies.of[language].is_frozen(model):
        return None
    syllabus = Syllabus(plan, language)
    if len(syllabus.episodes) < LEAST_EPISODES:
        return None
    pupil = next((task for task in plan.to_translate if _gains(task, syllabus, plan)), None)
    if pupil is None or not syllabus.training:
        return None
    if preset.name == "paper":
        started, covered = _start(syllabus, plan, _SIZES[-1]), 0.0
    elif sized := _within_share(syllabus, plan):
        started, covered = sized
    else:
        return "its episodes are too short so far to pay for it; `subtroupe learn` does it anyway"
    course = _course(syllabus, plan, started)
    cost = course.report.estimate
    if _MARGIN * cost.usd + plan.connection.price.of(LARGEST_CALL) > plan.settings.budget:
        return f"it may take {cost.usd:.2f} USD, which --budget leaves no room for"
    course.before, course.allowance_usd = pupil, COST_SHARE * covered or None
    course.training_usd = {
        e.name: _usd([e], plan.connection.notional_price) for e in syllabus.training
    }
    return course


def _course(syllabus: Syllabus, plan: Plan, started: LearningStarted) -> Course:
    report = LearningReport(
        plan.title,
        syllabus.language,
        tuple(episode.name for episode in syllabus.training),
        sum(len(excerpt.sentences) for excerpt in (*started.study, started.gate) if excerpt),
        len(started.epochs),
        estimate_learning(started, plan.connection.price),
    )
    return Course(syllabus.split, started, report)


def _gains(task: Task, syllabus: Syllabus, plan: Plan) -> bool:
    """Mending a few lines of an old episode is no reason to start."""
    is_new = task.report.estimate.calls > 0 and not plan.earlier_take(task)
    is_held_out = video_of(task.report.episode) not in syllabus.split.training
    return task.report.language == syllabus.language and is_new and is_held_out


def _within_share(syllabus: Syllabus, plan: Plan) -> tuple[LearningStarted, float] | None:
    """With the estimate for the episodes whose share pays for it.

    The size goes by the training episodes alone. The others decide only whether the smallest
    can be afforded yet.
    """
    price = plan.connection.notional_price

    def fits(started: LearningStarted, covered_usd: float) -> bool:
        needed = _MARGIN * estimate_learning(started, price).usd + price.of(LARGEST_CALL)
        return needed <= COST_SHARE * covered_usd and not _is_too_short(started)

    covered_usd = _usd(syllabus.training, price)
    for size in reversed(_SIZES):
        if fits(started := _start(syllabus, plan, size), covered_usd):
            return started, covered_usd
    for video in (e for e in syllabus.episodes if e not in syllabus.split.training):
        covered_usd += _usd(list(filter(None, [syllabus.whole(video)])), price)
    return (started, covered_usd) if fits(started, covered_usd) else None


def _start(syllabus: Syllabus, plan: Plan, size: _Size) -> LearningStarted:
    training, language, model = syllabus.training, syllabus.language, plan.connection.model
    history = plan.state.policies.of[language]
    first = history.epochs[-1].number + 1 if history.epochs else 1
    study, gate = training, None
    if plan.preset.name != "paper":
        studied, gate = sample(training, size.to_study, size.for_gate)
        study = [studied]
    memory = plan.state.users.laid_over(Memory(), language, training[-1].name)
    judged = plan.preset.judge_sentences or PRESETS["standard"].judge_sentences
    return LearningStarted(
        title=plan.title,
        source_language=syllabus.source_language,
        language=language,
        model=model,
        preset=replace(plan.preset, judge_sentences=judged, look_ahead=False, overlap=0),
        policy=default_policy(),
        lessons=history.in_use(model).lessons,
        norms=syllabus.norms,
        memory=replace(memory, recurring=syllabus.recurring),
        corrections=syllabus.corrections,
        study=tuple(study),
        gate=gate,
        epochs=tuple(range(first, first + size.epochs)),
        # They share one beam search, so it costs nothing to hear them all.
        auditions=plan.connection.provider == OFFLINE,
        code_version=code_version(),
        dictionary=plan.dictionary(syllabus.source_language),
    )


def _is_too_short(started: LearningStarted) -> bool:
    return started.gate is not None and len(started.gate.sentences) < _LEAST_GATE_SENTENCES


def _usd(episodes: Sequence[Excerpt], price: Price) -> float:
    return sum((estimate(e.sentences, "standard", price) for e in episodes), Spend()).usd
