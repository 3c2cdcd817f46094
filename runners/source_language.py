"""Which language a subtitle file is in, by its name, its own label and its text."""

from collections import Counter

from subtroupe.errors import BadInput
from subtroupe.subtitles.detection import SURE_LEAD, best_rival, detect_language
from subtroupe.subtitles.document import Document
from subtroupe.subtitles.languages import find_language, language_name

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


def require_language(document: Document, named: str | None) -> str:
    """`named` is what the file's name says."""
    if named is None:
        if language := language_in(document):
            return language
        raise BadInput("cannot tell which language it is in; name it with --from")
    lines = [line for line in _sample(document) if len(line.encode()) >= _TELLING_BYTES]
    own = sum(best_rival(line, named).lead <= SURE_LEAD for line in lines)
    if len(lines) >= _LEAST_TELLING_LINES and own < _LEAST_OWN_SHARE * len(lines):
        found = best_rival(" ".join(lines), named)
        if found.lead > 2 * SURE_LEAD:
            raise BadInput(
                f"its name says {language_name(named)}, but it reads as "
                f"{language_name(found.language)}; say which with --from"
            )
    return named


def _sample(document: Document) -> list[str]:
    """Lines from all through its main style."""
    cues = [cue for cue in document.cues if not cue.copied_as and not cue.is_sign] or document.cues
    [(style, _)] = Counter(cue.style for cue in cues).most_common(1)
    main = [cue for cue in cues if cue.style == style]
    spread = main[:: len(main) // _SAMPLE_CUES + 1]
    return [line for cue in spread for line in cue.content.text.split("\n")]
