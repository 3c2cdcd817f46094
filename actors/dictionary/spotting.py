"""Which words of a line a translator may not know.

Nearly every common word has some slang sense, so that alone does not count.
"""

from collections import defaultdict
from collections.abc import Sequence

from subtroupe.actors.dictionary.entry import Register, filed_under
from subtroupe.actors.dictionary.matching import as_headword, spotted_in
from subtroupe.actors.dictionary.volume import Volume
from subtroupe.subtitles.function_words import is_small_word
from subtroupe.subtitles.lexicon import kind_of_word
from subtroupe.subtitles.recurring import CAPITALISES_NOUNS
from subtroupe.subtitles.words import Word, words_in

_MOST_A_LINE = 3
_LEAST_LETTERS = 3


def unusual_in(text: str, volumes: Sequence[Volume], language: str) -> dict[str, bool]:
    registers: defaultdict[tuple[Word, ...], list[int]] = defaultdict(list)
    for volume in volumes:
        for run, filed in spotted_in(text, volume, language):
            registers[tuple(run)].append(filed.register)
    words = words_in(text)
    found: dict[tuple[Word, ...], bool] = {}
    for run in sorted({*registers, *((word,) for word in words)}, key=lambda r: (-len(r), r)):
        spelled, own = text[run[0].start : run[-1].end], registers[run]
        is_inside = any(set(run) <= set(longer) for longer in found)
        if is_inside or all(is_small_word(word.key, language) for word in run):
            continue
        is_marked = min(filter(None, own), default=0) >= Register.MARKED
        if Register.USERS in own or (is_marked and len(run) > 1):
            found[run] = True
        elif len(run) == 1 and _may_be_unknown(spelled, language, is_first=run[0] == words[0]):
            kind = kind_of_word(spelled.lower(), language)
            if kind != "common" and max(own, default=0) >= Register.MARKED - (kind == "unknown"):
                found[run] = True
            elif kind == "unknown" and spelled.islower() and _is_near(spelled, volumes, language):
                found[run] = False
    in_order = sorted([*found][:_MOST_A_LINE], key=lambda run: run[0].start)
    return {text[run[0].start : run[-1].end]: found[run] for run in in_order}


def _may_be_unknown(spelled: str, language: str, *, is_first: bool) -> bool:
    """Not a name, a figure or a contraction."""
    is_name = spelled.istitle() and not is_first and filed_under(language) not in CAPITALISES_NOUNS
    return len(spelled) >= _LEAST_LETTERS and spelled.isalpha() and not is_name


def _is_near(word: str, volumes: Sequence[Volume], language: str) -> bool:
    """A search that can find nothing would only cost a round."""
    return any(as_headword(word, volume, language) for volume in volumes)
