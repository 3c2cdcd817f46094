"""What a subtitle file's name says about its track, and what its translation is called."""

import re
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

from subtroupe.subtitles.languages import base_language, find_language

VIDEO_SUFFIXES = frozenset(
    {".avi", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".ts", ".webm", ".wmv"}
)
_FORCED = frozenset({"forced", "foreign"})
FLAGS = _FORCED | {"cc", "default", "hi", "sdh"}
# Languages in their own right, but hardly ever meant so in a file's name.
_IN_NAMES = {"kr": "ko", "sc": "zh-Hans"}
_LONG_CODES = ("ckb", "fil", "yue")
_COUNTER = re.compile(r"\d{1,2}")
_ONLY_LANGUAGE = re.compile(r"(?:\d+_)?(\D+)")
_LANGUAGE_AT_END = re.compile(r"(.+?)[ _-]+[\[(]?([^\W\d_]+)[)\]]?")
_SUBTITLE_FOLDERS = ("sub", "subs", "subtitles")


@dataclass(frozen=True)
class FileName:
    stem: str  # That of the video which it belongs to.
    language: str | None = None
    flags: tuple[str, ...] = ()

    @property
    def is_forced(self) -> bool:
        return any(flag.lower() in _FORCED for flag in self.flags)

    def translated(self, language: str, suffix: str) -> str:
        return ".".join([self.stem, language, *self.flags]) + suffix


def read_name(path: Path, video_stems: Container[str] = ()) -> FileName:
    """A video beside it shows where the title ends, as in The.Good.German.srt."""
    parts = path.stem.split(".")
    ends = (end for end in range(len(parts), 0, -1) if ".".join(parts[:end]) in video_stems)
    title_end = next(ends, 0) or _title_end(parts)
    stem, labels = ".".join(parts[:title_end]), parts[title_end:]
    # The first that can be a language is: "hi" alone is Hindi, and after one, hearing impaired.
    place = next((n for n, label in enumerate(labels) if _language_part(label)), None)
    if place is not None:
        flags = (*labels[:place], *labels[place + 1 :])
        return FileName(stem, _language_part(labels[place]), flags)
    if stem not in video_stems:
        stem, language = _language_in_stem(stem, path, video_stems)
        return FileName(stem, language, tuple(labels))
    return FileName(stem, None, tuple(labels))


def outside_subtitle_folder(folder: Path) -> Path:
    return folder.parent if folder.name.lower() in _SUBTITLE_FOLDERS else folder


def _title_end(parts: list[str]) -> int:
    end = len(parts)
    # Two tracks in one language are told apart by a number after it.
    if end > 2 and _COUNTER.fullmatch(parts[-1]) and _is_label(parts[-2]):
        end -= 1
    while end > 1 and parts[end - 1].lower() in FLAGS:
        end -= 1
    if end > 1 and _is_label(parts[end - 1], after=parts[end - 2]):
        end -= 1
    while end > 1 and parts[end - 1].lower() in _FORCED | {"sdh"}:
        end -= 1
    return end


def _is_label(part: str, after: str = "") -> bool:
    """Dr.No and Let.It.Be do not end in a language, but Show.S01E01.De does."""
    may_be_word = len(part) <= 3 and part.istitle() and not after[-1:].isdigit()
    return bool(_language_part(part)) and (not may_be_word or part in ("Eng", "Ger"))


def _language_part(part: str) -> str | None:
    # A fansub in two languages is named for both, and the first is the main one.
    first = re.split(r"[&+]|(?<=ch[st])[_-]|(?<=^[st]c)[_-]", part.lower())[0]
    tag = _IN_NAMES.get(first) or find_language(first)
    # Hundreds of rare languages have three-letter codes that are also words: "war", "man", "new".
    return tag if tag and (len(base_language(tag)) == 2 or tag in _LONG_CODES) else None


def _language_in_stem(stem: str, path: Path, video_stems: Container[str]) -> tuple[str, str | None]:
    """For Subs/2_English.srt, which is named after its folder, and Show_eng.srt beside Show.mkv."""
    only = _ONLY_LANGUAGE.fullmatch(stem)
    if only and _is_label(only[1]):
        folder = outside_subtitle_folder(path.absolute().parent)
        return folder.name or stem, _language_part(only[1])
    found = _LANGUAGE_AT_END.fullmatch(stem)
    if found and found[1] in video_stems and _language_part(found[2]):
        return found[1], _language_part(found[2])
    return stem, None
