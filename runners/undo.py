"""`undo`: takes back a correction, an approval, or a request for another translation."""

from pathlib import Path

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.stored import Undone, tag_of
from subtroupe.events.values import AcceptedLine
from subtroupe.projections.reuse import lines_by_sentence
from subtroupe.projections.steps import Step
from subtroupe.runners.amendment import Amendment, OnWait, amending
from subtroupe.runners.correcting import cues_with
from subtroupe.runners.outputs import holds
from subtroupe.runners.series_log import append_to
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.subtitles.corrections import Correction, cues_of_corrections


class UndoReport(msgspec.Struct):
    output: str
    undone: str  # corrected, approved or sent_back.
    cues: list[int]


def undo(
    file: str | Path,
    cue: int | str | None = None,
    *,
    settings: Settings | None = None,
    on_wait: OnWait = lambda: None,
) -> UndoReport:
    """The last thing done to this cue's sentence, or with none, to the episode."""
    path = Path(file)
    with amending(path, store_of(settings), on_wait) as amendment:
        step, cues = _last_step(amendment, cue)
        report = UndoReport(
            str(path), tag_of(type(step.event)), amendment.numbers_now(cues.values())
        )
        event = Undone(amendment.state.users.count, *amendment.key, tuple(cues), step.number)
        if step.changes_words:
            is_edited = path.exists() and not holds(path, amendment.finished.output)
            amendment.record(event, lines=_lines_before(amendment, step, set(cues.values())))
            amendment.write(keep_edits=is_edited, is_new=True)
        else:
            append_to(amendment.origin.folder, event)
    return report


def _last_step(amendment: Amendment, cue: int | str | None) -> tuple[Step, dict[Correction, int]]:
    """With the part of it that is meant, and the source's cues for that."""
    script, standing = amendment.script, amendment.steps.standing
    places = cues_of_corrections([c for s in standing for c in s.corrections], script.document.cues)
    meant = set(places.values()) if cue is None else {amendment.source_cue(cue)}
    # Cues that share a sentence were changed together, and must be put back together.
    while (wider := cues_with(meant, script.sentences)) != meant:
        meant = wider
    for step in reversed(standing):
        if cues := {c: places[c] for c in step.corrections if places.get(c) in meant}:
            return step, cues
    raise BadInput("there is nothing to undo" + f" in cue {cue}" * (cue is not None))


def _lines_before(amendment: Amendment, step: Step, cues: set[int]) -> list[AcceptedLine]:
    """Today's lines, but in these cues those that stood before the step."""
    sentences = amendment.script.sentences
    now = lines_by_sentence(sentences, amendment.latest.lines)
    then = lines_by_sentence(sentences, amendment.takes[step.editions - 1].lines)
    lines = ((now if cues.isdisjoint(s.all_cues) else then).get(s.id) for s in sentences)
    return [line for line in lines if line]
