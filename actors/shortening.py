"""What code can tell of whether a line's meaning has survived its shortening."""

import re

from subtroupe.subtitles.function_words import negations_in
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.script import Sentence

_LEAST_SHARE_OF_BUDGET = 0.5
_QUESTION = re.compile("[?？؟]")
_TRAILS_OFF = ("...", "…")


def harm_of(before: str, after: str, sentence: Sentence, norms: Norms) -> str | None:
    before, after, language = untagged(before), untagged(after), norms.language
    if negations_in(before, language) and not negations_in(after, language):
        return "shortening it lost a negation"
    # A tag such as ", right?" may go, so only a sentence that is all question counts.
    if _QUESTION.search(before) and not _QUESTION.search(after) and "," not in before:
        return "shortening it lost the question"
    is_stub = before.startswith(after) and after[-1].isalnum() and not before[-1].isalnum()
    if is_stub or (after.endswith(_TRAILS_OFF) and not before.endswith(_TRAILS_OFF)):
        return "it is cut off, not shortened"
    if norms.width(after) < _LEAST_SHARE_OF_BUDGET * min(sentence.max_chars, norms.width(before)):
        return "it leaves out far more than it had to"
    return None
