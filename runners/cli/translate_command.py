"""`subtroupe translate`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from subtroupe.errors import BadInput
from subtroupe.runners.cli.terminal import (
    ChildrenOption,
    ForceOption,
    JsonOption,
    StoreOption,
    print_json,
)

_SAMPLE_FOLDER = Path("subtroupe-sample")


def translate(
    to: Annotated[str, Option(metavar="LANG[,LANG]", help="As in de, pt-BR or German.")],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Subtitle files, videos, or folders."),
    ] = None,
    source_language: Annotated[
        str | None, Option("--from", metavar="LANG", help="[default: from the name or the text]")
    ] = None,
    series: Annotated[
        str | None, Option(metavar="NAME", help="Whose memory to use. [default: from the name]")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="[default: beside each source]")] = None,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="Terms as CSV or TBX. The series remembers them.")
    ] = None,
    instructions: Annotated[
        str | None, Option(metavar="TEXT", help="Audience, formality, profanity. Remembered too.")
    ] = None,
    changes: Annotated[
        Path | None, Option(metavar="CSV", help="List the lines that a change to memory redoes.")
    ] = None,
    web: Annotated[
        bool, Option("--web", help="Let translators search the web for phrases of the script.")
    ] = False,
    searxng: Annotated[
        str | None, Option(metavar="URL", help="The server for --web. [default: Claude's search]")
    ] = None,
    to_format: Annotated[
        str | None,
        Option("--format", metavar="FORMAT", help="srt, vtt, ass or ttml. [default: the source's]"),
    ] = None,
    bilingual: Annotated[
        bool, Option("--bilingual", help="Keep the source below the translation.")
    ] = False,
    retime: Annotated[
        bool, Option("--retime", help="Extend cues that are too fast into the gaps after them.")
    ] = False,
    children: ChildrenOption = False,
    model: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="anthropic[:NAME], openai:NAME, ollama:NAME or offline[:NAME]. [default: the "
            "series' own; for a new one, Claude if ANTHROPIC_API_KEY is set, else offline]",
        ),
    ] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="The model's server.")] = None,
    quality: Annotated[
        str | None, Option(metavar="PRESET", help="draft, standard or paper. [default: standard]")
    ] = None,
    budget: Annotated[
        float | None, Option(metavar="USD", help="The most that this run spends. [default: 25]")
    ] = None,
    monthly_cap: Annotated[
        float | None,
        Option(metavar="USD", help="The most that all runs spend a month. [default: 100]"),
    ] = None,
    price: Annotated[
        str | None, Option(metavar="IN,OUT", help="The model's USD per million tokens.")
    ] = None,
    token_cap: Annotated[
        int | None, Option(metavar="N", help="The most tokens that this run uses.")
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="local|none", help="Where the roles run. [default: local]")
    ] = None,
    sample: Annotated[
        bool,
        Option("--sample", help=f"Copy the sample series to ./{_SAMPLE_FOLDER} and translate it."),
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the estimate and stop.")] = False,
    redo: Annotated[bool, Option("--redo", help="Translate finished episodes anew.")] = False,
    force: ForceOption = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Translate subtitle files. The same command resumes a run that was stopped."""
    from subtroupe.runners import translate as workflow
    from subtroupe.runners.changes import require_changes_file, write_changes
    from subtroupe.runners.cli.run_display import RunDisplay, print_summary
    from subtroupe.runners.settings import load_settings

    if not paths and not sample:
        raise BadInput("name the files or folders to translate, or try --sample")
    if price is not None and price.count(",") != 1:
        raise BadInput("--price takes two figures, as in --price 2,10")
    settings = load_settings(
        store=store,
        model=model,
        base_url=base_url,
        quality=quality,
        budget=budget,
        monthly_cap=monthly_cap,
        price=dict(zip(("input", "output"), price.split(","), strict=True)) if price else None,
        token_cap=token_cap,
        ray=ray,
        searxng=searxng,
        format=to_format,
        bilingual=bilingual or None,
        retime=retime or None,
        children=children or None,
    )
    if changes:
        require_changes_file(changes)
    with RunDisplay(settings.budget) as display:
        report = workflow.translate(
            [*(paths or ()), *([_copy_sample()] if sample else ())],
            to,
            source_language=source_language,
            series=series,
            out=out,
            glossary=glossary,
            instructions=instructions,
            web=web,
            dry_run=dry_run,
            redo=redo,
            force=force,
            settings=settings,
            observer=display,
        )
    if changes:
        write_changes(report, changes)
    print_summary(report, dry_run=dry_run, problems_only=as_json)
    if as_json:
        print_json(report)
    raise typer.Exit(report.exit_code)


def _copy_sample() -> Path:
    _SAMPLE_FOLDER.mkdir(exist_ok=True)
    for episode in files("subtroupe.runners.sample").iterdir():
        copy = _SAMPLE_FOLDER / episode.name
        if episode.name.endswith(".srt") and not copy.exists():
            copy.write_bytes(episode.read_bytes())
    return _SAMPLE_FOLDER
