"""`dictionary train`: from a data set and a base model to a model that any server can serve."""

import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from subtroupe.errors import BadInput, SubtroupeError
from subtroupe.runners.dictionary.items import read_items
from subtroupe.runners.dictionary.volumes import open_dictionary
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.training.allotment import LEAST_ROLLOUTS, MOST_ROLLOUTS
from subtroupe.runners.training.quality import estimator_for
from subtroupe.runners.training.recipe import Recipe, Standing, TrainingReport
from subtroupe.runners.training.rollouts import Stage
from subtroupe.subtitles.scoring.new_words import NewWord

REPORT_FILE = "training.json"
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 200

OnProgress = Callable[[str, float], None]


def train(
    data: str | Path,
    base: str,
    out: str | Path,
    recipe: Recipe | None = None,
    *,
    settings: Settings | None = None,
    on_progress: OnProgress = lambda stage, share: None,
) -> TrainingReport:
    """`base` is a chat model's name on the hub, or its folder."""
    began, out, recipe = time.monotonic(), Path(out), recipe or Recipe()
    _require_sound(recipe, out)
    items, held_out = _split(
        read_items(Path(data), "text", "translation", "source_language", "language"), recipe.seed
    )
    steps = recipe.steps or -(-len(items) // recipe.batch)
    recipe, standings = replace(recipe, steps=steps), list[Standing]()
    if not find_spec("trl"):
        raise BadInput("training needs the extra: pip install '.[train]'")

    def on_step(standing: Standing) -> None:
        standings.append(standing)
        on_progress("training", len(standings) / steps)

    out.parent.mkdir(parents=True, exist_ok=True)
    with (
        open_dictionary(settings=settings or load_settings()) as dictionary,
        estimator_for(recipe.comet, recipe.comet_python) as estimator,
        tempfile.TemporaryDirectory(dir=out.parent) as scratch,
    ):

        @cache
        def found(query: str, source_language: str, language: str) -> list[str]:
            hits = dictionary.search(query, source_language, recipe.results)
            return [hit.entry.text(language) for hit in hits]

        model, tokenizer = load_base(base, recipe.seed)
        from subtroupe.runners.training.grpo import SearchTrainer, standing_of
        from subtroupe.runners.training.warm_up import warm_up

        stage = Stage(
            tokenizer, lambda q, i: found(q, i.source_language, i.language), recipe.response_tokens
        )
        for done in warm_up(model, stage, items, recipe):
            on_progress("warming up", done / recipe.warm_up)
        trainer = SearchTrainer(model, tokenizer, stage, items, estimator, recipe, scratch, on_step)

        def measured(when: str) -> Standing:
            on_progress(f"measuring {when}", 0)
            rollouts = trainer.roll_out(held_out * LEAST_ROLLOUTS, samples=True)
            return standing_of(rollouts, trainer.rewards(rollouts))

        if not (before := measured("before")).well_formed:
            raise SubtroupeError(
                f"{base} never keeps to the format, so nothing would be learned; "
                f"try --warm-up {2 * recipe.warm_up or 50}"
            )
        trainer.train()
        saved = Path(scratch, "model")
        model.save_pretrained(saved)
        tokenizer.save_pretrained(saved)
        saved.replace(out)
        counts, after = (len(items), len(held_out)), measured("after")
    seconds = round(time.monotonic() - began, 1)
    report = TrainingReport(str(out), base, recipe, *counts, before, after, standings, seconds)
    (out / REPORT_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(report, enc_hook=str)))
    return report


def _require_sound(recipe: Recipe, out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise BadInput(f"{out} is not empty; choose another folder")
    if not LEAST_ROLLOUTS <= recipe.rollouts <= MOST_ROLLOUTS:
        raise BadInput(f"--rollouts is from {LEAST_ROLLOUTS} to {MOST_ROLLOUTS}")
    if recipe.comet and not recipe.comet_python:
        raise BadInput("--comet needs --comet-python: a Python that has unbabel-comet")


def _split(items: Sequence[NewWord], seed: int) -> tuple[list[NewWord], list[NewWord]]:
    """By word, so that the held-out ones can only be known by looking them up."""
    words = sorted({item.word for item in items})
    if len(words) < 2:
        raise BadInput("training needs two words or more, since some are held out")
    held = set(
        Random(seed).sample(words, max(round(_HELD_OUT_SHARE * len(words)), 1))[:_MOST_HELD_OUT]
    )
    held_out = [item for item in items if item.word in held]
    return [item for item in items if item.word not in held], held_out[:_MOST_HELD_OUT]


def load_base(base: str, seed: int) -> tuple[Any, Any]:
    import torch
    import transformers

    transformers.set_seed(seed)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        model = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot load {base}: {str(error).splitlines()[0]}") from None
    if not tokenizer.chat_template:
        raise BadInput(f"{base} has no chat template; name an instruction-tuned model")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return model.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer
