"""What the workflows of the writers' room send to its roles. None of it is stored."""

from subtroupe.events import room
from subtroupe.events.assignments import Order, Result
from subtroupe.events.story import (
    Branch,
    Commission,
    Craft,
    Episode,
    EpisodePlan,
    Goal,
    Leg,
    Memo,
    Outline,
    Record,
    Remark,
    ScenePlan,
    Trope,
)
from subtroupe.events.value import Value
from subtroupe.subtitles.screenplay import Scene


class RoomOrder(Order[Result], frozen=True):
    causes: tuple[str, ...]


class WriteOutline(RoomOrder[room.Outlined], frozen=True):
    premise: str
    episodes: int
    anchors: int


class Fork(Value, frozen=True):
    """A node of the search."""

    outline: Outline
    anchor: int
    so_far: tuple[str, ...]  # The last events before this leg.
    way: tuple[Branch, ...]
    steps_left: int
    bank: tuple[Trope, ...]  # Those of earlier legs.
    craft: Craft


class ProposeEvents(RoomOrder[room.Branched], frozen=True):
    fork: Fork
    to_mutate: Branch | None = None


class MarkEvents(RoomOrder[room.BranchesMarked], frozen=True):
    fork: Fork
    events: dict[int, str]  # By their places among their siblings.
    are_mutants: bool = False


class MarkChains(RoomOrder[room.ChainsMarked], frozen=True):
    fork: Fork
    leg: Leg
    ends: tuple[tuple[int, ...], ...]


class PlanEpisodes(RoomOrder[room.EpisodesPlanned], frozen=True):
    outline: Outline
    events: dict[int, tuple[str, ...]]  # By episode.
    hooks: dict[int, str]
    before: tuple[str, ...]
    after: tuple[str, ...]
    last: int


class FindPrerequisites(RoomOrder[room.GoalsFound], frozen=True):
    outline: Outline
    plans: dict[int, EpisodePlan]
    label: str
    goals: dict[str, Goal]  # The tree so far.


class ForEpisode(RoomOrder[Result], frozen=True):
    outline: Outline
    commission: Commission
    last: int


class Composing(ForEpisode[Result], frozen=True):
    seconds: int
    earlier: Episode | None  # In a rewrite.
    note: str
    cause: str


class PlanScenes(Composing[room.ScenesPlanned], frozen=True):
    pass


class WriteScript(Composing[room.Scripted], frozen=True):
    scenes: tuple[ScenePlan, ...]


class Archive(ForEpisode[room.Archived], frozen=True):
    scenes: tuple[Scene, ...]
    goals: dict[str, Goal]  # Those that are still to be met.
    set_ups: tuple[Memo, ...]  # Those that are still open.
    earlier: Record | None
    next_memo: int


class RepairTree(ForEpisode[room.Repaired], frozen=True):
    record: Record
    goals: dict[str, Goal]
    plans: dict[int, EpisodePlan]  # The next few.


class CheckContinuity(RoomOrder[room.ContinuityChecked], frozen=True):
    scenes: tuple[Scene, ...]
    no_longer: tuple[str, ...]
    now: tuple[str, ...]


class Reading(RoomOrder[Result], frozen=True):
    scripts: dict[int, str]
    previously: tuple[str, ...]


class FindPatterns(Reading[room.PatternsFound], frozen=True):
    pass


class Rate(Reading[room.Rated], frozen=True):
    pass


class FillLedger(Reading[room.Remarked], frozen=True):
    judge: int


class ReviewLedger(Reading[room.Remarked], frozen=True):
    remarks: tuple[Remark, ...]
