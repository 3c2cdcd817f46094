"""Teaches a small model the format. Without it no rollout is rewarded, and GRPO learns nothing."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import torch

from subtroupe.runners.training.recipe import Recipe
from subtroupe.runners.training.rollouts import Stage
from subtroupe.subtitles.scoring.new_words import NewWord

_EXAMPLES_A_STEP = 4
_NO_LOSS = -100


def warm_up(model: Any, stage: Stage, items: Sequence[NewWord], recipe: Recipe) -> Iterator[int]:
    """Yields the steps that are done. Half of the examples search, so when to is left to GRPO."""
    optimizer, draw = (
        torch.optim.AdamW(model.parameters(), recipe.warm_up_rate),
        Random(recipe.seed),
    )
    model.train()
    for step in range(recipe.warm_up):
        for number in range(_EXAMPLES_A_STEP):
            shown = stage.demonstrate(draw.choice(items), searches=bool(number % 2))
            tokens = torch.tensor([shown.prompt + shown.completion], device=model.device)
            is_own = torch.tensor([[0] * len(shown.prompt) + shown.mask], device=model.device)
            loss = model(tokens, labels=tokens.masked_fill(is_own == 0, _NO_LOSS)).loss
            (loss / _EXAMPLES_A_STEP).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        yield step + 1
