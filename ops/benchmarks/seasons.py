"""Seasons of any length from one episode, in which no two episodes share a sentence."""

import re
from pathlib import Path
from random import Random

from ops.arena.corpus import as_srt
from subtroupe.subtitles.corrections import text_of
from subtroupe.subtitles.reading import parse, read_text

_COMMON_WORD = re.compile(r"\b[a-z]{4,}\b")


def write_season(
    episode: Path, folder: Path, name: str, episodes: int, cues: int | None = None
) -> Path:
    """Each swaps the episode's longer words among themselves, and numbers a cue that has none."""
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
