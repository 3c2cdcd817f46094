"""`subtroupe learn` and `subtroupe policy ...`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from subtroupe.runners.cli.model_options import (
    BaseUrlOption,
    BudgetOption,
    DryRunOption,
    ModelOption,
    MonthlyCapOption,
    PriceOption,
    QualityOption,
    RayOption,
    TokenCapOption,
    price_setting,
)
from subtroupe.runners.cli.terminal import (
    FromOption,
    JsonOption,
    SeriesOption,
    StoreOption,
    TargetsOption,
    ToOption,
    print_json,
    printable,
)

VersionArgument = Annotated[
    int | None, Argument(metavar="[VERSION]", help="0 is built in. [default: the one in use]")
]

policy = typer.Typer(help="Show, compare, choose or export what was learned.", no_args_is_help=True)


def learn(
    to: TargetsOption,
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="PATH...", help="The series' sources, unless its log has them."),
    ] = None,
    source_language: FromOption = None,
    series: Annotated[
        str | None, Option(metavar="NAME", help="Whose policy it is. [default: from the name]")
    ] = None,
    epochs: Annotated[int, Option(metavar="N", help="How many proposals to try.")] = 3,
    redo: Annotated[bool, Option("--redo", help="Learn further from a frozen policy.")] = False,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    quality: QualityOption = None,
    budget: BudgetOption = None,
    monthly_cap: MonthlyCapOption = None,
    price: PriceOption = None,
    token_cap: TokenCapOption = None,
    ray: RayOption = None,
    dry_run: DryRunOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn rules and routes from the first 30% of a series."""
    import subtroupe
    from subtroupe.runners.cli.run_display import RunDisplay, print_summary

    settings = subtroupe.load_settings(
        store=store,
        model=model,
        base_url=base_url,
        quality=quality,
        budget=budget,
        monthly_cap=monthly_cap,
        price=price_setting(price),
        token_cap=token_cap,
        ray=ray,
    )
    with RunDisplay(settings.budget) as display:
        report = subtroupe.learn(
            paths or (),
            to,
            source_language=source_language,
            series=series,
            epochs=epochs,
            redo=redo,
            dry_run=dry_run,
            settings=settings,
            observer=display,
        )
    print_summary(report, dry_run=dry_run, problems_only=as_json)
    if as_json:
        print_json(report)
    raise typer.Exit(report.exit_code)


@policy.command()
def show(
    series: SeriesOption,
    to: ToOption,
    version: VersionArgument = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the rules and routes, and what each epoch proposed."""
    from subtroupe import load_settings, show_policy
    from subtroupe.runners.cli.policy_display import print_policy

    view = show_policy(series, to, version, settings=load_settings(store=store))
    (print_json if as_json else print_policy)(view)


@policy.command()
def diff(
    series: SeriesOption,
    to: ToOption,
    old: Annotated[int, Argument(metavar="[OLD]", help="A version; 0 is built in.")] = 0,
    new: Annotated[int | None, Argument(metavar="[NEW]", help="[default: the one in use]")] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what differs between two versions."""
    from subtroupe import diff_policy, load_settings

    found = diff_policy(series, to, old, new, settings=load_settings(store=store))
    if as_json:
        print_json(found)
    else:
        verdict = "to" if found.changes else "is the same as"
        print(f"Version {found.old} {verdict} version {found.new}")
        for change in found.changes:
            print(printable(change))


@policy.command()
def use(
    series: SeriesOption,
    to: ToOption,
    choice: Annotated[str, Argument(metavar="VERSION|FILE", help="0 is built in.")],
    store: StoreOption = None,
) -> None:
    """Go back to a version, or take a policy that was exported."""
    from subtroupe import diff_policy, load_settings, use_policy
    from subtroupe.runners.store import store_of

    settings = load_settings(store=store)
    chosen = int(choice) if re.fullmatch("[0-9]{1,9}", choice) else choice
    name = series if store_of(settings).has(series) else f"{series}, which is a new series,"
    version = use_policy(series, to, chosen, settings=settings)
    print(printable(f"{name} uses version {version} for --to {to} from now on."))
    for change in diff_policy(series, to, settings=settings).changes:
        print(printable(change))


@policy.command()
def export(
    series: SeriesOption,
    to: ToOption,
    version: VersionArgument = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="[default: standard output]")] = None,
    store: StoreOption = None,
) -> None:
    """Write a policy as JSON, to start another series with."""
    from subtroupe import export_policy, load_settings

    data = export_policy(series, to, out, version, settings=load_settings(store=store))
    if not out:
        sys.stdout.buffer.write(data)
