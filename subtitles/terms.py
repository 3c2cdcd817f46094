"""Finding a name or a term in a source sentence, and its rendering in a translation."""

import re
from functools import lru_cache

# Letters of the scripts that mark word boundaries; elsewhere a term may touch its neighbours.
_SPACED_LETTER = r"[0-9A-Za-z\u00c0-\u052f]"


def mentions(text: str, term: str) -> bool:
    """A capitalised term matches only with its capitals, so that Hope is not found in hope."""
    return term.casefold() in text.casefold() and bool(mention_pattern(term).search(text))


@lru_cache(maxsize=4096)
def mention_pattern(term: str) -> re.Pattern[str]:
    spellings = "|".join(map(re.escape, dict.fromkeys([term, term.upper()])))
    return re.compile(
        rf"(?<!{_SPACED_LETTER})(?:{spellings})(?=(?:e?s)?(?!{_SPACED_LETTER}))",
        re.IGNORECASE if term.islower() else re.NOFLAG,
    )


def renders(translation: str, rendering: str) -> bool:
    """Whether each word of the rendering is there, whatever ending grammar has given it."""
    folded = translation.casefold()
    return all(_stem(word) in folded for word in re.findall(r"\w+", rendering.casefold()))


def _stem(word: str) -> str:
    if not re.match(_SPACED_LETTER, word) or len(word) < 4:
        return word
    return re.sub(r"(?<=\w{3})(?:e[mnrs]|[aeiouyăàéаяоеьйыи]{1,2})$", "", word)
