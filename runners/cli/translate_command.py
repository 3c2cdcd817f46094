"""`subtroupe translate`."""

import os
from collections.abc import Sequence
from importlib.resources import files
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
    MonthlyCapOption,
    PriceOption,
    QualityOption,
    RayOption,
    TokenCapOption,
    price_setting,
)
from subtroupe.runners.cli.terminal import (
    ChildrenOption,
    ForceOption,
    FromOption,
    JsonOption,
    StoreOption,
    TargetsOption,
    print_json,
)

_SAMPLE_FOLDER = Path("subtroupe-sample")


def translate(
    to: TargetsOption,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Subtitle files, videos, or folders."),
    ] = None,
    source_language: FromOption = None,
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
    video: Annotated[
        bool, Option("--video", help="Let translators see and hear the video beside the source.")
    ] = False,
    dictionary: Annotated[
        str | None,
        Option(
            metavar="search|pasted|off", help="How a built dictionary is used. [default: search]"
        ),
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
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    quality: QualityOption = None,
    no_learn: Annotated[
        bool, Option("--no-learn", help="Do not learn a policy when a series has four episodes.")
    ] = False,
    batch: Annotated[
        bool, Option("--batch", help="Use Claude's Message Batches: half the price, and hours.")
    ] = False,
    budget: BudgetOption = None,
    monthly_cap: MonthlyCapOption = None,
    price: PriceOption = None,
    token_cap: TokenCapOption = None,
    ray: RayOption = None,
    sample: Annotated[
        bool,
        Option("--sample", help=f"Copy the sample series to ./{_SAMPLE_FOLDER} and translate it."),
    ] = False,
    dry_run: DryRunOption = False,
    redo: Annotated[bool, Option("--redo", help="Translate finished episodes anew.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", help="Translate only the N newest files that need it.")
    ] = None,
    wait: Annotated[
        bool | None,
        Option(
            "--wait/--no-wait",
            help="Wait for a series that another run has, or skip it. [default: skip it if "
            "folders are scanned with no terminal]",
        ),
    ] = None,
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
    settings = load_settings(
        store=store,
        model=model,
        base_url=base_url,
        quality=quality,
        budget=budget,
        monthly_cap=monthly_cap,
        price=price_setting(price),
        learn=False if no_learn else None,
        token_cap=token_cap,
        ray=ray,
        batch=batch or None,
        searxng=searxng,
        video=video or None,
        dictionary=dictionary,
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
            limit=limit,
            wait=not _is_unattended(paths or ()) if wait is None else wait,
            settings=settings,
            observer=display,
        )
    if changes:
        write_changes(report, changes)
    print_summary(report, dry_run=dry_run, problems_only=as_json)
    if as_json:
        print_json(report)
    raise typer.Exit(report.exit_code)


def _is_unattended(paths: Sequence[Path]) -> bool:
    """A scan will come round again, but a hook that names one file would not."""
    return any(map(Path.is_dir, paths)) and not any(map(os.isatty, range(3)))


def _copy_sample() -> Path:
    _SAMPLE_FOLDER.mkdir(exist_ok=True)
    for episode in files("subtroupe.runners.sample").iterdir():
        copy = _SAMPLE_FOLDER / episode.name
        if episode.name.endswith(".srt") and not copy.exists():
            copy.write_bytes(episode.read_bytes())
    return _SAMPLE_FOLDER
