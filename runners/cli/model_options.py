"""The options of every command that calls a model."""

from typing import Annotated

from typer import Option

from subtroupe.errors import BadInput

ModelOption = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="anthropic[:NAME], openai:NAME, ollama:NAME or offline[:NAME]. [default: the "
        "series' own; for a new one, Claude if ANTHROPIC_API_KEY is set, else offline]",
    ),
]
BaseUrlOption = Annotated[str | None, Option(metavar="URL", help="The model's server.")]
QualityOption = Annotated[
    str | None, Option(metavar="PRESET", help="draft, standard or paper. [default: standard]")
]
BudgetOption = Annotated[
    float | None, Option(metavar="USD", help="The most that this run spends. [default: 25]")
]
MonthlyCapOption = Annotated[
    float | None, Option(metavar="USD", help="The most that all runs spend a month. [default: 100]")
]
PriceOption = Annotated[
    str | None, Option(metavar="IN,OUT", help="The model's USD per million tokens.")
]
TokenCapOption = Annotated[
    int | None, Option(metavar="N", help="The most tokens that this run uses.")
]
RayOption = Annotated[
    str | None, Option(metavar="local|none|ADDRESS", help="Where the roles run. [default: local]")
]
SmallRayOption = Annotated[
    str, Option(metavar="local|none|ADDRESS", help="Where the roles run. A few lines need no Ray.")
]
DryRunOption = Annotated[bool, Option("--dry-run", help="Print the estimate and stop.")]


def price_setting(price: str | None) -> dict[str, str] | None:
    if price is not None and price.count(",") != 1:
        raise BadInput("--price takes two figures, as in --price 2,10")
    return dict(zip(("input", "output"), price.split(","), strict=True)) if price else None
