"""Names without a chat model: found by their capitals, and kept by hiding them from the model."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from subtroupe.events.values import Term
from subtroupe.subtitles.breaks import ends_sentence
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.terms import mention_pattern

# Names that translation models have seen often and copy as they are.
_STAND_INS = ("Robert", "Maria", "Thomas", "Linda", "Martin", "Sandra", "Daniel", "Laura")


def recurring_names(texts: Sequence[str]) -> list[str]:
    """Words that recur with a capital, once at least in mid-sentence, and never without one."""
    counts: Counter[str] = Counter()
    mid_sentence = set()
    for text in map(untagged, texts):
        for found in re.finditer(r"[^\W\d_]{3,}", text):
            counts[found[0]] += 1
            before = text[: found.start()].rstrip(" \"'“‘([♪-").rpartition(" ")[2]
            if before and not ends_sentence(before) and not before.endswith(":"):
                mid_sentence.add(found[0])
    return [
        word
        for word, count in counts.items()
        if word.istitle() and count > 1 and word in mid_sentence and word.lower() not in counts
    ]


def hide(source: str, terms: Iterable[Term]) -> tuple[str, dict[str, str]]:
    """The source with stand-ins for its terms, and the rendering that each stands for."""
    renderings = {}
    free = (name for name in _STAND_INS if name not in source)
    for term, stand_in in zip(sorted(terms, key=lambda t: -len(t.source)), free, strict=False):
        source = mention_pattern(term.source).sub(stand_in, source)
        renderings[stand_in] = term.target
    return source, renderings


def reveal(translation: str, renderings: dict[str, str]) -> str | None:
    """None if the model lost a stand-in."""
    if not all(stand_in in translation for stand_in in renderings):
        return None
    pattern = "|".join(renderings) or "(?!)"
    return re.sub(pattern, lambda found: renderings[found[0]], translation)
