"""`subtroupe fix` and `subtroupe lock`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from subtroupe.runners.cli.terminal import (
    CUE_HELP,
    FileArgument,
    JsonOption,
    StoreOption,
    count,
    print_json,
    printable,
)


def fix(
    file: FileArgument,
    cue: Annotated[str | None, typer.Argument(metavar="[CUE]", help=CUE_HELP)] = None,
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help=r"Its new words. \n breaks a line.")
    ] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Correct a cue for good. With FILE alone, take in the edits that it has."""
    import subtroupe
    from subtroupe.events.values import ranges

    settings = subtroupe.load_settings(store=store)
    report = subtroupe.fix(file, cue, text, settings=settings, on_wait=_say_waiting)
    if as_json:
        print_json(report)
        return
    cues = report.corrected
    done = (
        f"corrected cue{'s' * (len(cues) > 1)} {ranges(cues)}" if cues else "nothing new to record"
    )
    print(printable(f"{report.output}: {done}"))
    for number, findings in report.flagged.items():
        print(printable(f"cue {number}: {'; '.join(finding.detail for finding in findings)}"))
    if report.not_recorded:
        print(f"Not recorded, as added, split or merged: {ranges(report.not_recorded)}")
    if report.has_other_edits:
        print("Its other edits, such as to times, stay in the file until you give --force.")


def lock(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Translated files.")],
    undo: Annotated[bool, typer.Option("--undo", help="Free them again.")] = False,
    store: StoreOption = None,
) -> None:
    """Freeze delivered episodes, so that no run changes them."""
    import subtroupe

    settings = subtroupe.load_settings(store=store)
    subtroupe.lock(files, undo=undo, settings=settings, on_wait=_say_waiting)
    print(f"{'Freed' if undo else 'Locked'} {count(len(files), 'file')}.")


def _say_waiting() -> None:
    print("Waiting for a run on this series to end.", file=sys.stderr)
