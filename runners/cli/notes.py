"""Labelled rows under a heading, which is how an explanation is laid out."""

from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from subtroupe.runners.cli.terminal import printable

Row = tuple[str, Text | Table]


def print_rows(heading: str, rows: Iterable[Row]) -> None:
    console, table = Console(), grid("cyan", padding=2)
    if not console.is_terminal:
        console.width = 100
    for label, text in rows:
        table.add_row(label, text)
    for part in (styled(heading, "bold"), table):
        for line in console.render_lines(part, pad=False):
            text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
            text.rstrip()
            console.print(text)


def grid(label_style: str, padding: int) -> Table:
    table = Table.grid(padding=(0, padding))
    table.add_column(style=label_style, no_wrap=True)
    table.add_column(overflow="fold")
    return table


def styled(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))
