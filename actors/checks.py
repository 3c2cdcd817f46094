"""The flaws that code can find in a usable translation. Roles are told of them and mend them."""

import re
import unicodedata
from collections import Counter

from subtroupe.events.values import Finding, Memory
from subtroupe.projections.memory import terms_in
from subtroupe.subtitles.inline_tags import TAG, untagged
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import renders

LENGTH, MARKUP, NUMBER, TERM = "length", "markup", "number", "term"
_LARGEST_SPELLED_NUMBER = 20


def check(sentence: Sentence, text: str, memory: Memory, norms: Norms) -> tuple[Finding, ...]:
    plain = untagged(text)
    findings = [
        Finding(TERM, f'"{term.source}" must be "{term.target}"')
        for term in terms_in(sentence.text, memory.terms)
        if not renders(plain, term.target)
    ]
    lost_tags = Counter(TAG.findall(sentence.text)).keys() - set(TAG.findall(text))
    findings += [
        Finding(MARKUP, f"<{name}>…</{name}> is missing")
        for name in sorted({name for _, name in lost_tags})
    ]
    digits = _digits(plain)
    findings += [
        Finding(NUMBER, f"{number} is missing")
        for number in re.findall(r"\d+(?:[.,]\d{3})*", untagged(sentence.text))
        # Trailing zeros may become a word: 3,000,000 as "3 Millionen" or "300万".
        if int(_digits(number)[:9]) > _LARGEST_SPELLED_NUMBER
        and _digits(number).rstrip("0") not in digits
    ]
    width = norms.width(plain)
    if width > sentence.max_chars:
        findings.append(
            Finding(LENGTH, f"{width:g} characters, for a budget of {sentence.max_chars}")
        )
    return tuple(findings)


def new_flaw(before: tuple[Finding, ...], after: tuple[Finding, ...]) -> Finding | None:
    """What an edit broke. Length is a goal and not a gate, since a right line may be longer."""
    return next((f for f in after if f.kind != LENGTH and f not in before), None)


def _digits(text: str) -> str:
    return "".join(str(unicodedata.digit(char)) for char in text if char.isdecimal())
