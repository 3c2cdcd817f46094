"""The flaws that code can find in a usable translation. Roles are told of them and mend them."""

from subtroupe.events.values import Finding, Memory
from subtroupe.projections.memory import terms_in
from subtroupe.subtitles.cutting import break_lines
from subtroupe.subtitles.inline_tags import from_tagged
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import renders

LENGTH, TERM = "length", "term"


def check(sentence: Sentence, text: str, memory: Memory, norms: Norms) -> tuple[Finding, ...]:
    words = from_tagged(text)
    findings = [
        Finding(TERM, f'"{term.source}" must be "{term.target}"')
        for term in terms_in(sentence.text, memory.terms)
        if not renders(words.text, term.target)
    ]
    shown = norms.punctuated(words)
    width = norms.width(shown.text)
    if width > sentence.max_chars:
        detail = f"{width:g} characters, for a budget of {sentence.max_chars}"
        findings.append(Finding(LENGTH, detail))
    elif (
        len(sentence.cues) == 1
        and not sentence.sign
        and width > 0.8 * norms.line_chars * norms.lines
    ):
        longest = max(norms.width(line.text) for line in break_lines(shown, norms))
        if longest > norms.line_chars:
            detail = f"it does not break into lines of {norms.line_chars} characters"
            findings.append(Finding(LENGTH, detail))
    return tuple(findings)


def new_flaw(before: tuple[Finding, ...], after: tuple[Finding, ...]) -> Finding | None:
    """What an edit broke. Length is a goal and not a gate, since a right line may be longer."""
    return next((f for f in after if f.kind != LENGTH and f not in before), None)
