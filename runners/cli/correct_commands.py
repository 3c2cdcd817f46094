"""`subtroupe fix`, `approve`, `redo`, `undo` and `lock`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from subtroupe.errors import BadInput
from subtroupe.runners.cli.model_options import (
    BaseUrlOption,
    BudgetOption,
    DryRunOption,
    ModelOption,
    SmallRayOption,
)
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
    done = f"corrected {_named(cues)}" if cues else "nothing new to record"
    print(printable(f"{report.output}: {done}"))
    for number, findings in report.flagged.items():
        print(printable(f"cue {number}: {'; '.join(finding.detail for finding in findings)}"))
    if report.not_recorded:
        print(f"Not recorded, as added, split or merged: {ranges(report.not_recorded)}")
    if report.has_other_edits:
        print("Its other edits, such as to times, stay in the file until you give --force.")


def approve(
    file: FileArgument,
    cues: Annotated[list[str], typer.Argument(metavar="CUE...", help=CUE_HELP)],
    store: StoreOption = None,
) -> None:
    """Mark cues as read and right, so that their flags are no longer reported."""
    import subtroupe

    numbers = subtroupe.approve(file, cues, settings=subtroupe.load_settings(store=store))
    print(printable(f"{file}: approved {_named(numbers)}"))


def redo(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A translated file.")
    ] = None,
    cue: Annotated[str | None, typer.Argument(metavar="[CUE]", help=CUE_HELP)] = None,
    note: Annotated[str, Option(metavar="TEXT", help="What to do otherwise.")] = "",
    series: Annotated[
        str | None, Option(metavar="NAME", help="In place of a cue: all that memory has outdated.")
    ] = None,
    to: Annotated[str | None, Option(metavar="LANG", help="The language, with --series.")] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    budget: BudgetOption = None,
    ray: SmallRayOption = "none",
    dry_run: DryRunOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a cue translated again, or the lines that a change to memory has reached."""
    from subtroupe.runners import redo as workflow
    from subtroupe.runners.cli.run_display import RunDisplay, print_summary
    from subtroupe.runners.settings import load_settings

    settings = load_settings(store=store, model=model, base_url=base_url, budget=budget, ray=ray)
    if file and cue and not (series or to):
        perform = partial(workflow.redo_cue, file, cue, note)
    elif series and to and not (file or note):
        perform = partial(workflow.redo_outdated, series, to)
    else:
        raise BadInput("name either a translated file and a cue, or a --series and its --to")
    with RunDisplay(settings.budget) as display:
        report = perform(dry_run=dry_run, settings=settings, observer=display, on_wait=_say_waiting)
    print_summary(report, dry_run=dry_run, problems_only=as_json)
    if as_json:
        print_json(report)
    elif not report.files:
        print("No line is outdated.")
    for change in (
        c for done in report.files for c in done.changes if file and c.after and not as_json
    ):
        print(printable(f"Now: {change.after}"))
    raise typer.Exit(report.exit_code)


def undo(
    file: FileArgument,
    cue: Annotated[str | None, typer.Argument(metavar="[CUE]", help=CUE_HELP)] = None,
    store: StoreOption = None,
) -> None:
    """Take back the last fix, approve or redo of a cue, or of any in the file."""
    import subtroupe

    settings = subtroupe.load_settings(store=store)
    report = subtroupe.undo(file, cue, settings=settings, on_wait=_say_waiting)
    what = {"corrected": "correction", "approved": "approval"}.get(report.undone, "new translation")
    print(printable(f"{report.output}: undid the {what} of {_named(report.cues)}"))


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


def _named(cues: Sequence[int]) -> str:
    from subtroupe.events.values import ranges

    return f"cue{'s' * (len(cues) > 1)} {ranges(list(cues))}"


def _say_waiting() -> None:
    print("Waiting for a run on this series to end.", file=sys.stderr)
