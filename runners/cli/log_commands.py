"""`subtroupe log ...` and `subtroupe forget`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from subtroupe.errors import BadInput
from subtroupe.runners.cli.terminal import (
    JsonOption,
    SeriesOption,
    StoreOption,
    count,
    print_json,
    printable,
)

log = typer.Typer(help="Verify, query, export or import a series' log.", no_args_is_help=True)


@log.command()
def verify(series: SeriesOption, store: StoreOption = None, as_json: JsonOption = False) -> None:
    """Name any event that was edited, removed or reordered, and a lost tail."""
    from subtroupe import load_settings, verify_log

    result = verify_log(series, settings=load_settings(store=store))
    if as_json:
        print_json(result)
    else:
        for line in result.faults or [f"The chain of {count(result.events, 'event')} is whole."]:
            print(printable(line))
    raise typer.Exit(1 if result.faults else 0)


@log.command()
def sql(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A SELECT on events and texts.")],
    series: SeriesOption,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Query the log. Nothing can be changed, and no other file read."""
    from subtroupe import load_settings, query_log

    table = query_log(series, query, settings=load_settings(store=store))
    if as_json:
        print_json([dict(zip(table.columns, row, strict=True)) for row in table.rows])
        return
    cells = [
        ["NULL" if v is None else printable(str(v)) for v in row]
        for row in [tuple(table.columns), *table.rows]
    ]
    widths = [min(max(map(len, column)), 60) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@log.command()
def export(
    series: SeriesOption,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. [default: standard output]")
    ] = None,
    store: StoreOption = None,
) -> None:
    """Write the whole log as JSON Lines."""
    from subtroupe import export_log, load_settings
    from subtroupe.events.atomic import write_atomically

    lines = export_log(series, settings=load_settings(store=store))
    if out is None:
        sys.stdout.buffer.writelines(lines)
    elif out.exists():
        raise BadInput(f"{out} exists already")
    else:
        write_atomically(out, lines, 0o600)


@log.command("import")
def import_(
    file: Annotated[
        typer.FileBinaryRead,
        typer.Argument(metavar="FILE", help="An export, or - for standard input."),
    ],
    series: Annotated[
        str | None, typer.Option(metavar="NAME", help="[default: the exported series' name]")
    ] = None,
    store: StoreOption = None,
) -> None:
    """Verify an exported log and add it to the store."""
    from subtroupe import import_log, load_settings

    name, events = import_log(file, series, settings=load_settings(store=store))
    print(printable(f"Imported {count(events, 'event')} as {name}."))


def forget(
    series: SeriesOption,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask on a terminal.")] = False,
    store: StoreOption = None,
) -> None:
    """Delete a series' log and memory. Translated files stay."""
    import subtroupe

    if not yes and sys.stdin.isatty():
        typer.confirm(
            f"Delete all that is recorded of {series}, paid replies included?", abort=True
        )
    subtroupe.forget(series, settings=subtroupe.load_settings(store=store))
    print(printable(f"Forgot {series}."))
