"""What a folder holds, video by video."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from subtroupe.subtitles.episodes import Place, numbered_title, place_of
from subtroupe.subtitles.file_names import (
    VIDEO_SUFFIXES,
    FileName,
    outside_subtitle_folder,
    read_name,
)
from subtroupe.subtitles.reading import FORMATS, format_of

_READABLE_SUFFIXES = {suffix for kind in FORMATS.values() for suffix in kind.suffixes}
_OTHER_SUFFIXES = {".idx", ".sami", ".sbv", ".scc", ".smi", ".stl", ".sub", ".sup"}
# Hidden files, and what a NAS or Windows keeps beside the media.
_NOT_MEDIA = (".", "@eaDir", "@Recycle", "#recycle", "#snapshot", "$RECYCLE", "lost+found")


class SubtitleFile(NamedTuple):
    path: Path
    name: FileName

    @property
    def is_readable(self) -> bool:
        return self.path.suffix.lower() in _READABLE_SUFFIXES


@dataclass
class Video:
    """The video itself may be absent: its subtitles are grouped by the name that it would have."""

    stem: str
    place: Place
    file: Path | None = None
    subtitles: list[SubtitleFile] = field(default_factory=list)


def media_folders(top: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    for folder, inner, _ in os.walk(top, onerror=on_error):
        inner[:] = sorted(name for name in inner if not name.startswith(_NOT_MEDIA))
        yield Path(folder)


def home_of(folder: Path) -> Path:
    """Where the videos are, for subtitles in Subs/ or in Subs/NAME/."""
    # A relative path says nothing of the folders above it.
    for inner in (folder, folder.parent) if folder.name not in ("", "..") else ():
        if (home := outside_subtitle_folder(inner)) != inner and _video_files(home):
            return home
    return folder


def videos_in(folder: Path) -> dict[str, Video]:
    """By stem."""
    files = _video_files(folder)
    paths = _files(folder)
    for inner in _folders(folder) if files else ():
        if outside_subtitle_folder(inner) != inner:
            paths += [path for below in (inner, *_folders(inner)) for path in _files(below)]
    subtitles = [_named(path, folder, files) for path in paths if _is_subtitle(path)]
    stems = sorted({*files, *(subtitle.name.stem for subtitle in subtitles)})
    titles = {title for stem in stems if (title := numbered_title(stem)) is not None}
    videos = {stem: Video(stem, place_of(stem, folder, titles), files.get(stem)) for stem in stems}
    for subtitle in subtitles:
        videos[subtitle.name.stem].subtitles.append(subtitle)
    return videos


def _named(path: Path, folder: Path, videos: dict[str, Path]) -> SubtitleFile:
    name = read_name(path, videos)
    # English.srt says only that it belongs to whatever is in this folder.
    if (
        len(videos) == 1
        and name.stem == folder.absolute().name
        and not path.name.startswith(name.stem)
    ):
        name = replace(name, stem=next(iter(videos)))
    return SubtitleFile(path, name)


def _is_subtitle(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix != ".xml":
        return suffix in _READABLE_SUFFIXES or suffix in _OTHER_SUFFIXES
    # Media servers keep their own notes in XML.
    try:
        with path.open("rb") as file:
            start = file.read(4000).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return False
    return format_of(start) == "ttml" and ("<tt" in start or ":tt" in start)


def _video_files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in _files(folder) if path.suffix.lower() in VIDEO_SUFFIXES}


def _files(folder: Path) -> list[Path]:
    return _entries(folder, os.DirEntry.is_file)


def _folders(folder: Path) -> list[Path]:
    return _entries(folder, os.DirEntry.is_dir)


def _entries(folder: Path, is_wanted: Callable[[os.DirEntry[str]], bool]) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            names = [e.name for e in entries if not e.name.startswith(_NOT_MEDIA) and is_wanted(e)]
    except OSError:  # It is not there yet, or whoever walks it reports that it cannot be read.
        return []
    return [folder / name for name in sorted(names)]
