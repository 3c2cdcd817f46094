"""`subtroupe memory ...`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from subtroupe.errors import BadInput
from subtroupe.runners.cli.terminal import (
    JsonOption,
    SeriesOption,
    StoreOption,
    ToOption,
    count,
    print_json,
    printable,
)

_FOLLOWS = "The next `translate` redoes the cues that this reaches; --dry-run lists them."

memory = typer.Typer(help="Show, set, import or export a series' memory.", no_args_is_help=True)


@memory.command()
def show(
    series: SeriesOption,
    to: ToOption,
    at: Annotated[
        str | None, Option(metavar="EPISODE[:CUE]", help="As of this point in the story.")
    ] = None,
    plot: Annotated[
        bool, Option("--plot", help="Show what leads to what, from the ending back.")
    ] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """List what the series knows, with where each entry comes from and how often it was used."""
    from subtroupe import load_settings, show_memory
    from subtroupe.runners.cli.memory_display import print_memory, print_plot

    view = show_memory(series, to, at=at, settings=load_settings(store=store))
    (print_json if as_json else print_plot if plot else print_memory)(view)


@memory.command("set")
def set_entry(
    series: SeriesOption,
    to: ToOption,
    source: Annotated[
        str, Argument(metavar="[SOURCE]", help="A term, a name, or 'Pim > Odile'.")
    ] = "",
    target: Annotated[
        str, Argument(metavar="[TARGET]", help="Its rendering, or formal or informal.")
    ] = "",
    kind: Annotated[
        str | None,
        Option(metavar="NAME", help="term, keep, forbidden, character, address, fact or idiom."),
    ] = None,
    note: Annotated[str, Option(metavar="TEXT", help="A remark, a voice, or the fact.")] = "",
    gender: Annotated[str, Option(metavar="NAME", help="female, male or other.")] = "",
    alias: Annotated[list[str] | None, Option(metavar="NAME", help="Another name.")] = None,
    since: Annotated[
        str,
        Option("--from", metavar="EPISODE[:CUE]", help="For a character, an address or a fact."),
    ] = "",
    instructions: Annotated[
        str | None, Option(metavar="TEXT", help="Wishes for the series, in place of an entry.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Take the entry out.")] = False,
    store: StoreOption = None,
) -> None:
    """Set an entry. Your word wins over the models'."""
    from subtroupe import Row, load_settings, set_memory
    from subtroupe.runners.cli.memory_display import in_words
    from subtroupe.runners.glossaries.rows import KINDS

    if bool(source) == (instructions is not None):
        raise BadInput("give a SOURCE, or else --instructions")
    settings = load_settings(store=store)
    if instructions is not None:
        set_memory(series, to, Row("instructions", "", note=instructions), settings=settings)
        print("They hold for lines translated from now on; `translate --redo` applies them to all.")
        return
    kind = kind or ("character" if gender or alias else "address" if ">" in source else "term")
    if kind not in KINDS:
        raise BadInput(f"--kind is one of {', '.join(KINDS[:-1])}")
    if since and kind not in ("character", "address", "fact"):
        raise BadInput(
            "a rendering holds for the whole series; `lock` the episodes that must keep the old one"
        )
    row = Row(kind, source, target, note, gender, ";".join(alias or ()), since)
    for entry in set_memory(series, to, row, remove=remove, settings=settings):
        print(printable(f"{'Removed' if remove else 'Set'} {entry.kind} {in_words(entry)}"))
    if not remove:
        print(_FOLLOWS)


@memory.command("import")
def import_entries(
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH...", help="CSV or TBX; or people's subtitles beside their sources."),
    ],
    series: SeriesOption,
    to: ToOption,
    source_language: Annotated[str | None, Option("--from", metavar="LANG")] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take in a glossary, or learn names and style from existing translations."""
    from subtroupe import import_memory, load_settings

    settings = load_settings(store=store)
    imported = import_memory(series, to, paths, source_language=source_language, settings=settings)
    for path, reason in imported.passed_over.items():
        print(printable(f"subtroupe: {path}: {reason}"), file=sys.stderr)
    if as_json:
        print_json(imported)
    else:
        for name, rendering in imported.names.items():
            print(printable(f"{name} → {rendering}"))
        entries = f"{imported.entries:,} {'entry' if imported.entries == 1 else 'entries'}"
        lines = f" and {count(imported.lines, 'line')} of {count(imported.episodes, 'episode')}"
        print(f"Imported {entries}{lines * bool(imported.episodes)}.")
    raise typer.Exit(BadInput.exit_code if imported.passed_over else 0)


@memory.command()
def export(
    series: SeriesOption,
    to: ToOption,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="TBX if it ends in .tbx. [default: print CSV]")
    ] = None,
    force: Annotated[bool, Option("--force", help="Overwrite FILE.")] = False,
    store: StoreOption = None,
) -> None:
    """Write the memory as a glossary."""
    from subtroupe import export_memory, load_settings
    from subtroupe.runners.outputs import write_file

    if out and out.exists() and not force:
        raise BadInput(f"{out} exists; --force overwrites it")
    as_tbx = bool(out and out.suffix.lower() == ".tbx")
    text = export_memory(series, to, as_tbx=as_tbx, settings=load_settings(store=store))
    if out:
        write_file(out, text)
    else:
        sys.stdout.buffer.write(text.encode())
