"""The flaws that code can find in a usable translation. Roles are told of them and mend them."""

from collections.abc import Iterator, Mapping

from subtroupe.events.entries import Memory
from subtroupe.events.values import Finding
from subtroupe.projections.relevance import bans_broken, terms_in
from subtroupe.subtitles.cutting import break_lines
from subtroupe.subtitles.inline_tags import from_tagged, untagged
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import keeps_to, mention_pattern

LENGTH, TERM = "length", "term"
OF_BUDGET = ", for a budget of "


def check(sentence: Sentence, text: str, memory: Memory, norms: Norms) -> tuple[Finding, ...]:
    words = from_tagged(text)
    findings = list(broken_terms(sentence.text, text, memory, norms.language))
    shown = norms.punctuated(words)
    width = norms.width(shown.text)
    if width > sentence.max_chars:
        detail = f"{width:g} characters{OF_BUDGET}{sentence.max_chars}"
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


def broken_terms(source: str, text: str, memory: Memory, language: str) -> Iterator[Finding]:
    plain = untagged(text)
    for term in terms_in(source, memory.terms):
        if not keeps_to(plain, term.source, term.target, language):
            rule = (
                "must stay as it is" if term.source == term.target else f'must be "{term.target}"'
            )
            yield Finding(TERM, f'"{term.source}" {rule}')
    for ban in bans_broken(source, text, memory.bans):
        yield Finding(TERM, f'"{ban.target}" is forbidden')


def new_flaw(before: tuple[Finding, ...], after: tuple[Finding, ...]) -> Finding | None:
    """What an edit broke. Length is a goal and not a gate, since a right line may be longer."""
    return next((f for f in after if f.kind != LENGTH and f not in before), None)


def with_terms_put_in(
    source: str, text: str, memory: Memory, language: str, had: Mapping[str, str] = {}
) -> str:
    """Replaces a term that was left untranslated, or that has the rendering that it once `had`."""
    for term in terms_in(source, memory.terms):
        banned = [ban.target for ban in memory.bans if ban.source == term.source]
        for wrong in filter(None, [had.get(term.source), *banned, term.source]):
            if not keeps_to(untagged(text), term.source, term.target, language):
                text = mention_pattern(wrong).sub(term.target.replace("\\", r"\\"), text)
    return text
