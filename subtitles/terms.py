"""Finding a name or a term in a source sentence, and its rendering in a translation."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from subtroupe.subtitles.languages import base_language

# Letters of the scripts that mark word boundaries; elsewhere a term may touch its neighbours.
_SPACED_LETTER = r"[0-9A-Za-z\u00c0-\u052f]"
_SPACED_WORD = re.compile(f"{_SPACED_LETTER}+")
_ENDING = re.compile(r"(?<=\w{3})(?:e[mnrs]|[aeiouyаяоеьиыэю]{1,2})$")
_FLEETING_VOWEL = re.compile(r"(?<=\w\w)i?[eoео](?=[kclnкцлн]$)")
_FIXED_NAMES = frozenset({"en", "es", "fr", "it", "pt"})
_ONLY_ADD_TO_NAMES = frozenset(
    {"da", "de", "en", "es", "fr", "id", "nb", "nl", "no", "pt", "sv", "tr"}
)
# These change a stem's last consonant too: Praga, w Pradze.
_SLAVIC = frozenset({"be", "bs", "cs", "hr", "pl", "ru", "sk", "sl", "sr", "uk"})


def mentions(text: str, term: str) -> bool:
    """A capitalised term matches only with its capitals, so that Hope is not found in hope."""
    return bool(mention_pattern(term).search(text))


def mention_test(text: str) -> Callable[[str], bool]:
    """For many terms and one long text."""
    words = set(_SPACED_WORD.findall(text.casefold()))

    def is_mentioned(term: str) -> bool:
        first = _SPACED_WORD.match(term.casefold())
        may_be = not first or not words.isdisjoint(first[0] + end for end in ("", "s", "es"))
        return (may_be or term.endswith("y")) and mentions(text, term)

    return is_mentioned


@lru_cache(maxsize=4096)
def mention_pattern(term: str) -> re.Pattern[str]:
    spellings = [term, term.upper(), *[f"{term[:-1]}ies"] * term.endswith("y")]
    # An apostrophe may be straight or curly.
    loose = (re.escape(s).replace("’", "'").replace("'", "['’]") for s in dict.fromkeys(spellings))
    starts = rf"(?<!{_SPACED_LETTER})" * bool(_SPACED_WORD.match(term))
    ends = rf"(?=(?:e?s)?(?!{_SPACED_LETTER}))" * bool(_SPACED_WORD.match(term[-1:]))
    return re.compile(f"{starts}(?:{'|'.join(loose)}){ends}", re.I if term.islower() else re.NOFLAG)


def renders(translation: str, rendering: str, language: str) -> bool:
    """Whether each word of the rendering is there, whatever grammar has done to it."""
    text, language = _folded(translation), base_language(language)
    words = re.findall(rf"{_SPACED_LETTER}+|[^\s!-@]+", unicodedata.normalize("NFC", rendering))
    return all(re.search(_inflected(word, language), text) for word in words)


def keeps_to(translation: str, source: str, rendering: str, language: str) -> bool:
    """As `renders`, but a name that stays as it is must be spelled so where names do not change."""
    if source == rendering and source[:1].isupper() and base_language(language) in _FIXED_NAMES:
        return mentions(translation, source)
    return renders(translation, rendering, language)


def uses(translation: str, word: str) -> bool:
    """More strictly than `renders`, for a word that must not be there."""
    if not _SPACED_WORD.match(word):
        return word in translation
    pattern = rf"(?<!\w){re.escape(word.casefold())}(?:e?[mnrs]?)(?!\w)"
    return bool(re.search(pattern, translation.casefold()))


def _inflected(spelled: str, language: str) -> str:
    word = _folded(spelled)
    if not _SPACED_WORD.match(word):
        return re.escape(word.removeprefix("ال") or word)  # Arabic's article comes and goes.
    if len(word) < 4:
        return rf"(?<!{_SPACED_LETTER}){word}"
    if spelled[0].isupper() and language in _ONLY_ADD_TO_NAMES:
        return re.sub(r"(?<=\w{3}e)[mnrs]$", "", word)  # Kamille is not Kamilla.
    stem = _ENDING.sub("", word)
    if language in _SLAVIC:
        root = stem[:-1] if len(stem) > 3 and stem != word else stem
        return f"{root}|{_FLEETING_VOWEL.sub('', word)}"
    return stem


def _folded(text: str) -> str:
    """Without the accents that inflection adds or takes: Turm, Türme."""
    return unicodedata.normalize(
        "NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))
    )
