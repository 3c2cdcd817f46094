"""`subtroupe score`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from subtroupe.errors import Stopped
from subtroupe.runners.cli.model_options import (
    BaseUrlOption,
    BudgetOption,
    DryRunOption,
    MonthlyCapOption,
    PriceOption,
    RayOption,
    TokenCapOption,
    price_setting,
)
from subtroupe.runners.cli.terminal import (
    FromOption,
    JsonOption,
    StoreOption,
    conclude,
    count,
    print_json,
    printable,
    usage,
)

if TYPE_CHECKING:
    from subtroupe.runners.settings import Settings


def score(
    file: Annotated[
        Path,
        Argument(
            metavar="FILE", help="A translation, a Fountain screenplay, or a folder of either."
        ),
    ],
    source: Annotated[
        Path | None, Option(metavar="FILE", help="Its source. [default: the one in the log]")
    ] = None,
    reference: Annotated[
        Path | None, Option(metavar="FILE", help="A person's translation, for chrF and SubER.")
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="FILE", help="Another system's translation, to compare with.")
    ] = None,
    words: Annotated[
        Path | None, Option(metavar="FILE", help="New words to look for: a data set, or a CSV.")
    ] = None,
    to: Annotated[
        str | None, Option(metavar="LANG", help="Its language. [default: from the name or text]")
    ] = None,
    source_language: FromOption = None,
    series: Annotated[
        str | None, Option(metavar="NAME", help="Whose log keeps the judge's calls.")
    ] = None,
    errors: Annotated[
        bool, Option("--errors", help="List every error, not the first few.")
    ] = False,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The judge; with offline, code alone scores. [default: the series' chat model, "
            "or Claude if ANTHROPIC_API_KEY is set]",
        ),
    ] = None,
    base_url: BaseUrlOption = None,
    budget: BudgetOption = None,
    monthly_cap: MonthlyCapOption = None,
    price: PriceOption = None,
    token_cap: TokenCapOption = None,
    ray: RayOption = None,
    dry_run: DryRunOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a translation: SubMQM, MuSC, terms, norms, chrF and SubER. Or assess a script."""
    from subtroupe.runners.cli.score_display import print_plan, print_scores
    from subtroupe.runners.scoring import score as workflow
    from subtroupe.runners.settings import load_settings

    settings = load_settings(
        store=store,
        model=model,
        base_url=base_url,
        budget=budget,
        monthly_cap=monthly_cap,
        price=price_setting(price),
        token_cap=token_cap,
        ray=ray,
    )
    is_screenplay = file.suffix.lower() == ".fountain" or any(file.glob("*.fountain"))
    if is_screenplay and not (source or reference or against or words or to):
        _score_script(file, settings, dry_run=dry_run, every_entry=errors, as_json=as_json)
        return
    report = workflow.score(
        file,
        source,
        reference=reference,
        against=against,
        words=words,
        to=to,
        source_language=source_language,
        series=series,
        dry_run=dry_run,
        settings=settings,
        on_plan=print_plan,
    )
    if as_json:
        print_json(report)
    else:
        print_scores(report, every_error=errors)
    if report.stopped:
        raise Stopped(f"stopped: {report.stopped}. The same command resumes.")
    raise typer.Exit(report.exit_code)


def _score_script(
    path: Path, settings: "Settings", *, dry_run: bool, every_entry: bool, as_json: bool
) -> None:
    from subtroupe.runners.cli.room_display import score_lines
    from subtroupe.runners.room.score import ScriptScores, score_script

    def print_plan(plan: ScriptScores) -> None:
        who = f"{plan.judge} reads {count(len(plan.files), 'script')}"
        print(printable(f"{who}: about {usage(plan.estimate)}"), file=sys.stderr)

    report = score_script(path, dry_run=dry_run, settings=settings, on_plan=print_plan)
    conclude(report, score_lines(report, every_entry=every_entry), report.stopped, as_json=as_json)
