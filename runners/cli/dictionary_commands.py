"""`subtroupe dictionary build`, `search`, `list` and `remove`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from subtroupe.runners.cli.terminal import JsonOption, StoreOption, count, print_json, printable

if TYPE_CHECKING:
    from subtroupe.actors.dictionary.search import Hit
    from subtroupe.runners.dictionary.volumes import VolumeReport

_MOST_LANGUAGES, _MOST_SENSES = 4, 6

dictionary = typer.Typer(
    help="Give the translators a dictionary for slang and new words.", no_args_is_help=True
)


@dictionary.command()
def build(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="wiktextract JSONL, CC-CEDICT or CSV, packed or not."),
    ],
    lang: Annotated[
        str | None,
        Option(metavar="LANG[,LANG]", help="Take only these. One alone is also a CSV's language."),
    ] = None,
    name: Annotated[str | None, Option(help="[default: from the file's name]")] = None,
    licence: Annotated[
        str | None, Option(metavar="TEXT", help="For entries that state none of their own.")
    ] = None,
    dense: Annotated[
        bool | None,
        Option("--dense/--lexical", help="Embed the entries. [default: if the extra is installed]"),
    ] = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add each file to the dictionary, or bring it up to date."""
    from subtroupe.runners.cli.stages import stages_shown
    from subtroupe.runners.dictionary.volumes import build_dictionary
    from subtroupe.runners.settings import load_settings

    with stages_shown() as show:
        reports = build_dictionary(
            files,
            language=lang,
            name=name,
            licence=licence,
            dense=dense,
            settings=load_settings(store=store),
            on_progress=lambda volume, stage, share: show(f"{volume}: {stage}", share),
        )
    _print_volumes(reports, as_json=as_json)


@dictionary.command(context_settings={"ignore_unknown_options": True})
def search(
    query: Annotated[
        list[str], Argument(metavar="QUERY", help="A word, a phrase, a sentence or a meaning.")
    ],
    lang: Annotated[str | None, Option(metavar="LANG", help="[default: any]")] = None,
    to: Annotated[
        str | None, Option(metavar="LANG", help="Show the renderings in this language.")
    ] = None,
    limit: Annotated[int, Option(metavar="N", min=1, max=100)] = 5,
    lexical: Annotated[bool, Option("--lexical", help="Do without the embedding model.")] = False,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what a translator would find."""
    from msgspec.structs import asdict

    from subtroupe.runners.dictionary.volumes import search_dictionary
    from subtroupe.runners.settings import load_settings
    from subtroupe.subtitles.languages import language_tag

    into, settings = language_tag(to) if to else "", load_settings(store=store)
    hits = search_dictionary(
        " ".join(query), lang, most=limit, dense=not lexical, settings=settings
    )
    if as_json:
        print_json([{"match": h.how, "dictionary": h.volume} | asdict(h.entry) for h in hits])
        return
    blocks = ("\n".join(map(printable, _lines(hit, into))) for hit in hits)
    print("\n\n".join(blocks) or "Nothing was found.")


@dictionary.command("list")
def list_(store: StoreOption = None, as_json: JsonOption = False) -> None:
    """Show what the dictionary is made of."""
    from subtroupe.runners.dictionary.volumes import list_dictionary
    from subtroupe.runners.settings import load_settings

    _print_volumes(list_dictionary(settings=load_settings(store=store)), as_json=as_json)


@dictionary.command()
def remove(name: Annotated[str, Argument(metavar="NAME")], store: StoreOption = None) -> None:
    """Take one file's entries out. The file itself stays."""
    from subtroupe.runners.dictionary.volumes import remove_dictionary
    from subtroupe.runners.settings import load_settings

    remove_dictionary(name, settings=load_settings(store=store))


def _lines(hit: "Hit", into: str) -> Iterator[str]:
    heading, *lines = hit.entry.text(into).split("\n")
    yield heading
    yield from (f"  {line}" for line in lines[:_MOST_SENSES])
    if len(lines) > _MOST_SENSES:
        yield f"  and {len(lines) - _MOST_SENSES} more, which --json gives"
    credit = [hit.entry.language, hit.entry.source, hit.entry.licence, f"match: {hit.how}"]
    yield f"  {' · '.join(filter(None, credit))}"


def _print_volumes(reports: "list[VolumeReport]", *, as_json: bool) -> None:
    if as_json:
        print_json(reports)
        return
    for report in reports:
        names = [name or "any language" for name in report.languages]
        more = f" and {len(names) - _MOST_LANGUAGES:,} more" * (len(names) > _MOST_LANGUAGES)
        facts = [
            f"{report.entries:,} {'entry' if report.entries == 1 else 'entries'} "
            f"in {', '.join(names[:_MOST_LANGUAGES])}{more}",
            f"{report.embedded:,} embedded" if report.embedded else "lexical only",
            f"{count(report.skipped, 'record')} without a definition" * bool(report.skipped),
            f"{report.source}, {report.licence or 'no licence stated'}",
        ]
        print(printable(f"{report.name}: {'; '.join(filter(None, facts))}"))
    if not reports:
        print("There is no dictionary yet.")
