"""Finds how a person's translation puts the names. A wrong lock spreads, so a doubt finds none."""

from collections import Counter
from collections.abc import Sequence

import regex

from subtroupe.subtitles.corrections import letters_of
from subtroupe.subtitles.languages import base_language
from subtroupe.subtitles.recurring import recurring_names
from subtroupe.subtitles.terms import mention_pattern, mentions, renders

Pair = tuple[str, str]  # A source and its translation.

_LEAST_SHARE_KEPT = 0.7
_LEAST_DICE = 0.75
_LEAST_LINES = 3  # For a rendering that is not the name itself.
_CANDIDATES = 30
_WORD = regex.compile(
    r"[\p{Katakana}ー]{2,}|\p{Han}{2,}|[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー][\p{L}\p{M}]+"
)
# After these, or before 's, a language with cases would not show the name's base form.
_OBLIQUE = regex.compile(r"\b(?:about|at|by|for|from|in|of|to|with) $")


def renderings_in(pairs: Sequence[Pair], source_language: str, language: str) -> dict[str, str]:
    pairs = [
        pair for pair in pairs if letters_of(pair[0]) != letters_of(pair[1]) or " " not in pair[0]
    ]
    found = {}
    for name in recurring_names((source for source, _ in pairs), source_language):
        said = [pair for pair in pairs if mentions(pair[0], name)]
        if len(name) < 3:
            continue
        if sum(mentions(text, name) for _, text in said) >= _LEAST_SHARE_KEPT * len(said):
            found[name] = name
        elif _stands_alone(name, said) and (rendering := _companion(name, said, pairs, language)):
            found[name] = rendering
    claims = Counter(found.values())
    return {name: word for name, word in found.items() if word == name or claims[word] == 1}


def _stands_alone(name: str, said: Sequence[Pair]) -> bool:
    """Of Dragon's Tooth, nothing tells which word goes with which."""
    title = r"(?!(?:Miss|Mrs?|Ms|^\w{2,3})\b)\p{Lu}\p{Ll}+"
    joined = regex.compile(rf"{title}(?:['’]s)?[ -]{name}\b|\b{name}(?:['’]s)?[ -]\p{{Lu}}\p{{Ll}}")
    return sum(bool(joined.search(source)) for source, _ in said) < len(said) / 3


def _companion(name: str, said: Sequence[Pair], pairs: Sequence[Pair], language: str) -> str | None:
    """The word that comes and goes with the name, in whichever of its forms."""
    counts = Counter(word for _, text in said for word in words_in(text, language))
    scores = {}
    for word, count in counts.most_common(_CANDIDATES):
        if count > 1 and word[0] == word[0].upper():
            beside = [
                mentions(source, name) for source, text in pairs if renders(text, word, language)
            ]
            if sum(beside) >= _LEAST_LINES:
                scores[word] = 2 * sum(beside) / (len(said) + len(beside))
    top = max(scores.values(), default=0)
    if top < _LEAST_DICE:
        return None
    plain = Counter(
        word
        for source, text in said
        if _is_plain(name, source)
        for word in words_in(text, language)
    )
    best = max(
        (word for word in scores if scores[word] == top), key=lambda word: (plain[word], len(word))
    )
    return best if plain[best] else None


def _is_plain(name: str, source: str) -> bool:
    return any(
        not _OBLIQUE.search(source[: found.start()])
        and not source[found.end() :].startswith(("'", "’"))
        for found in mention_pattern(name).finditer(source)
    )


def words_in(text: str, language: str) -> list[str]:
    words: list[str] = _WORD.findall(text)
    if base_language(language) == "ko":  # A particle is written onto its word.
        words = [word[:end] for word in words for end in range(2, len(word) + 1)]
    elif base_language(language) == "zh":
        words = [
            w[n : n + size] for w in words for size in range(2, 6) for n in range(len(w) - size + 1)
        ]
    return list(dict.fromkeys(words))
