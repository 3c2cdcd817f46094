"""A translation model cannot be told to be brief, so it is given less to translate."""

import re

from subtroupe.subtitles.languages import base_language

_ENGLISH_FILLERS = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:oh|and|okay|ok|alright|hey|ah|uh|um|hm+),? "
    r"|(?:well|so|now|look|listen|all right|yeah|you know|i mean|you see), )+(?=\w)"
    r"|,? (?:you know|i mean|you see|like|uh|um),"
    r"|, (?:you know|right|okay|ok|huh|then|though)(?=[.!?]|$)"
    r"|(?<!not)(?<!n't) (?:just(?! (?:as|like|now|in)\b)|really|actually|basically|simply|literally"
    r"|totally|(?<!\bthe )very)(?= \w)",
    re.IGNORECASE,
)
_STAMMER = re.compile(r"\b(\w+(?:[ '’]\w+){0,2})(?:(?:,|\.\.\.|-)\s*\1\b)+", re.IGNORECASE)


def condensed(source: str, language: str) -> str:
    """Without fillers and repeated words."""
    text = _STAMMER.sub(r"\1", source)
    if base_language(language) == "en":
        text = _ENGLISH_FILLERS.sub("", text)
    if text == source:
        return source
    text = text[:1].upper() + text[1:] if source[:1].isupper() else text
    return re.sub(r"(?<=\w[.!?] )\w", lambda letter: letter[0].upper(), text)
