"""A story's folder: which series it is, and its files, none written over the author's work."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.events.digest import digest_text
from subtroupe.events.live import open_log
from subtroupe.events.log import LOG_FILE
from subtroupe.events.reading import Entry, read_events
from subtroupe.events.room import ScriptWritten
from subtroupe.projections.room.book import FOLDED_KINDS, Book, Folded
from subtroupe.projections.room.handover import episode_name
from subtroupe.projections.room.story import Story
from subtroupe.runners.outputs import holds, write_file
from subtroupe.runners.room.bible import BIBLE_FILE, bible_of
from subtroupe.runners.room.outline_file import OUTLINE_FILE, as_markdown
from subtroupe.runners.series_log import append_to
from subtroupe.runners.store import Origin, Store, series_key
from subtroupe.subtitles.episodes import place_of
from subtroupe.subtitles.languages import language_tag

FOUNTAIN = ".fountain"
_MOST_NAME_BYTES = 150


def milestones_in(log_folder: Path) -> list[Entry[Folded]]:
    if not (log_folder / LOG_FILE).exists():
        return []
    with open_log(log_folder) as log:
        return read_events(log, *FOLDED_KINDS)


def load_book(log_folder: Path, up_to_take: str = "") -> Book:
    entries = milestones_in(log_folder)
    last = max((entry.seq for entry in entries if entry.take == up_to_take), default=None)
    return Book.of(entry.event for entry in entries if last is None or entry.seq <= last)


def series_for(out: Path, stated: str | None, store: Store) -> str:
    """By default it is named after its folder, and numbered if another series has that name."""
    if known := _story_in(out, store):
        if stated and series_key(stated) != series_key(known):
            raise BadInput(
                f"{out} holds the story {known}; leave out --series, or choose another --out"
            )
        return known
    base = stated or re.sub(r"^\W*$", "Story", out.resolve().name)
    for number in count(1):
        name = _as_translate_reads(base + f" {number}" * (number > 1), out)
        started = load_book(store.folder(name)).started
        if not store.has(name) or (started and (stated or started.folder == place_name(out))):
            break
        if stated:
            raise BadInput(f"{name} is a series that was not written here; name another --series")
    return name


def _story_in(out: Path, store: Store) -> str | None:
    """Any of its episodes tells, wherever the folder has been moved."""
    for path in (*sorted(out.glob("*.S01E*")), out / OUTLINE_FILE):
        origin = store.script_origin(path) if path.suffix in (FOUNTAIN, ".srt", ".md") else None
        started = origin and load_book(origin.folder).started
        # An imported log may go by another name than it was written under.
        if origin and started and store.folder(started.title) == origin.folder:
            # A new story may begin with a copy of another's outline.
            is_elsewhere = started.folder != place_name(out) and Path(started.folder).exists()
            return None if path.name == OUTLINE_FILE and is_elsewhere else started.title
    return None


def place_name(out: Path) -> str:
    return os.fsencode(out.resolve()).decode(errors="replace")


def _as_translate_reads(name: str, out: Path) -> str:
    """So that `translate` finds the same series by the files' names."""
    place = place_of(_stem(name, 1), out)
    is_stable = place_of(_stem(place.series, 1), out) == place
    if place.episode != episode_name(1) or not is_stable or len(name.encode()) > _MOST_NAME_BYTES:
        raise BadInput(f"{name!r} cannot begin an episode's file name; name the --series otherwise")
    return place.series


def _stem(series: str, number: int) -> str:
    words = re.sub(r"[\s./\\:*?\"<>|\x00-\x1f\ud800-\udfff]+", ".", series).strip(".")
    return f"{words}.{episode_name(number)}"


def episode_files(
    series: str, language: str, story: Story, numbers: Iterable[int]
) -> Iterator[tuple[str, str]]:
    for number in numbers:
        yield f"{_stem(series, number)}{FOUNTAIN}", story.episodes[number].fountain
        yield f"{_stem(series, number)}.{language}.srt", story.episodes[number].srt


def files_of(book: Book) -> dict[str, str]:
    """Each one's text, by its name."""
    if not (book.started and (story := book.story)):
        return {}
    files = {OUTLINE_FILE: as_markdown(story.outline)}
    files |= episode_files(
        book.started.title, language_tag(book.started.norms.language), story, story.episodes
    )
    return files | ({BIBLE_FILE: bible_of(story)} if story.plans else {})


def recorded_file(path: Path, book: Book) -> tuple[str, str]:
    """Its name and text as they were written. It may have been renamed or edited, but not both."""
    files, content = files_of(book), path.read_bytes() if path.is_file() else None
    same = (name for name, text in files.items() if text.encode() == content)
    if (name := next(same, path.name)) not in files:
        raise BadInput(f"{path} is from an earlier draft; run `subtroupe write` again")
    return name, files[name]


def may_replace(path: Path, store: Store) -> bool:
    return not os.path.lexists(path) or bool(store.script_origin(path, unedited=True))


def deliver(
    files: Mapping[str, str], out: Path, origin: Origin, store: Store, *, force: bool
) -> tuple[list[Path], list[Path]]:
    """Returns those that it wrote, and those that it left because they were edited."""
    changed = [out / name for name, text in files.items() if not holds(out / name, text)]
    free = [path for path in changed if force or may_replace(path, store)]
    events = [ScriptWritten(place_name(p), digest_text(files[p.name]), origin.take) for p in free]
    if events:
        append_to(origin.folder, *events)
    for path, event in zip(free, events, strict=True):
        store.index_file(origin.folder, event)
        write_file(path, files[path.name])
    return free, [path for path in changed if path not in free]


def set_aside(book: Book, out: Path) -> Path:
    """Or what a new edition has yet to replace would pass for a part of it. Scans skip dots."""
    assert book.started
    aside = out / f".edition-{book.started.edition}"
    for path in (out / name for name in files_of(book)):
        if path.is_file():
            aside.mkdir(exist_ok=True)
            keeps = path.name == OUTLINE_FILE
            (shutil.copy if keeps else shutil.move)(path, aside / path.name)
    return aside
