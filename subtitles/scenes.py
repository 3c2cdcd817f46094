"""Scenes, and the passages of bounded size in which sentences are translated together."""

from collections.abc import Iterator, Sequence

from subtroupe.subtitles.script import Sentence

SCENE_GAP_MS = 4000


def starts_scene(previous: Sentence, sentence: Sentence) -> bool:
    return sentence.start_ms - previous.end_ms >= SCENE_GAP_MS


def passages(sentences: Sequence[Sentence], most: int) -> Iterator[Sequence[Sentence]]:
    """Runs of at most `most` sentences, each ending at the longest pause in its last quarter.

    A scene's end is such a pause. Short scenes share a passage; a long one takes several.
    """
    start = 0
    while len(sentences) - start > most:
        left = len(sentences) - start
        latest = start + most
        # The last two passages share what is left, so that neither is a scrap.
        earliest = start + (max(left - most, left // 3) if left <= 2 * most else most - most // 4)
        end = max(
            range(max(earliest, start + 1), latest + 1),
            key=lambda end: (sentences[end].start_ms - sentences[end - 1].end_ms, end),
        )
        yield sentences[start:end]
        start = end
    if sentences:
        yield sentences[start:]


def windows(
    sentences: Sequence[Sentence], size: int, *, overlapping: bool
) -> list[Sequence[Sentence]]:
    """Passages of about this size, or runs of just this size that overlap by half."""
    if not overlapping:
        return list(passages(sentences, size))
    step = -(-size // 2)
    starts = range(0, max(len(sentences) - size, 0) + step, step)
    return [sentences[start : start + size] for start in starts if sentences]
