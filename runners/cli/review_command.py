"""`subtroupe review`."""

import gc
import os
import signal
import sys
import webbrowser
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from subtroupe.errors import BadInput
from subtroupe.runners.cli.model_options import (
    BaseUrlOption,
    BudgetOption,
    ModelOption,
    SmallRayOption,
)
from subtroupe.runners.cli.terminal import StoreOption, printable


def review(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A translated file to start at.")
    ] = None,
    port: Annotated[
        int, Option(metavar="N", help="[default: any that is free]", show_default=False)
    ] = 0,
    export: Annotated[
        Path | None, Option(metavar="HTML", help="Write FILE's audit as one read-only page.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Export costs, prompts and later episodes' lines too.")
    ] = False,
    no_open: Annotated[bool, Option("--no-open", help="Do not open a browser.")] = False,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    budget: BudgetOption = None,
    ray: SmallRayOption = "none",
    store: StoreOption = None,
) -> None:
    """Open a page that shows the doubtful lines first, and why, and lets you correct them."""
    from subtroupe.runners.settings import load_settings

    settings = load_settings(store=store, model=model, base_url=base_url, budget=budget, ray=ray)
    if export:
        from subtroupe.runners.review.export import export_review

        if not file:
            raise BadInput("name the translated file: subtroupe review FILE --export HTML")
        export_review(file, export, full=full, settings=settings)
        print(printable(f"Wrote {export}"))
        return
    if full:
        raise BadInput("--full goes with --export")

    from subtroupe.runners.review import server

    with server.review(file, port=port, settings=settings) as page:
        gc.freeze()  # Or each large episode would have the collector go through every module.
        print(page.address, flush=True)
        print(
            "Whoever has this address can change your subtitles. Ctrl-C ends it.", file=sys.stderr
        )
        if not no_open and _has_desktop():
            webbrowser.open(page.address_for_one_visit())
        while True:
            signal.pause()


def _has_desktop() -> bool:
    has_screen = sys.platform == "darwin" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
    return bool(has_screen) and sys.stdout.isatty()
