"""`subtroupe dictionary dataset`, `compare` and `train`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from subtroupe.runners.cli.model_options import (
    BaseUrlOption,
    BudgetOption,
    DryRunOption,
    ModelOption,
    PriceOption,
    RayOption,
    TokenCapOption,
    price_setting,
)
from subtroupe.runners.cli.terminal import (
    JsonOption,
    StoreOption,
    ToOption,
    conclude,
    count,
    print_json,
    printable,
    usage,
)

if TYPE_CHECKING:
    from subtroupe.runners.dictionary.comparison import Comparison, Trial
    from subtroupe.runners.dictionary.data_set import DataSetReport
    from subtroupe.runners.training.recipe import Standing

DataArgument = Annotated[Path, Argument(metavar="FILE", help="From `dictionary dataset`.")]
LimitOption = Annotated[
    int | None, Option(metavar="N", min=1, help="The most examples that a model is given.")
]
_USES = {"off": "none", "pasted": "pasted in", "search": "search loop"}


def data_set(
    source_language: Annotated[str, Option("--from", metavar="LANG", help="The words' language.")],
    to: ToOption,
    out: Annotated[Path, Option(metavar="DIR")],
    tags: Annotated[str, Option(metavar="TAG[,TAG]", help="Of the senses to take.")] = "neologism",
    limit: LimitOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    budget: BudgetOption = None,
    price: PriceOption = None,
    token_cap: TokenCapOption = None,
    ray: RayOption = None,
    dry_run: DryRunOption = False,
    force: Annotated[bool, Option("--force", help="Replace files that differ.")] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a test set and a training set of the dictionary's new words."""
    from subtroupe.runners.dictionary.data_set import build_data_set
    from subtroupe.runners.settings import load_settings

    limits = {"budget": budget, "price": price_setting(price), "token_cap": token_cap}
    report = build_data_set(
        out,
        source_language,
        to,
        tags=tags.split(","),
        limit=limit,
        dry_run=dry_run,
        force=force,
        settings=load_settings(store=store, model=model, base_url=base_url, ray=ray, **limits),
        on_plan=_print_data_plan,
    )
    lines = [f"{path}: {count(items, 'item')}" for path, items in report.files.items()]
    _conclude(report, lines, as_json=as_json)


def compare(
    file: DataArgument,
    limit: LimitOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    budget: BudgetOption = None,
    price: PriceOption = None,
    token_cap: TokenCapOption = None,
    ray: RayOption = None,
    dry_run: DryRunOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a translator with no dictionary, with entries pasted in, and with the search loop."""
    from subtroupe.runners.dictionary.comparison import compare_dictionary
    from subtroupe.runners.settings import load_settings

    def print_plan(plan: "Comparison") -> None:
        who = f"{plan.translator} translates and {plan.judge} judges {count(plan.items, 'item')}"
        print(printable(f"{who}: about {usage(plan.estimate)}"), file=sys.stderr)

    limits = {"budget": budget, "price": price_setting(price), "token_cap": token_cap}
    settings = load_settings(store=store, model=model, base_url=base_url, ray=ray, **limits)
    report = compare_dictionary(
        file, limit=limit, dry_run=dry_run, settings=settings, on_plan=print_plan
    )
    _conclude(report, list(_table(report)) if report.trials else [], as_json=as_json)


def train(
    file: DataArgument,
    base: Annotated[str, Option(metavar="NAME", help="A chat model on the hub, or its folder.")],
    out: Annotated[Path, Option(metavar="DIR", help="For the trained model.")],
    steps: Annotated[int | None, Option(min=1, help="[default: one pass over the data]")] = None,
    batch: Annotated[int, Option(min=1, help="Items in a step.")] = 32,
    rollouts: Annotated[int, Option(help="A step's budget, for each item.")] = 6,
    learning_rate: Annotated[float, Option(min=0)] = 1e-6,
    process_reward: Annotated[
        bool, Option("--process-reward", help="Also reward a query that has the new word.")
    ] = False,
    warm_up: Annotated[int, Option(min=0, help="Supervised steps first, to teach the format.")] = 0,
    results: Annotated[int, Option(min=1, max=5, help="Entries for each search.")] = 5,
    turn_tokens: Annotated[int, Option(min=16, help="The most in one turn.")] = 512,
    micro_batch: Annotated[int, Option(min=1, help="Rollouts in memory at once.")] = 2,
    comet: Annotated[
        str | None, Option(metavar="NAME[,NAME]", help="For the reward's quality. [default: chrF]")
    ] = None,
    comet_python: Annotated[
        Path | None, Option(metavar="PATH", help="A Python that has unbabel-comet.")
    ] = None,
    seed: int = 0,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Teach a model to look words up, by GRPO. Needs the extra `train`."""
    from subtroupe.runners.cli.stages import stages_shown
    from subtroupe.runners.settings import load_settings
    from subtroupe.runners.training import train as workflow
    from subtroupe.runners.training.recipe import Recipe

    recipe = Recipe(
        steps=steps,
        batch=batch,
        rollouts=rollouts,
        learning_rate=learning_rate,
        process_reward=process_reward,
        warm_up=warm_up,
        results=results,
        turn_tokens=turn_tokens,
        micro_batch=micro_batch,
        comet=tuple(comet.split(",")) if comet else (),
        comet_python=comet_python,
        seed=seed,
    )
    settings = load_settings(store=store)
    with stages_shown() as show:
        report = workflow.train(file, base, out, recipe, settings=settings, on_progress=show)
    if as_json:
        print_json(report)
        return
    print(f"On {count(report.held_out, 'held-out item')}:")
    print(f"  before: {_in_words(report.before)}\n  after:  {_in_words(report.after)}")
    print(printable(f"Wrote {report.out}, after {count(len(report.steps), 'step')}"))


def _in_words(standing: "Standing") -> str:
    return (
        f"reward {standing.reward:.3f}; well formed {standing.well_formed:.0%}, "
        f"searched {standing.searched:.0%}, term hits {standing.term_hit:.0%}"
    )


def _print_data_plan(plan: "DataSetReport") -> None:
    found = f"{count(plan.tested, 'example')} with a translation, and {plan.to_translate:,} without"
    how = (
        f"{plan.model} translates those: about {usage(plan.estimate)}"
        if plan.model
        else "Those are left out, since it takes a chat model to translate them"
    )
    print(printable(found + f". {how}" * bool(plan.to_translate)), file=sys.stderr)


def _table(report: "Comparison") -> Iterator[str]:
    trials = report.trials.values()

    def row(name: str, cells: Iterator[object]) -> str:
        return f"{name:<26}" + "".join(f"{cell!s:>14}" for cell in cells)

    yield row("Dictionary", (_USES[use] for use in report.trials))
    for name in dict.fromkeys(name for trial in trials for name in trial.scores):
        yield row(name, (_figure(trial, name) for trial in trials))
    yield row("untranslated", (trial.untranslated for trial in trials))
    yield row("look-ups", (trial.searches for trial in trials))
    yield row("translator's tokens in", (f"{trial.used.input_tokens:,}" for trial in trials))
    yield row("translator's USD", (f"{trial.used.usd:.3f}" for trial in trials))
    yield from ("", "* differs from none, by a paired bootstrap at 95%", "", "Signatures")
    yield from dict.fromkeys(f"  {s.signature}" for trial in trials for s in trial.scores.values())


def _figure(trial: "Trial", name: str) -> str:
    differs = name in trial.differences and trial.differences[name].better
    return "*" * bool(differs) + f"{trial.scores[name].value:.1f}" if name in trial.scores else "–"


def _conclude(report: "Comparison | DataSetReport", lines: list[str], *, as_json: bool) -> None:
    spent = [f"Spent {usage(report.spend)}"] * bool(report.spend.calls)
    conclude(report, lines + spent, report.stopped, as_json=as_json)
