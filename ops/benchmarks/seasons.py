"""Inputs of any size, made of the files at hand."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

from msgspec.structs import replace

from ops.arena.corpus import as_srt
from subtroupe.subtitles.corrections import text_of
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.reading import parse, read_text

_COMMON_WORD = re.compile(r"\b[a-z]{4,}\b")


def joined(sources: Sequence[Path]) -> list[Cue]:
    """One after the other, each with its own pace."""
    cues: list[Cue] = []
    for source in sources:
        shift = cues[-1].end_ms + 5000 if cues else 0
        own = parse(read_text(source)).cues
        cues += [replace(c, start_ms=c.start_ms + shift, end_ms=c.end_ms + shift) for c in own]
    return cues


def write_cues(cues: Sequence[Cue], path: Path) -> Path:
    path.write_text(as_srt(cues, list(map(text_of, cues))), "utf-8")
    return path


def write_season(
    episode: Path, folder: Path, name: str, episodes: int, cues: int | None = None
) -> Path:
    """No two episodes share a sentence: each swaps the longer words, or else numbers the cue."""
    kept = parse(read_text(episode)).cues[:cues]
    texts = list(map(text_of, kept))
    words = sorted({word for text in texts for word in _COMMON_WORD.findall(text)})
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, episodes + 1):
        dice = Random(number)
        # Words of about one length change places, so the episodes stay the same size.
        by_length = sorted(words, key=lambda word: len(word) + dice.random())
        swaps = dict(zip(sorted(words, key=len), by_length, strict=True))
        swapped = [_swapped(text, swaps, number) for text in texts]
        path = folder / f"{name}.S01E{number:03}.en.srt"
        path.write_text(as_srt(kept, swapped), "utf-8")
    return folder


def _swapped(text: str, swaps: dict[str, str], number: int) -> str:
    swapped = _COMMON_WORD.sub(lambda word: swaps[word[0]], text)
    return swapped if swapped != text else re.sub(r"(?=\W*$)", f" {number}", text, count=1)
