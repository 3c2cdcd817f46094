"""What is flagged in a finished file today, and which of its cues the user has approved."""

from collections.abc import Sequence

from subtroupe.actors.checks import broken_terms
from subtroupe.events.stored import Approved, EpisodeFinished
from subtroupe.projections.series import Flags, Series
from subtroupe.projections.steps import Steps
from subtroupe.subtitles.corrections import place_corrections, text_of
from subtroupe.subtitles.document import Cue


def flags_on(state: Series, take: str, finished: EpisodeFinished) -> Flags:
    """With what was learned later, and the corrected lines that a new term could not reach."""
    flags, work = state.flags_of(take, finished.flagged), finished.work
    if corrected := [line for line in finished.lines if line.corrected]:
        users = state.users.memory(work.language, work.episode)
        for line in corrected:
            broken = tuple(broken_terms(line.source, line.text, users, work.language))
            for cue in finished.output_cues(line.cues)[:1] if broken else ():
                flags[cue] = tuple(dict.fromkeys(flags.get(cue, ()) + broken))
    return flags


def approved_cues(
    steps: Steps,
    finished: EpisodeFinished,
    flags: Flags,
    sources: Sequence[Cue],
    outputs: Sequence[Cue],
) -> set[int]:
    """By the output's numbers."""
    accepted = {
        approval: step.event.accepted
        for step in steps.standing
        if isinstance(step.event, Approved)
        for approval in step.corrections
    }
    return {
        number
        for cue, approval in place_corrections(list(accepted), sources).items()
        for number in finished.output_cues((cue,))
        if text_of(outputs[number - 1]) == approval.text
        and set(flags.get(number, ())) <= set(accepted[approval])
    }
