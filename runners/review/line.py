"""What the page shows of `why`: its explanation, with revisions as diffs and calls in brief."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

import msgspec

from subtroupe.events.entries import Conflict, Entry, Evidence, Example, Idiom
from subtroupe.events.lessons import Lesson
from subtroupe.events.stored import ModelCalled, ToolUsed
from subtroupe.events.values import Candidate, Frame, Link, Pointer, Route
from subtroupe.projections.explanation import SentenceExplanation, Setback
from subtroupe.runners.glossaries.rows import Row, row_of
from subtroupe.runners.tool_results import asked_in, entries_in, flags_of, found_in
from subtroupe.runners.why import Explanation
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.script import Sentence

# Where a script has no spaces, each character is a word.
_WORD = re.compile(
    r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\s\u0e00-\u0e7f\u3040-\u9fff.,;:!?]+|.", re.DOTALL
)


class Revision(msgspec.Struct):
    role: str
    note: str
    diff: list[tuple[str, str]]  # Each piece with "=", "-" or "+".


class Recollection(msgspec.Struct):
    row: Row
    evidence: Evidence


class ToolResult(msgspec.Struct):
    role: str
    tool: str
    arguments: str
    result: str


class CallInBrief(msgspec.Struct):
    id: str
    role: str
    model: str
    sentences: int
    seconds: float
    usd: float


class SentenceView(msgspec.Struct, omit_defaults=True):
    sentence: Sentence
    final: str | None
    edition: int
    model: str
    cause: str
    speaker: str
    scene: str
    pointers: list[Pointer]
    route: Route | None
    candidates: list[Candidate]
    revisions: list[Revision]
    setbacks: list[Setback]
    memory: list[Recollection]
    examples: list[Example]
    conflicts: list[Conflict]
    links: list[Link]
    tools: list[ToolResult]
    flags: list[str] = []
    senses: list[Idiom] = []
    frames: list[Frame] = []
    instructions: str = ""
    lessons: list[tuple[str, Lesson]] = []
    prompt_version: str = ""
    calls: list[CallInBrief] = []
    usd: float | None = None


class LineView(msgspec.Struct):
    cue: int
    sentences: list[SentenceView]
    copied_as: str
    correction: str  # Its origin, if there is one.


def line_of(explanation: Explanation) -> LineView:
    correction = explanation.correction
    sentences = list(map(_sentence, explanation.sentences))
    return LineView(
        explanation.cue, sentences, explanation.copied_as, correction.origin if correction else ""
    )


def diff_of(before: str, after: str) -> list[tuple[str, str]]:
    old, new = _WORD.findall(untagged(before)), _WORD.findall(untagged(after))
    pieces: list[tuple[str, str]] = []
    gone = come = ""
    for kind, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        # A space between two changed words is no anchor.
        if kind == "equal" and "".join(old[i:j]).strip():
            pieces += [("-", gone), ("+", come), ("=", "".join(old[i:j]))]
            gone = come = ""
        else:
            gone, come = gone + "".join(old[i:j]), come + "".join(new[k:m])
    return [piece for piece in (*pieces, ("-", gone), ("+", come)) if piece[1]]


def _sentence(told: SentenceExplanation) -> SentenceView:
    revisions = [Revision(e.role, e.note, diff_of(e.before, e.after)) for e in told.edits]
    if told.corrected and told.corrected != told.final:
        revisions.append(Revision("reviewer", "", diff_of(told.final or "", told.corrected)))
    lessons: list[tuple[str, Lesson]] = [(rule.text, rule) for rule in told.rules]
    return SentenceView(
        sentence=told.sentence,
        final=told.corrected or told.final,
        edition=told.edition,
        model=told.model,
        cause=told.cause,
        speaker=told.speaker,
        scene=told.scene.note if told.scene else "",
        pointers=told.pointers,
        route=told.route,
        candidates=told.candidates,
        revisions=revisions,
        setbacks=told.setbacks,
        memory=[Recollection(row_of(entry), entry.evidence) for entry in _entries(told)],
        examples=list(told.memory.examples),
        conflicts=told.conflicts,
        links=told.links,
        tools=list({(use.tool, use.arguments): _result(use) for use in told.tools}.values()),
        flags=flags_of(told.route),
        senses=list({sense.cited: sense for sense in told.senses}.values()),
        frames=told.frames,
        instructions=told.memory.instructions,
        lessons=lessons + ([("Who drafts on this route", told.casting)] if told.casting else []),
        prompt_version=told.prompt_version,
        calls=list(map(_in_brief, told.calls)),
        usd=told.usd,
    )


def _result(use: ToolUsed) -> ToolResult:
    entries = "\n\n".join(entry.text for entry in entries_in(use))
    return ToolResult(use.work.role, use.tool, asked_in(use), entries or found_in(use))


def _entries(told: SentenceExplanation) -> Iterator[Entry]:
    return (entry for entry in told.memory.entries if entry.evidence.origin)


def _in_brief(call: ModelCalled) -> CallInBrief:
    work = call.work
    return CallInBrief(call.id, work.role, call.model, len(work.sentences), call.seconds, call.usd)
