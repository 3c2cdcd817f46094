"""`subtroupe why` and `subtroupe replay`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subtroupe.errors import BadInput
from subtroupe.runners.cli.terminal import (
    CUE_HELP,
    ForceOption,
    JsonOption,
    StoreOption,
    count,
    print_json,
    printable,
)

if TYPE_CHECKING:
    from subtroupe.runners.replay import ReplayReport

_FILE_HELP = "A translated file, or one from `write`."


def why(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_FILE_HELP)],
    cue: Annotated[
        str, typer.Argument(metavar="CUE", help=f"{CUE_HELP} In a screenplay, a line's number.")
    ],
    frames: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the frames that were shown for it.")
    ] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Tell why a line came out as it did."""
    from subtroupe.runners import why as workflow
    from subtroupe.runners.settings import load_settings
    from subtroupe.runners.store import store_of

    settings = load_settings(store=store)
    if store_of(settings).written_as_script(file):
        from subtroupe.runners.cli.room_display import print_script_note
        from subtroupe.runners.room.why import why_script

        (print_json if as_json else print_script_note)(why_script(file, cue, settings=settings))
        return
    explanation = workflow.why(file, cue, settings=settings)
    for path in workflow.save_frames(explanation, frames) if frames else ():
        print(printable(f"Wrote {path}"), file=sys.stderr)
    if as_json:
        print_json(explanation)
    else:
        from subtroupe.runners.cli.editors_note import print_note

        print_note(explanation)


def replay(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help=_FILE_HELP)] = None,
    series: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="In place of a file: its learning, writing and scoring."),
    ] = None,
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

    settings = load_settings(store=store)
    if file and not series:
        reports = [workflow.replay(file, out=out, force=force, settings=settings)]
    elif series and not file:
        reports = workflow.replay_series(series, settings=settings)
    else:
        raise BadInput("name either a translated file or a --series")
    if as_json:
        print_json(reports[0] if file else reports)
    else:
        for line in [line for report in reports for line in _told(report, is_file=bool(file))] or [
            f"{series} has neither learned nor been scored by a model."
        ]:
            print(printable(line))
    raise typer.Exit(max((report.exit_code for report in reports), default=0))


def _told(report: "ReplayReport", *, is_file: bool) -> Iterator[str]:
    name = "" if is_file else f"{report.output}: "
    if report.difference:
        yield f"{name}The first difference: {report.difference}"
        yield f"Recorded by subtroupe {report.recorded_code}; this is {report.current_code}."
    else:
        calls = count(report.replies, "recorded call")
        yield f"{name}All {count(report.decisions, 'decision')} came out the same, from {calls}."
    if report.message:
        yield f"{report.output}: {report.message}"
    elif is_file:
        yield f"{report.output} {'now ' * report.written}holds the recorded result."
