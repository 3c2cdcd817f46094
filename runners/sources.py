"""From the paths that a user names to the subtitle files to translate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.runners.store import Store
from subtroupe.subtitles.file_names import FileName, read_name
from subtroupe.subtitles.languages import base_language, detect_language, language_name
from subtroupe.subtitles.reading import parse, read_text

_SUFFIXES = (".srt",)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: FileName
    subfolder: Path  # Below the folder that was named; --out mirrors it.

    def output(self, language: str, out: Path | None) -> Path:
        folder = out / self.subfolder if out else self.path.parent
        return folder / self.name.translated(language)


def find_sources(
    paths: Sequence[Path], source_language: str | None, targets: Sequence[str], store: Store
) -> list[SourceFile]:
    found: dict[Path, SourceFile] = {}
    for path in paths:
        if path.is_dir():
            sources = list(_in_folder(path, source_language, targets, store))
            if not sources:
                wanted = f" in {language_name(source_language)}" if source_language else ""
                raise BadInput(f"{path}: no SRT file{wanted} to translate in this folder")
        elif path.is_file():
            sources = [SourceFile(path, read_name(path), Path())]
        else:
            raise BadInput(f"{path}: no such file or folder")
        for source in sources:
            found.setdefault(source.path.resolve(), source)
    return list(found.values())


def read_source(source: SourceFile, stated_language: str | None) -> tuple[str, str]:
    """The file's text and its language."""
    if not str(source.path.resolve()).isprintable():
        raise BadInput("its path has bytes that are not text; rename it")
    text = read_text(source.path)
    cues = parse(text).cues
    language = stated_language or source.name.language
    language = language or detect_language(" ".join(cue.content.text for cue in cues[:1000]))
    if language is None:
        raise BadInput("cannot tell which language it is in; name it with --from")
    return text, language


def _in_folder(
    folder: Path, source_language: str | None, targets: Sequence[str], store: Store
) -> Iterator[SourceFile]:
    """Of each video's subtitles, every track in one language."""
    videos: defaultdict[tuple[Path, str], list[SourceFile]] = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in relative.parts)
        if path.suffix.lower() in _SUFFIXES and not is_hidden and path.is_file():
            name = read_name(path)
            if name.language not in targets:
                videos[path.parent, name.stem].append(SourceFile(path, name, relative.parent))
    for tracks in videos.values():
        preferred = base_language(source_language or "en")
        for track in sorted(tracks, key=lambda track: _rank(track, preferred)):
            if source_language and _rank(track, preferred) > 1:
                break
            if not store.wrote(track.path.read_bytes()):
                yield from (t for t in tracks if t.name.language == track.name.language)
                break


def _rank(track: SourceFile, preferred: str) -> int:
    language = track.name.language
    return 1 if language is None else 0 if base_language(language) == preferred else 2
