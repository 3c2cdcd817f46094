"""From a file on disk to a document, whatever its name says, with the limits on what is read."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import chardet

from subtroupe.errors import BadInput, cause_of
from subtroupe.subtitles.document import Cue, Document, line_at
from subtroupe.subtitles.formats import angle_tags, ass, srt, ttml, vtt
from subtroupe.subtitles.styled import Kind, Mark

MAX_BYTES = 200_000_000
MAX_CUES = 500_000
MAX_CUE_CHARS = 2000


class Format(NamedTuple):
    suffixes: tuple[str, ...]  # The usual one first.
    cue_sign: re.Pattern[str]  # Counts cues without reading them.
    parse: Callable[[str], Document]
    compose: Callable[[Sequence[Cue], str], str]
    emphasis: Callable[[Kind], Mark] = angle_tags.emphasis


FORMATS = {
    "srt": Format((".srt",), re.compile("->|→"), srt.parse, srt.compose),
    "vtt": Format((".vtt", ".webvtt"), re.compile("->"), vtt.parse, vtt.compose),
    "ass": Format((".ass", ".ssa"), re.compile("Dialogue:"), ass.parse, ass.compose, ass.emphasis),
    "ttml": Format(
        (".ttml", ".dfxp", ".itt", ".xml"),
        re.compile(r"[<:]p\s"),
        ttml.parse,
        ttml.compose,
        ttml.emphasis,
    ),
}
# Whichever comes first decides, so a title may stand above it and a cue may quote another.
_FIRST_SIGN = re.compile(
    r"(?<![^\r\n])[ \t\ufeff]*(?:(?P<vtt>WEBVTT\b)"
    r"|(?P<ass>(?i:\[(?:script info|events|v4\+? styles)\]|dialogue:[^,\r\n]*,\d))"
    r"|(?P<ttml><(?:\?xml|!--|!DOCTYPE (?:\w+:)?tt|(?:\w+:)?tt[\s>]))"
    r"|(?P<srt>\d[^\r\n]{3,30}->))"
)


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise BadInput(f"the file is over {MAX_BYTES // 1_000_000} MB")
    data = path.read_bytes()
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise BadInput("this is not a text file")
    try:
        # Plain UTF-8 keeps a byte order mark, so that the translation has one too.
        return data.decode(encoding.lower().removesuffix("-sig"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"line {line}: not valid {encoding}; save the file as UTF-8") from None


def read_plain(path: Path) -> str:
    """For a file that is not written back, so its marks of start and end can go."""
    try:
        return read_text(path).lstrip("\ufeff").rstrip("\x1a")
    except (BadInput, OSError) as error:
        raise BadInput(f"{path}: {cause_of(error)}") from None


def format_of(text: str) -> str:
    sign = _FIRST_SIGN.search(text, 0, 100_000)
    return sign.lastgroup if sign and sign.lastgroup else "srt"


def parse(text: str) -> Document:
    kind = FORMATS[format_of(text)]
    if any(count > MAX_CUES for count, _ in enumerate(kind.cue_sign.finditer(text), 1)):
        raise BadInput(f"the file has over {MAX_CUES:,} cues")
    document = kind.parse(text)
    if not document.cues:
        raise BadInput("no cue found; SRT, WebVTT, ASS/SSA and TTML can be read")
    for cue in document.cues:
        if len(cue.content.text) > MAX_CUE_CHARS:
            line = line_at(text, cue.span[0])
            raise BadInput(f"line {line}: cue {cue.number} has over {MAX_CUE_CHARS:,} characters")
    return document
