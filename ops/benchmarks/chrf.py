"""chrF against a human translation whose cues need not match ours."""

from collections import defaultdict
from pathlib import Path

from sacrebleu.metrics.chrf import CHRF

from subtroupe.subtitles.reading import parse, read_text

WINDOW_MS = 30_000


def windowed_chrf(translation: Path, reference: Path) -> float:
    """A corpus score, in which a segment is all the cues that start in the same 30 seconds."""
    ours, theirs = _windows(translation), _windows(reference)
    numbers = sorted(ours.keys() | theirs.keys())
    hypotheses, references = ([" ".join(texts[n]) for n in numbers] for texts in (ours, theirs))
    return float(CHRF().corpus_score(hypotheses, [references]).score)


def _windows(path: Path) -> defaultdict[int, list[str]]:
    windows = defaultdict(list)
    for cue in parse(read_text(path)).cues:
        windows[cue.start_ms // WINDOW_MS].append(cue.content.text.replace("\n", " "))
    return windows
