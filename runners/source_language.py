"""Which language a subtitle file is in, by its name, its own label and its text."""

from collections import Counter

from subtroupe.subtitles.detection import SURE_LEAD, best_rival, detect_language
from subtroupe.subtitles.document import Document
from subtroupe.subtitles.languages import find_language

_SAMPLE_CUES = 200
_TELLING_BYTES = 20
_LEAST_TELLING_LINES = 5
_LEAST_OWN_SHARE = 0.2  # A fansub may have as many lines in a second language.


def language_in(document: Document) -> str | None:
    """Tools write a default language into files, so the text can overrule it."""
    text, declared = " ".join(_sample(document)), find_language(document.language)
    if declared and best_rival(text, declared).lead <= SURE_LEAD:
        return declared
    return detect_language(text) if text.strip() else declared


def other_language(document: Document, claimed: str) -> str | None:
    """What it is in, if that is clearly not what is claimed."""
    lines = [line for line in _sample(document) if len(line.encode()) >= _TELLING_BYTES]
    own = sum(best_rival(line, claimed).lead <= 0 for line in lines)
    if len(lines) < _LEAST_TELLING_LINES or own >= _LEAST_OWN_SHARE * len(lines):
        return None
    text = " ".join(lines)
    return detect_language(text) if best_rival(text, claimed).lead > 2 * SURE_LEAD else None


def _sample(document: Document) -> list[str]:
    """Lines from all through its main style."""
    cues = [cue for cue in document.cues if not cue.copied_as and not cue.is_sign] or document.cues
    [(style, _)] = Counter(cue.style for cue in cues).most_common(1)
    main = [cue for cue in cues if cue.style == style]
    spread = main[:: len(main) // _SAMPLE_CUES + 1]
    return [line for cue in spread for line in cue.content.text.split("\n")]
