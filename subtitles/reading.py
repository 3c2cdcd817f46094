"""From a file on disk to a document, with the limits on what is read."""

import re
from pathlib import Path

import chardet

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import Document
from subtroupe.subtitles.srt import parse_srt

MAX_BYTES = 200_000_000
MAX_CUES = 500_000
MAX_CUE_CHARS = 2000
_OTHER_FORMAT = re.compile(r"[\s\ufeff]*(WEBVTT|\[Script Info\]|<\?xml|<tt\b)")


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


def parse(text: str) -> Document:
    if _OTHER_FORMAT.match(text):
        raise BadInput("this is not an SRT file, and only SRT can be translated")
    if text.count("-->") > MAX_CUES:
        raise BadInput(f"the file has over {MAX_CUES:,} cues")
    document = parse_srt(text)
    for cue in document.cues:
        if len(cue.content.text) > MAX_CUE_CHARS:
            raise BadInput(f"cue {cue.number} has over {MAX_CUE_CHARS:,} characters")
    return document
