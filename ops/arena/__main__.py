"""python -m ops.arena FOLDER --to LANG[,LANG] --out DIR [--model NAME] [--judge NAME]"""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ops.arena.arena import Arena
from ops.arena.corpus import build
from ops.arena.discourse import read_items
from ops.arena.systems import SYSTEMS, is_offline
from subtroupe import BadInput, SubtroupeError, load_settings
from subtroupe.runners.choosing import model_for
from subtroupe.runners.cli.model_options import (
    BaseUrlOption,
    ModelOption,
    PriceOption,
    price_setting,
)
from subtroupe.runners.cli.terminal import TargetsOption, printable
from subtroupe.runners.gathering import targets_in

_HEADROOM = 2  # For thinking, which the estimate leaves out.


def main(
    folder: Annotated[Path, typer.Argument(help="Sources and people's translations of them.")],
    to: TargetsOption,
    out: Annotated[Path, Option(metavar="DIR", help="For the runs and the results.")],
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    price: PriceOption = None,
    judge: Annotated[str | None, Option(metavar="NAME", help="[default: the model]")] = None,
    judge_url: BaseUrlOption = None,
    systems: Annotated[str, Option(help="Some of these.")] = ", ".join(SYSTEMS),
    repeats: Annotated[int, Option(min=1)] = 3,
    discourse: Annotated[Path | None, Option(metavar="DIR", help="The contrastive set.")] = None,
    budget: Annotated[
        float | None, Option(metavar="USD", help="[default: twice the estimate]")
    ] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask before spending.")] = False,
) -> None:
    """Compares subtroupe, its ablations and two baselines. The same command resumes."""
    chosen = [name.strip() for name in systems.split(",")]
    if unknown := [name for name in chosen if name not in SYSTEMS]:
        raise BadInput(f"there is no system called {unknown[0]!r}")
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder")
    if out.resolve().is_relative_to(folder.resolve()):
        raise BadInput(
            "--out must lie outside the folder, or its files would be taken for people's"
        )
    model = model_for(load_settings(model=model), None)
    judge = model_for(load_settings(model=judge or model), None)
    own = {"base_url": base_url, "price": price_setting(price)}
    translating = load_settings(store=out / "discourse", model=model, ray="none", **own)
    theirs = own if judge == model else {"base_url": judge_url}
    judging = load_settings(store=out / "judge", model=judge, ray="none", **theirs)
    if is_offline(translating) and "peer" in chosen:
        _say("PySubtrans is left out: it needs a chat model.")
        chosen.remove("peer")
    note = out / "model.txt"  # Finished runs are not made again, so they must be this model's.
    if any(out.glob("*/*/runs/*/result.json")) and (earlier := note.read_text("utf-8")) != model:
        raise BadInput(f"{out} holds the runs of {earlier}; name another --out")
    shows = []
    for language in targets_in(to):
        found, left_out = build(folder, language, out)
        shows += found
        for reason in left_out:
            _say(f"Left out of {language}: {reason}")
    if not shows:
        raise BadInput(f"{folder} has no series with two episodes that people have translated")
    items = list(read_items(discourse)) if discourse else []
    arena = Arena(shows, chosen, repeats, items, translating, judging)
    usd = arena.estimate_usd()
    budget = _HEADROOM * usd + 1 if budget is None else budget
    _say(f"{len(shows)} series, {len(chosen)} systems, {repeats} repeats: about {usd:.2f} USD.")
    if usd and not yes:
        typer.confirm(f"Spend up to {budget:.2f} USD?", abort=True, err=True)
    note.write_text(model, "utf-8")
    print(arena.run(budget, out), end="")


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.command()(main)
    try:
        app()
    except SubtroupeError as error:
        _say(str(error))
        sys.exit(error.exit_code)
