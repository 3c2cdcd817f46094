"""What a training run is given, and what it tells."""

from pathlib import Path

import msgspec


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """The defaults are the paper's, where it states one."""

    steps: int | None = None  # By default, one pass over the data.
    batch: int = 32
    rollouts: int = 6  # The batch's budget, for each of its items.
    learning_rate: float = 1e-6
    process_reward: bool = False
    warm_up: int = 0  # Steps of supervised learning, for a model that cannot follow the format.
    warm_up_rate: float = 1e-4
    results: int = 5
    turn_tokens: int = 512
    response_tokens: int = 4096
    micro_batch: int = 2
    comet: tuple[str, ...] = ()
    comet_python: Path | None = None
    seed: int = 0


class Standing(msgspec.Struct):
    """Means over some rollouts."""

    rollouts: int
    reward: float
    well_formed: float
    searched: float
    term_hit: float


class TrainingReport(msgspec.Struct):
    out: str
    base: str
    recipe: Recipe
    trained_on: int
    held_out: int
    before: Standing  # On the held-out words, after any warm-up.
    after: Standing
    steps: list[Standing]
    seconds: float
