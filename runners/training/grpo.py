"""TRL's GRPO trainer, given groups of different sizes whose rollouts have several turns."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

import torch
from datasets import Dataset
from torch.utils.data import DataLoader
from transformers import GenerationConfig, PrinterCallback
from trl import GRPOConfig, GRPOTrainer
from trl.trainer.utils import pad

from subtroupe.actors.dictionary.tags import STOPS
from subtroupe.runners.training.allotment import allot
from subtroupe.runners.training.quality import Estimator
from subtroupe.runners.training.recipe import Recipe, Standing
from subtroupe.runners.training.reward import (
    QUERY_WEIGHT,
    advantages_in,
    difficulties_of,
    rewards_of,
    term_hit,
)
from subtroupe.runners.training.rollouts import Rollout, Stage
from subtroupe.subtitles.scoring.new_words import NewWord

_GENERATED_AT_ONCE = 64


class SearchTrainer(GRPOTrainer):  # type: ignore[misc]
    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        stage: Stage,
        items: Sequence[NewWord],
        estimator: Estimator,
        recipe: Recipe,
        scratch: str,
        on_step: Callable[[Standing], None],
    ) -> None:
        config = GRPOConfig(
            scratch,
            max_steps=recipe.steps,
            learning_rate=recipe.learning_rate,
            lr_scheduler_type="constant",
            loss_type="grpo",
            seed=recipe.seed,
            use_cpu=model.device.type == "cpu",
            bf16=model.device.type == "cuda" and torch.cuda.is_bf16_supported(),
            activation_checkpointing=model.device.type == "cuda",
            disable_dropout=True,
            save_strategy="no",
            logging_strategy="no",
            disable_tqdm=True,
            report_to="none",
        )
        # TRL wants both, but its own rollouts, which have one size of group, are not used.
        unused = {"reward_funcs": _no_reward, "train_dataset": Dataset.from_dict({"prompt": [""]})}
        super().__init__(model, args=config, processing_class=tokenizer, **unused)
        self.remove_callback(PrinterCallback)
        self._stage, self._items, self._estimator = stage, items, estimator
        self._recipe, self._on_step, self._words = recipe, on_step, tokenizer

    def _send_telemetry(self) -> None:
        """TRL would tell Hugging Face of each trainer that starts."""

    def get_train_dataloader(self) -> Any:
        return DataLoader(self._items, self._recipe.batch, shuffle=True, collate_fn=list)

    def get_batch_samples(self, batches: Any, count: int, device: Any) -> tuple[list[Any], None]:
        return list(islice(batches, count)), None

    def floating_point_ops(self, inputs: Any) -> int:
        return 0

    def training_step(self, model: Any, items: list[NewWord], count: Any = None) -> Any:
        own = self.roll_out(items, samples=False)
        sizes = allot(difficulties_of(own, self._estimator), self._recipe.rollouts * len(items))
        repeated = [item for item, size in zip(items, sizes, strict=True) for _ in range(size)]
        rollouts = self.roll_out(repeated, samples=True)
        rewards = self.rewards(rollouts)
        in_order = iter(rewards)
        advantages = [a for size in sizes for a in advantages_in(list(islice(in_order, size)))]
        self._on_step(standing_of(rollouts, rewards))
        return self.learn_from(rollouts, advantages)

    def learn_from(self, rollouts: Sequence[Rollout], advantages: Sequence[float]) -> Any:
        """Adds to the gradients, and returns the loss."""
        self.model.train()
        self.current_gradient_accumulation_steps = 1
        telling = [pair for pair in zip(rollouts, advantages, strict=True) if pair[1]]
        telling.sort(key=lambda pair: len(pair[0].completion))
        total = torch.zeros((), device=self.model.device)
        for first in range(0, len(telling), self._recipe.micro_batch):
            some, theirs = zip(*telling[first : first + self._recipe.micro_batch], strict=True)
            inputs = tensors_of(some, self._words.pad_token_id, self.model.device)
            inputs["advantages"] = torch.tensor(theirs, device=self.model.device)
            loss = self.compute_loss(self.model, inputs) * len(some) / len(rollouts)
            self.accelerator.backward(loss)
            total += loss.detach()
        return total

    def roll_out(self, items: Sequence[NewWord], *, samples: bool) -> list[Rollout]:
        self.model.eval()
        return self._stage.roll_out(items, partial(self._turns, samples=samples))

    def rewards(self, rollouts: Sequence[Rollout]) -> list[float]:
        return rewards_of(rollouts, self._estimator, QUERY_WEIGHT * self._recipe.process_reward)

    def _turns(self, contexts: list[list[int]], *, samples: bool) -> list[list[int]]:
        words, turns = self._words, []
        # Stated in full, or a model's own top-k would sample another policy than is trained.
        sampling = {"temperature": 1.0, "top_k": 0, "top_p": 1.0} if samples else {}
        config = GenerationConfig(
            do_sample=samples,
            max_new_tokens=self._recipe.turn_tokens,
            stop_strings=list(STOPS),
            eos_token_id=words.eos_token_id,
            pad_token_id=words.eos_token_id,
            repetition_penalty=1.0,
            use_cache=True,
            **sampling,
        )
        for first in range(0, len(contexts), _GENERATED_AT_ONCE):
            some = contexts[first : first + _GENERATED_AT_ONCE]
            tokens, mask = _padded(some, words.pad_token_id, "left", self.model.device)
            written = self.model.generate(tokens, config, attention_mask=mask, tokenizer=words)
            for turn in written[:, tokens.shape[1] :].tolist():
                end = [*turn, words.eos_token_id].index(words.eos_token_id)
                # After a closing tag it is padding; anywhere else, the model chose to stop.
                is_padding = any(stop in words.decode(turn[:end]) for stop in STOPS)
                turns.append(turn[: end + (not is_padding)])
        return turns


def standing_of(rollouts: Sequence[Rollout], rewards: Sequence[float]) -> Standing:
    shares = (
        rewards,
        [rollout.is_well_formed for rollout in rollouts],
        [bool(rollout.queries) for rollout in rollouts],
        list(map(term_hit, rollouts)),
    )
    return Standing(len(rollouts), *(round(fmean(values), 4) for values in shares))


def tensors_of(rollouts: Sequence[Rollout], padding: int, device: Any) -> dict[str, Any]:
    """By TRL's names. The model attends to the dictionary's tokens, and is not trained on them."""
    prompts = _padded([each.prompt for each in rollouts], padding, "left", device)
    completions = _padded([each.completion for each in rollouts], padding, "right", device)
    own, _ = _padded([each.mask for each in rollouts], 0, "right", device)
    names = "prompt_ids", "prompt_mask", "completion_ids", "completion_mask", "tool_mask"
    return dict(zip(names, (*prompts, *completions, own), strict=True))


def _padded(rows: Sequence[list[int]], padding: int, side: str, device: Any) -> tuple[Any, Any]:
    tensors = [torch.tensor(row, device=device) for row in rows]
    return pad(tensors, padding, side), pad(list(map(torch.ones_like, tensors)), 0, side)


def _no_reward(**_: Any) -> list[float]:
    raise AssertionError("rollouts are rewarded in training_step")
