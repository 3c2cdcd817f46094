"""Why a line deserves a reviewer's time, and how much of it.

A weight says only which of two lines to read first.
"""

from collections.abc import Iterable, Iterator, Sequence

import msgspec

from subtroupe.events.stored import Decision, Edited, Judged, Remembered
from subtroupe.events.values import Candidate, Finding, Preset
from subtroupe.projections.accepted_lines import likeness, words_in
from subtroupe.projections.doubts import DOUBT
from subtroupe.subtitles.compliance import LINE, LINES, SPEED
from subtroupe.subtitles.script import Sentence

UNTRANSLATED, TERM, LATER, LOW_SCORE = "untranslated", "term", "later", "score"
RESCUED, DISAGREEMENT, NORM = "rescued", "disagreement", "norm"

_UNLIKE = 0.2  # The share of their words that two drafts have in common.
_LEAST_WORDS = 4  # Two good translations of fewer often share none.


class Doubt(msgspec.Struct, frozen=True):
    kind: str
    detail: str
    weight: float


NO_TRANSLATION = Doubt(UNTRANSLATED, "no usable translation, so the source text stands", 100)


def doubt_of(flag: Finding, over_speed: float) -> Doubt:
    """`over_speed` is the share by which its cue exceeds the reading speed."""
    if flag.kind == SPEED:
        return Doubt(NORM, flag.detail, round(min(1 + 20 * over_speed, 20), 1))
    if flag.kind in (LINE, LINES):
        return Doubt(NORM, flag.detail, 12)
    return Doubt(LATER, flag.detail, 30) if flag.kind == DOUBT else Doubt(TERM, flag.detail, 40)


def weight_of(doubts: Iterable[Doubt]) -> float:
    """The weightiest of each kind, or a long sentence would count each of its fast cues."""
    by_kind = {doubt.kind: doubt.weight for doubt in sorted(doubts, key=lambda doubt: doubt.weight)}
    return round(sum(by_kind.values()), 1)


def candidates_in(decisions: Sequence[Decision], sentence: int) -> tuple[Candidate, ...]:
    """As the judge last ranked them."""
    verdicts = (v for d in reversed(decisions) if isinstance(d, Judged) for v in d.verdicts)
    return next((verdict.candidates for verdict in verdicts if verdict.sentence == sentence), ())


def doubts_on(sentence: Sentence, decisions: Sequence[Decision], preset: Preset) -> Iterator[Doubt]:
    """Those that arose while it was being translated."""
    for decision in decisions:
        for conflict in decision.conflicts if isinstance(decision, Remembered) else ():
            if conflict.key.startswith("term:") and conflict.evidence.cue == sentence.cues[0]:
                yield Doubt(TERM, f'"{conflict.other}" was proposed for "{conflict.kept}"', 10)
    if not (candidates := candidates_in(decisions, sentence.id)):
        return
    best = candidates[0]
    if best.score is not None and best.score < preset.refine_below:
        edits = (c for d in decisions if isinstance(d, Edited) for c in d.changes)
        is_mended = any(change.sentence == sentence.id for change in edits)
        # A mark that is merely fair is no cause for doubt once the refiner has answered it.
        if best.score < preset.rescue_below or not is_mended:
            detail = f"the judge gave it {best.score:.1f}" + ", before it was changed" * is_mended
            weight = (5 + 15 * (preset.refine_below - best.score)) / (2 if is_mended else 1)
            yield Doubt(LOW_SCORE, detail, round(min(weight, 60), 1))
    elif best.score is None and preset.judge_sentences:
        yield Doubt(LOW_SCORE, "the judge gave it no mark", 15)
    if any(candidate.attempt > 1 for candidate in candidates):
        yield Doubt(RESCUED, "no first draft was good enough", 6)
    rivals = [c for c in candidates if c.translator != best.translator]
    if rivals and len(words_in(best.text)) >= _LEAST_WORDS:
        alike = max(likeness(best.text, rival.text) for rival in rivals)
        if alike < _UNLIKE:
            yield Doubt(DISAGREEMENT, "no other translator wrote anything like it", 8)
