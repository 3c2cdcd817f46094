"""Why one sentence came out as it did."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import msgspec

from subtroupe.events.entries import Conflict, Idiom, Memory
from subtroupe.events.lessons import Casting, Rule
from subtroupe.events.stored import (
    Briefed,
    Called,
    Decision,
    Drafted,
    Edited,
    EpisodeFinished,
    EpisodeStarted,
    Event,
    Judged,
    ModelCalled,
    Recalled,
    Remembered,
    Routed,
    Segmented,
    ToolUsed,
)
from subtroupe.events.values import (
    FOOTAGE,
    Candidate,
    Frame,
    Link,
    Notes,
    Pointer,
    Route,
    Scene,
    scene_of,
)
from subtroupe.projections.relevance import terms_in
from subtroupe.subtitles.script import Sentence

E = TypeVar("E", bound=Event)


class Edit(msgspec.Struct):
    role: str
    before: str
    after: str
    note: str


class Setback(msgspec.Struct):
    """A reply that was missing, or that the checks turned down."""

    role: str
    reason: str
    text: str


class SentenceExplanation(msgspec.Struct):
    sentence: Sentence
    final: str | None
    edition: int
    model: str
    preset: str
    prompt_version: str
    code_version: str
    corrected: str | None = None  # The user's words for it, which stand in place of `final`.
    cause: str = ""  # Why it was translated again, if it had been before.
    route: Route | None = None
    casting: Casting | None = None  # If its route was learned.
    rules: list[Rule] = []  # Those that its chosen translator had learned.
    speaker: str = ""
    scene: Scene | None = None
    pointers: list[Pointer] = []
    memory: Memory = Memory()
    links: list[Link] = []
    conflicts: list[Conflict] = []
    tools: list[ToolUsed] = []
    senses: list[Idiom] = []  # That its translators took from the dictionary.
    frames: list[Frame] = []  # That they were shown.
    candidates: list[Candidate] = []  # The chosen one first.
    edits: list[Edit] = []
    setbacks: list[Setback] = []
    usd: float = 0.0  # Its share of the calls that it was part of.
    decisions: list[Decision] = []
    calls: list[ModelCalled] = []


def only(take: Sequence[Event], kind: type[E]) -> E:
    return next(event for event in take if isinstance(event, kind))


def decisions_on(sentence_id: int, take: Sequence[Event]) -> list[Decision]:
    return [
        event
        for event in take
        if isinstance(event, Decision) and sentence_id in event.work.sentences
    ]


def explain(
    sentence_id: int, take: Sequence[Event], calls: Mapping[str, Called]
) -> SentenceExplanation:
    """`take` is a finished take's events in log order; `calls` has those that they cite."""
    started, finished = only(take, EpisodeStarted), only(take, EpisodeFinished)
    segmented = only(take, Segmented)
    sentence = segmented.sentences[sentence_id - 1]
    told = SentenceExplanation(
        sentence=sentence,
        final=None,
        edition=started.edition,
        model=started.model,
        preset=started.preset.name,
        prompt_version=started.policy.version,
        code_version=started.code_version,
        decisions=decisions_on(sentence_id, take),
    )
    if started.earlier_lines:
        told.cause = segmented.redone.get(
            sentence_id, "the last edition had no line for this source"
        )
    notes = finished.notes or Notes()
    told.scene = scene_of(sentence_id, notes.scenes)
    told.speaker = notes.speakers.get(sentence_id, sentence.speaker)
    told.pointers = [pointer for pointer in notes.pointers if pointer.id == sentence_id]
    for decision in told.decisions:
        _add(told, decision)
    lessons = started.policy.lessons
    if told.route and not started.preset.only_translator:
        told.casting = lessons.routes.get(told.route.kind)
    if told.candidates and not started.model.startswith("offline:"):
        rules = lessons.rules.get(told.candidates[0].translator, ())
        told.rules = [rule for rule in rules if rule.epoch or rule.reason]
    # Terms that other passages brought in are locked by the time the reviser reads the sentence.
    terms = terms_in(sentence.text, finished.memory.terms)
    told.memory = msgspec.structs.replace(told.memory, terms=terms)
    cited = dict.fromkeys(cause for decision in told.decisions for cause in decision.causes)
    own = [calls[c] for c in cited if c in calls and sentence_id in calls[c].work.sentences]
    told.calls = [call for call in own if isinstance(call, ModelCalled)]
    uses = [call for call in own if isinstance(call, ToolUsed) and _is_about(call, sentence_id)]
    told.tools = [use for use in uses if use.work.role != FOOTAGE]
    told.frames = [frame for use in uses for frame in use.reply.frames]
    told.usd = sum(call.usd / len(call.work.sentences) for call in told.calls)
    return told


def _is_about(use: ToolUsed, sentence: int) -> bool:
    """One that names no line may bear on any in its draft."""
    return bool(msgspec.json.decode(use.arguments).get("id", sentence) == sentence)


def _add(told: SentenceExplanation, decision: Decision) -> None:
    number, role = told.sentence.id, decision.work.role
    if isinstance(decision, Briefed):
        told.setbacks += [Setback(role, decision.failure, "")] if decision.failure else []
    elif isinstance(decision, Recalled):
        told.memory = decision.memory
        told.links = [a for a in decision.links if a.touches(decision.work.episode, [number])]
    elif isinstance(decision, Remembered):
        told.conflicts += [c for c in decision.conflicts if c.evidence.cue == told.sentence.cues[0]]
    elif isinstance(decision, Routed):
        told.route = next(route for route in decision.routes if route.sentence == number)
    elif isinstance(decision, Drafted):
        own = (s for s in decision.senses if s.evidence.cue == told.sentence.cues[0])
        told.senses = list(dict.fromkeys([*told.senses, *own]))
    elif isinstance(decision, Judged):
        told.candidates = next(
            list(v.candidates) for v in decision.verdicts if v.sentence == number
        )
        told.final = told.candidates[0].text if told.candidates else None
    elif isinstance(decision, Edited):
        for change in decision.changes:
            if change.sentence == number:
                told.edits.append(Edit(role, change.before, change.after, change.note))
                told.final = change.after
    if isinstance(decision, Drafted | Judged | Edited):
        rejections = (r for r in decision.rejections if r.sentence == number)
        told.setbacks += [Setback(role, r.reason, r.text) for r in rejections]
