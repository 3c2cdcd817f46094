"""`dictionary build`, `list`, `remove` and `search`. Each file becomes a volume in the store."""

import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path

import msgspec
from filelock import FileLock

from subtroupe.actors.dictionary.binding import bind
from subtroupe.actors.dictionary.entry import MOST_RESULTS, Register, filed_under
from subtroupe.actors.dictionary.search import MOST_QUERY_CHARS, Dictionary, Hit
from subtroupe.actors.dictionary.vectors import can_use_vectors, embed_volume, label_of
from subtroupe.actors.dictionary.volume import FORMAT, SUFFIX, Colophon, Volume, volumes_in
from subtroupe.actors.gateway.local.models import embedder_for
from subtroupe.errors import BadInput, cause_of
from subtroupe.events.digest import digest
from subtroupe.runners.dictionary.files import entries_in
from subtroupe.runners.gathering import listed
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import Store
from subtroupe.subtitles.languages import language_tag

READING, INDEXING, EMBEDDING = "reading", "indexing", "embedding"
_SUFFIXES = re.compile(r"(?:\.(?:jsonl?|csv|tsv|txt|u8|gz|bz2|xz|zst|zip))+$", re.IGNORECASE)

OnProgress = Callable[[str, str, float], None]  # The volume, the stage, and the share of it.


class VolumeReport(msgspec.Struct):
    name: str
    path: str  # Of the file that it was built from.
    kind: str
    source: str
    licence: str
    entries: int
    languages: dict[str, int]  # The largest first. An empty name is for any language.
    skipped: int  # Records that define nothing.
    embedded: int  # Entries that can be found by their vectors.
    embedding_model: str


def build_dictionary(
    files: str | Path | Sequence[str | Path],
    *,
    language: str | Sequence[str] | None = None,
    name: str | None = None,
    licence: str | None = None,
    dense: bool | None = None,
    settings: Settings | None = None,
    on_progress: OnProgress = lambda volume, stage, share: None,
) -> list[VolumeReport]:
    """Adds each file, or brings it up to date. `dense` is by default whether the extra is there.

    With `language`, the entries of others are left out.
    """
    settings, paths = settings or load_settings(), list(dict.fromkeys(listed(files)))
    if dense and not can_use_vectors():
        raise BadInput("to search by meaning, install the extra: pip install '.[dictionary]'")
    if name and len(paths) > 1:
        raise BadInput("--name is for one file")
    stated = language.split(",") if isinstance(language, str) else language or ()
    languages = sorted({filed_under(language_tag(each)) for each in stated})
    with _changing(settings) as folder:
        targets = [folder / f"{_name(name or path.name)}{SUFFIX}" for path in paths]
        for path, target in zip(paths, targets, strict=True):
            try:
                _build(path, target, languages, licence, on_progress, may_replace=bool(name))
            except (BadInput, OSError) as error:
                raise BadInput(f"{path}: {cause_of(error)}") from None
        # Last, since it takes the longest and everything can be searched meanwhile.
        for target in targets if (can_use_vectors() if dense is None else dense) else ():
            _embed(target, settings, on_progress)
        return [_report(Volume(target)) for target in targets]


def list_dictionary(*, settings: Settings | None = None) -> list[VolumeReport]:
    return list(map(_report, volumes_in(Store((settings or load_settings()).store).dictionary)))


def remove_dictionary(name: str, *, settings: Settings | None = None) -> None:
    with _changing(settings or load_settings()) as folder:
        if not (path := folder / f"{_name(name, '')}{SUFFIX}").exists():
            known = ", ".join(sorted(each.stem for each in folder.glob(f"*{SUFFIX}"))) or "none"
            raise BadInput(f"no dictionary is called {name!r} (there are: {known})")
        path.unlink()
        shutil.rmtree(path.with_suffix(".vectors"), ignore_errors=True)


@contextmanager
def open_dictionary(
    *, dense: bool = True, settings: Settings | None = None
) -> Iterator[Dictionary]:
    """For many searches, since the first loads a word list and perhaps a model."""
    settings = settings or load_settings()
    embedder = partial(embedder_for, cache=settings.cache) if dense else None
    with closing(Dictionary(Store(settings.store).dictionary, embedder)) as dictionary:
        if not dictionary.volumes:
            raise BadInput("there is no dictionary yet; see `subtroupe dictionary build --help`")
        yield dictionary


def search_dictionary(
    query: str,
    language: str | None = None,
    *,
    most: int = MOST_RESULTS,
    dense: bool = True,
    settings: Settings | None = None,
) -> list[Hit]:
    if not 0 < len(query.strip()) <= MOST_QUERY_CHARS or re.search("[\ud800-\udfff]", query):
        raise BadInput(f"a query is a text of 1 to {MOST_QUERY_CHARS} characters")
    with open_dictionary(dense=dense, settings=settings) as dictionary:
        return dictionary.search(
            query, language_tag(language) if language else "", max(most, 0), fill=True
        )


@contextmanager
def _changing(settings: Settings) -> Iterator[Path]:
    folder = Store(settings.store).make_dictionary_folder()
    with FileLock(folder / "lock", mode=0o600):
        yield folder


def _name(file_name: str, otherwise: str = "words") -> str:
    return re.sub(r"[\W_]+", "-", _SUFFIXES.sub("", file_name).lower()).strip("-")[:60] or otherwise


def _build(
    path: Path,
    target: Path,
    languages: Sequence[str],
    licence: str | None,
    on_progress: OnProgress,
    *,
    may_replace: bool,
) -> None:
    stat, whole = path.stat(), os.fsencode(path.resolve()).decode(errors="replace")
    old = _colophon_of(target)
    if old and old.is_users and old.path == whole:
        licence = licence or old.licence or None
    basis = digest(FORMAT, whole, stat.st_size, stat.st_mtime_ns, languages, licence)
    if old:
        if old.basis == basis:
            return
        if old.path != whole and not may_replace:
            raise BadInput(
                f"the dictionary {target.stem} was built from {old.path}; give this one another "
                f"--name, or replace it with --name {target.stem}"
            )
    colophon = Colophon("", Path(whole).name, "", whole, basis)
    default = languages[0] if len(languages) == 1 else ""
    entries = entries_in(path, colophon, default, partial(on_progress, target.stem, READING))
    wanted = {*languages, ""}

    def on_read() -> None:
        if not colophon.entries:
            raise BadInput("it has no entry" + " in those languages" * bool(languages))
        colophon.licence = licence or colophon.licence
        on_progress(target.stem, INDEXING, 0)

    # One name for it, so that what a killed build has left is cleared by the next.
    scratch = target.with_name("scratch")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        kept = (e for e in entries if not languages or filed_under(e.language) in wanted)
        bind(kept, colophon, scratch / "volume", on_read)
        (scratch / "volume").replace(target)
    finally:
        shutil.rmtree(scratch)


def _colophon_of(target: Path) -> Colophon | None:
    with suppress(BadInput), closing(Volume(target)) as volume:
        return volume.colophon
    return None


def _embed(target: Path, settings: Settings, on_progress: OnProgress) -> None:
    model = settings.embedding_model
    with closing(Volume(target)) as volume:
        total = volume.count(volume.spans("")[0], Register.PLAIN)
        for done in embed_volume(volume, model, cache(lambda: embedder_for(model, settings.cache))):
            on_progress(volume.name, EMBEDDING, done / total)


def _report(volume: Volume) -> VolumeReport:
    with closing(volume):
        colophon, label = volume.colophon, label_of(volume)
        return VolumeReport(
            name=volume.name,
            path=colophon.path,
            kind=colophon.kind,
            source=colophon.source,
            licence=colophon.licence,
            entries=colophon.entries,
            languages={name: each.entries for name, each in volume.shelvings("").items()},
            skipped=colophon.skipped,
            embedded=label.done if label else 0,
            embedding_model=label.model if label else "",
        )
