"""The gate's trial: two policies translate scenes that the optimizer never saw.

The judge first marks all their drafts together, which picks each policy's line. Where the two
lines differ it marks them again, alone. Without that second look, the policy with more
translators would win by having had more throws of the dice.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from subtroupe.actors.judge import JUDGE
from subtroupe.actors.together import together
from subtroupe.events.assignments import Job, Judge, Passage
from subtroupe.events.lessons import Excerpt
from subtroupe.events.stored import Decision, Drafted, Judged, LearningStarted
from subtroupe.events.values import Candidate, Policy, Route
from subtroupe.runners.act import Act
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.learning.trials import briefed_parts, replies_behind, trial_of
from subtroupe.runners.take import Take

_APPROVED_LINES = 8
_OUTPUT_WEIGHT = 5  # Of a token written, against one read.


@dataclass
class Outcome:
    gains: list[float] = field(default_factory=list)  # The proposal's, line by line.
    current_cost: float = 0
    proposed_cost: float = 0
    judgements: list[Judged] = field(default_factory=list)


@dataclass
class _Entry:
    candidate: Candidate | None
    cost: float


Entries = dict[tuple[int, str], _Entry]  # By sentence and translator.


async def contest(
    started: LearningStarted, gate: Excerpt, job: Job, proposed: Policy, troupe: Troupe
) -> Outcome:
    current = trial_of(gate, started.memory, job, troupe)
    rival = trial_of(gate, started.memory, replace(job, policy=proposed), troupe)
    # A recap or a title song would bring back lines that the optimizer has been shown.
    seen = {s.text for excerpt in started.study for s in excerpt.sentences}
    seen |= {correction.source for correction in started.corrections}
    cut = await briefed_parts(current)
    rival.transcript = current.transcript
    parts = await together(
        [_on_passage(Act(current, [part]), Act(rival, [part]), seen, started) for part in cut]
    )
    await current.save()
    return Outcome(
        [gain for part in parts for gain in part.gains],
        sum(part.current_cost for part in parts),
        sum(part.proposed_cost for part in parts),
        [judged for part in parts for judged in part.judgements],
    )


async def _on_passage(
    current_act: Act, rival_act: Act, seen: set[str], started: LearningStarted
) -> Outcome:
    current, rival, [passage] = current_act.take, rival_act.take, current_act.passages
    ids = [sentence.id for sentence in passage.sentences if sentence.text not in seen]
    if not ids:
        return Outcome()
    [was], [now] = await together(act.route(ids) for act in (current_act, rival_act))
    pairs = [
        (old, new, _differing(old, new, current.job.policy, rival.job.policy))
        for old, new in zip(was.routes, now.routes, strict=True)
    ]
    affected = [(old, new) for old, new, other in pairs if other or _cast(old) != _cast(new)]
    if not affected:
        return Outcome()
    # What a proposal does not touch is drafted once, so that chance cannot part the two there.
    anew = [replace(new, translators=other) for _, new, other in pairs]
    drafts = await together(
        [current_act.draft(was.routes, [was], {}), rival_act.draft(anew, [now], {})]
    )
    await rival.save()
    theirs = await _entries(drafts[0], current)
    ours = theirs | await _entries(drafts[1], rival)
    sides = {old.sentence: (_on_route(theirs, old), _on_route(ours, new)) for old, new in affected}
    approved = started.corrections[-_APPROVED_LINES:]
    shown = replace(passage, memory=replace(passage.memory, examples=approved))
    outcome = await _judged(current, shown, sides, [*drafts[0], *drafts[1]])
    outcome.current_cost = sum(entry.cost for side, _ in sides.values() for entry in side)
    outcome.proposed_cost = sum(entry.cost for _, side in sides.values() for entry in side)
    return outcome


async def _judged(
    take: Take,
    passage: Passage,
    sides: dict[int, tuple[list[_Entry], list[_Entry]]],
    drafts: Sequence[Decision],
) -> Outcome:
    everyone = dict.fromkeys(e.candidate for a, b in sides.values() for e in a + b if e.candidate)
    heat = await take.assign(Judge, JUDGE, passage, list(sides), drafts, candidates=tuple(everyone))
    outcome, finalists = Outcome(judgements=[heat]), {}
    for verdict in heat.verdicts:
        old, new = (_best(side, verdict.candidates) for side in sides[verdict.sentence])
        if old and new and old.text != new.text:
            finalists[verdict.sentence] = old, new
        elif any(candidate.score is not None for candidate in verdict.candidates):
            outcome.gains.append(_mark(new) - _mark(old))
    if finalists:
        unmarked = (replace(c, score=None, critique="") for two in finalists.values() for c in two)
        final = await take.assign(
            Judge, JUDGE, passage, list(finalists), [heat], 2, candidates=tuple(unmarked)
        )
        outcome.judgements.append(final)
        for verdict in final.verdicts:
            marks = {c.text: c.score for c in verdict.candidates if c.score is not None}
            old, new = finalists[verdict.sentence]
            outcome.gains += [marks[new.text] - marks[old.text]] if marks else []
    return outcome


def _differing(old: Route, new: Route, current: Policy, proposed: Policy) -> tuple[str, ...]:
    """The translators who would be asked something else for this sentence."""
    return tuple(
        name
        for name in new.translators
        if name not in old.translators
        or set(old.tools) != set(new.tools)
        or current.prompts[name] != proposed.prompts[name]
    )


def _cast(route: Route) -> set[str]:
    return set(route.translators)


async def _entries(drafts: Iterable[Drafted], take: Take) -> Entries:
    entries: Entries = {}
    for drafted in drafts:
        usages = [reply.usage for reply in await replies_behind(drafted, take)]
        # The cache is left out, since it depends on timing. An offline draft has no tokens.
        tokens = sum(u.all_input_tokens + _OUTPUT_WEIGHT * u.output_tokens for u in usages)
        share = tokens / len(drafted.work.sentences) or 1
        usable = {candidate.sentence: candidate for candidate in drafted.candidates}
        for number in drafted.work.sentences:
            entries[number, drafted.work.role] = _Entry(usable.get(number), share)
    return entries


def _on_route(entries: Entries, route: Route) -> list[_Entry]:
    return [entries[route.sentence, name] for name in route.translators]


def _best(side: Sequence[_Entry], ranked: Sequence[Candidate]) -> Candidate | None:
    texts = {entry.candidate.text for entry in side if entry.candidate}
    return next((candidate for candidate in ranked if candidate.text in texts), None)


def _mark(candidate: Candidate | None) -> float:
    return candidate.score or 0 if candidate else 0
