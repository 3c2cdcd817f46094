"""What the commands share: common options, and safe ways to print."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from subtroupe.errors import Stopped

if TYPE_CHECKING:
    from subtroupe.projections.spend import Spend

StoreOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where the logs are kept. [default: your data folder]"),
]
SeriesOption = Annotated[str, typer.Option(metavar="NAME", help="The series.")]
ToOption = Annotated[str, typer.Option(metavar="LANG", help="The target language.")]
TargetsOption = Annotated[
    str, typer.Option(metavar="LANG[,LANG]", help="As in de, pt-BR or German.")
]
FromOption = Annotated[
    str | None, typer.Option("--from", metavar="LANG", help="[default: from the name or the text]")
]
FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="A translated file.")]
CUE_HELP = "A number, or a time such as 12:34."
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
ForceOption = Annotated[
    bool,
    typer.Option("--force", help="Overwrite a file that is not subtroupe's, or that was edited."),
]
ChildrenOption = Annotated[bool, typer.Option("--children", help="Use children's reading speeds.")]

FINDINGS = {
    "speed": "over the reading speed",
    "line": "with a long line",
    "lines": "with too many lines",
    "duration": "shown too briefly or too long",
    "overlap": "overlapping",
    "language": "in another language",
    "term": "against a locked term",
    "doubt": "in doubt since a later episode",
}


def printable(text: str) -> str:
    """A subtitle or a model must not be able to move the cursor or retitle the window."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]", " ", text)


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value, enc_hook=str)) + b"\n")


def conclude(report: object, lines: Iterable[str], stopped: str, *, as_json: bool) -> None:
    if as_json:
        print_json(report)
    for line in () if as_json else lines:
        print(printable(line))
    if stopped:
        raise Stopped(f"stopped: {stopped}. The same command resumes.")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def usage(spend: "Spend") -> str:
    tokens = f"{spend.input_tokens:,} tokens in, {spend.output_tokens:,} out"
    return f"{spend.usd:.2f} USD ({count(spend.calls, 'call')}, {tokens})"
