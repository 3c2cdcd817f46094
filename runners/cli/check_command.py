"""`subtroupe check`."""

from pathlib import Path
from typing import Annotated

import typer

from subtroupe.runners.cli.terminal import (
    FINDINGS,
    ChildrenOption,
    JsonOption,
    count,
    print_json,
    printable,
)

_SHOWN_CHARS = 60


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Any subtitle file.")],
    lang: Annotated[
        str | None,
        typer.Option("--lang", metavar="LANG", help="[default: from the name or the text]"),
    ] = None,
    children: ChildrenOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the cues that are too long, too fast, badly timed or in another language."""
    from subtroupe.runners import check as workflow
    from subtroupe.runners.settings import load_settings
    from subtroupe.subtitles.document import clock
    from subtroupe.subtitles.languages import language_name

    report = workflow.check(file, lang, settings=load_settings(children=children or None))
    if as_json:
        print_json(report)
        raise typer.Exit(report.exit_code)
    for finding in report.findings:
        text = finding.text.replace("\n", " / ")
        shown = text if len(text) <= _SHOWN_CHARS else f"{text[: _SHOWN_CHARS - 1]}…"
        print(printable(f"{finding.cue:>5}  {clock(finding.start_ms)}  {finding.detail}: {shown}"))
    shares = [
        f"{number:,} {FINDINGS[kind]} ({number / report.checked:.0%})"
        for kind, number in report.counts.items()
    ]
    summary = f"{count(report.checked, 'cue')} in {language_name(report.language)}"
    print(printable(f"{file}: {summary}, {', '.join(shares) or 'all within the norms'}"))
    raise typer.Exit(report.exit_code)
