"""The tools that need nothing but the passage."""

import re
from collections.abc import Iterator

from subtroupe.actors.checks import LENGTH, broken_terms, check
from subtroupe.actors.guards.junk import find_fault, tidy
from subtroupe.events.assignments import Job, Passage
from subtroupe.events.values import scene_of
from subtroupe.projections.transcript import TOOL_REACH
from subtroupe.subtitles.cutting import break_lines
from subtroupe.subtitles.inline_tags import from_tagged, untagged
from subtroupe.subtitles.script import Sentence

_PAIRS = ("()", "[]", "«»", "「」")
_DOUBLED = re.compile(r"\b(\w{2,}) \1\b", re.IGNORECASE)


def context_of(sentence: Sentence, passage: Passage) -> dict[str, object]:
    scene = scene_of(sentence.id, passage.scenes)
    lines = [
        {
            "place": other.id - sentence.id,
            "speaker": passage.speakers.get(other.id, ""),
            "text": other.text,
            "translation": passage.translations.get(other.id, ""),
        }
        for other in (*passage.before, *passage.sentences, *passage.after)
        if abs(other.id - sentence.id) <= TOOL_REACH
    ]
    shown = [{name: value for name, value in line.items() if value != ""} for line in lines]
    return {"scene": scene.note if scene else "", "lines": shown}


def fit_of(text: str, sentence: Sentence, passage: Passage, job: Job) -> dict[str, object]:
    norms = job.norms
    shown = norms.punctuated(from_tagged(tidy(text)))
    width = norms.width(shown.text)
    findings = check(sentence, tidy(text), passage.memory, norms)
    is_one_cue = len(sentence.cues) == 1 and shown.text
    return {
        "fits": not any(finding.kind == LENGTH for finding in findings),
        "chars": width,
        "max_chars": sentence.max_chars,
        "chars_per_second": round(width / max(sentence.seconds, 0.1), 1),
        "lines": [line.text for line in break_lines(shown, norms)] if is_one_cue else [],
        "max_chars_a_line": norms.line_chars,
    }


def slips_in(text: str, sentence: Sentence, passage: Passage, job: Job) -> dict[str, object]:
    text = tidy(text)
    fault = find_fault(sentence.text, text, job.source_language, job.norms.language)
    broken = broken_terms(sentence.text, text, passage.memory, job.norms.language)
    slips = [*filter(None, [fault]), *(finding.detail for finding in broken)]
    return {"slips": [*slips, *_typing_slips(untagged(sentence.text), untagged(text))]}


def _typing_slips(source: str, text: str) -> Iterator[str]:
    if (doubled := _DOUBLED.search(text)) and not _DOUBLED.search(source):
        yield f'"{doubled[1]}" stands twice in a row'
    for opening, closing in (tuple(pair) for pair in _PAIRS):
        if text.count(opening) != text.count(closing):
            yield f"{opening} and {closing} do not pair up"
    if source[:1].isupper() and text[:1].islower():
        yield "it starts in lower case"
    if source.endswith(("?", "？")) and not re.search("[?？؟;]", text):
        yield "the source is a question"
    if re.search(r" [,.](?![.\d])", text):
        yield "there is a space before a comma or a full stop"
