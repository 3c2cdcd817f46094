"""One track to translate from. It is read only as far as a run turns out to need."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.runners.preference import Preference
from subtroupe.runners.source_language import language_in, other_language
from subtroupe.subtitles.file_names import FileName
from subtroupe.subtitles.folders import Video
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.reading import FORMATS, format_of, parse, read_text


@dataclass
class Source:
    path: Path
    name: FileName
    video: Video
    subfolder: Path  # Below the folder that was named; --out mirrors it.
    preference: Preference
    is_named: bool = False  # By the user, and not just found in a folder.
    embedded_text: str = ""

    @property
    def episode(self) -> str:
        """Each of a video's tracks is an episode of its own."""
        return ".".join([self.video.place.episode, *map(str.lower, self.name.flags)])

    @cached_property
    def text(self) -> str:
        if not is_text(self.path):
            raise BadInput("its path has bytes that are not text; rename it")
        return self.embedded_text or read_text(self.path)

    @cached_property
    def language(self) -> str:
        """Reads the whole file, so this is where a fault in it shows."""
        document, stated = parse(self.text), self.preference.stated
        if stated and self.is_named:
            return stated
        claimed = stated or self.name.language or language_in(document)
        if claimed is None:
            raise BadInput("cannot tell which language it is in; name it with --from")
        other = other_language(document, claimed)
        if other and not self.preference.is_target(other):
            raise BadInput(
                f"it reads as {language_name(other)}, not {language_name(claimed)}; "
                "name this file on its own, and say which with --from"
            )
        return other or claimed

    def output(self, language: str, out: Path | None, to_format: str | None) -> Path:
        """Beside the video, with the suffix of the format that it really has."""
        suffixes = FORMATS[to_format or format_of(self.text)].suffixes
        suffix = self.path.suffix if self.path.suffix.lower() in suffixes else suffixes[0]
        folder = out / self.subfolder if out else (self.video.file or self.path).parent
        return folder / self.name.translated(language, suffix)


def is_text(path: Path) -> bool:
    return not re.search("[\ud800-\udfff]", str(path.resolve()))
