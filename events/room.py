"""The events that the log keeps of the writers' room. They are a stored format: see docs/log.md."""

from subtroupe.events.entries import Memory
from subtroupe.events.stored import Decision, Event
from subtroupe.events.story import (
    Aspect,
    Branch,
    Chain,
    Craft,
    Episode,
    EpisodePlan,
    Goal,
    Leg,
    Outline,
    Record,
    Remark,
    Repair,
    ScenePlan,
    Trope,
)
from subtroupe.events.values import Link, Policy, Preset
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.screenplay import Scene


class Sitting(Event, frozen=True):
    """The start of a take in the room."""

    title: str
    model: str
    base_url: str | None
    preset: Preset
    policy: Policy
    norms: Norms
    code_version: str


class WritingStarted(Sitting, frozen=True, tag="writing_started"):
    """A take goes on from all that the earlier ones of its edition have settled."""

    number: int
    edition: int
    attempt: int  # One more after each take that got no usable reply.
    folder: str
    premise: str
    episodes: int
    craft: Craft
    until: int  # The last episode to write; 0 stops after the outline.
    outline: Outline | None = None  # The author's, at the start of an edition.
    notes: dict[int, str] = {}
    redo: bool = False

    @property
    def take(self) -> str:
        return self.id


class Stumbled(Decision, frozen=True, tag="stumbled"):
    """A role got no usable reply."""

    reason: str


class Milestone(Decision, frozen=True):
    """One that later takes build on."""


class Outlined(Milestone, frozen=True, tag="outlined"):
    outline: Outline


class Branched(Decision, frozen=True, tag="branched"):
    events: tuple[str, ...]


class BranchesMarked(Decision, frozen=True, tag="branches_marked"):
    branches: tuple[Branch, ...]


class ChainsMarked(Decision, frozen=True, tag="chains_marked"):
    chains: tuple[Chain, ...]


class LegChosen(Milestone, frozen=True, tag="leg_chosen"):
    leg: Leg


class EpisodesPlanned(Decision, frozen=True, tag="episodes_planned"):
    plans: dict[int, EpisodePlan]


class GoalsFound(Decision, frozen=True, tag="goals_found"):
    goals: dict[str, Goal]


class SeriesPlanned(Milestone, frozen=True, tag="series_planned"):
    plans: dict[int, EpisodePlan]
    goals: dict[str, Goal]


class ScenesPlanned(Decision, frozen=True, tag="scenes_planned"):
    scenes: tuple[ScenePlan, ...]


class Scripted(Decision, frozen=True, tag="scripted"):
    scenes: tuple[Scene, ...]


class Archived(Decision, frozen=True, tag="archived"):
    record: Record


class Repaired(Decision, frozen=True, tag="repaired"):
    repair: Repair


class ContinuityChecked(Decision, frozen=True, tag="continuity_checked"):
    conflict: str  # Empty if the episode stands.


class EpisodeFiled(Milestone, frozen=True, tag="episode_filed"):
    episode: Episode


class EpisodeKept(Milestone, frozen=True, tag="episode_kept"):
    """It has outlasted the rewrite of an earlier one."""

    number: int


class WritingEnded(Milestone, frozen=True, tag="writing_ended"):
    stuck: str = ""


class ScriptWritten(Event, frozen=True, tag="script_written"):
    """As `FileWritten`, for a screenplay, its subtitles, the outline or the bible."""

    path: str
    content_hash: str
    take: str


class HandedOver(Event, frozen=True, tag="handed_over"):
    """What translation starts with. The last one holds."""

    number: int
    memories: dict[str, Memory] = {}  # By episode.
    names: tuple[str, ...] = ()  # That want a rendering in each language.
    speakers: dict[str, dict[str, str]] = {}  # By episode and sentence.
    links: tuple[Link, ...] = ()


class AppraisalStarted(Sitting, frozen=True, tag="appraisal_started"):
    scripts: tuple[str, ...]
    attempt: int = 1


class PatternsFound(Decision, frozen=True, tag="patterns_found"):
    summary: str
    tropes: tuple[Trope, ...]


class Remarked(Decision, frozen=True, tag="remarked"):
    """By a judge, the auditor or the arbiter."""

    remarks: tuple[Remark, ...]
    unfounded: int = 0


class Rated(Decision, frozen=True, tag="rated"):
    marks: dict[Aspect, float]


class AppraisalFinished(Decision, frozen=True, tag="appraisal_finished"):
    pass
