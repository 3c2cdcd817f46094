"""What a subtitle file's name says, and what its translation is called."""

import re
from dataclasses import dataclass
from pathlib import Path

from subtroupe.subtitles.languages import base_language, find_language

_FLAGS = frozenset({"cc", "default", "forced", "foreign", "hi", "sdh"})
_NUMBERED = re.compile(
    r"(?<![a-z\d])(?:s(\d{1,4})[ ._-]?e|(\d{1,2})x(?=\d{2,3}\b)|e(?:p(?:isode)?[ ._-]?)?)"
    r"(\d{1,4})(?!\d)",
    re.IGNORECASE,
)
_SEASON_FOLDER = re.compile(r"(?:season|series|staffel|saison|s)[ ._-]?(\d{1,4})", re.IGNORECASE)


@dataclass(frozen=True)
class FileName:
    stem: str
    language: str | None
    flags: tuple[str, ...]
    suffix: str
    series: str
    episode: str  # S01E02, or the stem for a film; then the flags, since each is its own track.

    def translated(self, language: str) -> str:
        return ".".join([self.stem, language, *self.flags]) + self.suffix


def read_name(path: Path) -> FileName:
    parts = path.stem.split(".")
    flags: list[str] = []
    while len(parts) > 1 and _is_flag(parts):
        flags.insert(0, parts.pop())
    language = _language_part(parts[-1]) if len(parts) > 1 else None
    stem = ".".join(parts[:-1] if language else parts)
    series, episode = _place_in_series(stem, path.absolute().parent)
    track = ".".join([episode, *map(str.lower, flags)])
    return FileName(stem, language, tuple(flags), path.suffix, series, track)


def _is_flag(parts: list[str]) -> bool:
    # After a language, "hi" means hearing impaired. On its own it is Hindi.
    if parts[-1].lower() == "hi":
        return len(parts) > 2 and _language_part(parts[-2]) is not None
    return parts[-1].lower() in _FLAGS


def _language_part(part: str) -> str | None:
    # Hundreds of rare languages have three-letter codes that are also words: "war", "man", "new".
    tag = find_language(part)
    return tag if tag and (len(base_language(tag)) == 2 or tag in ("fil", "yue")) else None


def _place_in_series(stem: str, folder: Path) -> tuple[str, str]:
    numbered = _NUMBERED.search(stem)
    if not numbered:
        # A file called English.srt takes its title from its folder.
        return _title(folder.name if _language_part(stem) and len(stem) > 3 else stem), stem
    season_folder = _SEASON_FOLDER.fullmatch(folder.name)
    season = numbered[1] or numbered[2] or (season_folder[1] if season_folder else "1")
    title = _title(stem[: numbered.start()]) or _title(
        (folder.parent if season_folder else folder).name
    )
    return title or stem, f"S{int(season):02}E{int(numbered[3]):02}"


def _title(text: str) -> str:
    return re.sub(r"[._\s]+", " ", text).strip(" -([")
