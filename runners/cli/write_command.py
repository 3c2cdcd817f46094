"""`subtroupe write`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from subtroupe.errors import BadInput
from subtroupe.runners.cli import model_options as shared
from subtroupe.runners.cli.terminal import (
    ForceOption,
    JsonOption,
    StoreOption,
    conclude,
    count,
    printable,
    usage,
)

if TYPE_CHECKING:
    from subtroupe.runners.room.write import WritingReport


def write(
    premise: Annotated[Path, Argument(metavar="PREMISE_FILE", help="The idea, as plain text.")],
    out: Annotated[Path, Option(metavar="DIR", help="The story's folder.")],
    episodes: Annotated[int | None, Option(metavar="N", help="From 1 to 100.")] = None,
    lang: Annotated[str | None, Option(metavar="LANG", help="[default: the premise's]")] = None,
    series: Annotated[
        str | None, Option(metavar="NAME", help="[default: the folder's name]")
    ] = None,
    until: Annotated[
        str | None,
        Option(metavar="outline|N", help="Stop after the outline, or after this episode."),
    ] = None,
    rewrite: Annotated[
        int | None, Option(metavar="N", help="Rewrite this episode, and what depended on it.")
    ] = None,
    note: Annotated[str, Option(metavar="TEXT", help="What the rewrite is to change.")] = "",
    redo: Annotated[
        bool, Option("--redo", help="Start anew, in place of what is written.")
    ] = False,
    force: ForceOption = False,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="anthropic[:NAME], openai:NAME or ollama:NAME. [default: the story's own, or "
            "Claude if ANTHROPIC_API_KEY is set]",
        ),
    ] = None,
    base_url: shared.BaseUrlOption = None,
    budget: shared.BudgetOption = None,
    monthly_cap: shared.MonthlyCapOption = None,
    price: shared.PriceOption = None,
    token_cap: shared.TokenCapOption = None,
    ray: shared.RayOption = None,
    dry_run: shared.DryRunOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a microdrama series from a premise, ready to translate. Needs a chat model."""
    from subtroupe.runners.cli.room_display import writing_lines
    from subtroupe.runners.cli.stages import stages_shown
    from subtroupe.runners.room import write as workflow
    from subtroupe.runners.settings import load_settings

    limits = {"budget": budget, "monthly_cap": monthly_cap, "token_cap": token_cap}
    server = {"model": model, "base_url": base_url, "price": shared.price_setting(price)}
    settings = load_settings(store=store, ray=ray, **limits, **server)
    with stages_shown() as show:
        report = workflow.write(
            premise,
            episodes,
            out,
            language=lang,
            series=series,
            until=_last_episode(until),
            rewrite=rewrite,
            note=note,
            redo=redo,
            force=force,
            dry_run=dry_run,
            settings=settings,
            on_plan=_print_plan,
            on_progress=show,
        )
    conclude(report, writing_lines(report), report.stopped, as_json=as_json)


def _last_episode(until: str | None) -> int | None:
    if until is None or until == "outline":
        return 0 if until else None
    if not (until.isascii() and until.isdigit() and len(until) < 9):
        raise BadInput("--until takes 'outline' or an episode's number")
    return int(until)


def _print_plan(plan: "WritingReport") -> None:
    story = f"{plan.series}: {count(plan.episodes, 'episode')} in {plan.language}, by {plan.model}"
    cost = f"about {usage(plan.estimate)}" if plan.estimate.calls else "nothing is left to write"
    print(printable(f"{story}; {cost}"), file=sys.stderr)
    if plan.from_outline:
        print(
            "It goes by your outline.md; delete that for a new one from the premise.",
            file=sys.stderr,
        )
