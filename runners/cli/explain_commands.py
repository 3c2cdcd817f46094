"""`subtroupe why` and `subtroupe replay`."""

from pathlib import Path
from typing import Annotated

import typer

from subtroupe.runners.cli.terminal import (
    CUE_HELP,
    FileArgument,
    ForceOption,
    JsonOption,
    StoreOption,
    count,
    print_json,
    printable,
)


def why(
    file: FileArgument,
    cue: Annotated[str, typer.Argument(metavar="CUE", help=CUE_HELP)],
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell why a line came out as it did."""
    from subtroupe.runners import why as workflow
    from subtroupe.runners.settings import load_settings

    explanation = workflow.why(file, cue, settings=load_settings(store=store))
    if as_json:
        print_json(explanation)
    else:
        from subtroupe.runners.cli.editors_note import print_note

        print_note(explanation)


def replay(
    file: FileArgument,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. [default: FILE's place]")
    ] = None,
    force: ForceOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a file again from the log alone, and compare every decision."""
    from subtroupe.runners import replay as workflow
    from subtroupe.runners.settings import load_settings

    report = workflow.replay(file, out=out, force=force, settings=load_settings(store=store))
    if as_json:
        print_json(report)
        raise typer.Exit(report.exit_code)
    if report.difference:
        print(printable(f"The first difference: {report.difference}"))
        print(f"Recorded by subtroupe {report.recorded_code}; this is {report.current_code}.")
    else:
        print(
            f"All {count(report.decisions, 'decision')} came out the same, "
            f"from {count(report.replies, 'recorded call')}."
        )
    outcome = "holds the recorded result" if not report.written else "now holds the recorded result"
    print(
        printable(
            f"{report.output}: {report.message}"
            if report.message
            else f"{report.output} {outcome}."
        )
    )
    raise typer.Exit(report.exit_code)
