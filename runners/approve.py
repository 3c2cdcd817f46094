"""`approve`: the user has read some cues, and found nothing to change."""

from collections.abc import Sequence
from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.events.stored import Approved
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.planning import LOCKED
from subtroupe.runners.series_log import append_to
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.runners.why import find_cue, original_of
from subtroupe.subtitles.corrections import KEPT, Anchors, text_of


def approve(
    file: str | Path, cues: Sequence[int | str], *, settings: Settings | None = None
) -> list[int]:
    """Returns their numbers. No word changes, so it waits for no run."""
    return approve_in(Dossier(Path(file), store_of(settings).origin_of(Path(file))), cues)


def approve_in(dossier: Dossier, cues: Sequence[int | str]) -> list[int]:
    if dossier.is_locked:
        raise BadInput(f"{dossier.path}: {LOCKED}")
    edits, anchors = dossier.edits, Anchors(dossier.source_cues)
    numbers = sorted({find_cue(edits.theirs, cue).number for cue in cues})
    written = [original_of(edits, number) for number in numbers]
    if any(cue.number in edits.reworded for cue in written):
        raise BadInput("that cue was changed in an editor; `subtroupe fix` records its words")
    if new := [cue for cue in written if cue.number not in dossier.approved]:
        approvals = tuple(
            anchors.at(dossier.finished.source_cue(cue.number), text_of(cue), KEPT) for cue in new
        )
        accepted = tuple(flag for cue in new for flag in dossier.flags.get(cue.number, ()))
        event = Approved(dossier.state.users.count, *dossier.key, approvals, accepted)
        append_to(dossier.origin.folder, event)
    return numbers
