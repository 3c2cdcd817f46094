"""`replay`: makes a file, a policy or a score again from the log alone."""

import asyncio
from pathlib import Path

import msgspec

from subtroupe.errors import SubtroupeError
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import (
    CaughtUp,
    EpisodeFinished,
    EpisodeStarted,
    LearningFinished,
    LearningStarted,
    ScoringFinished,
    ScoringStarted,
)
from subtroupe.runners.code_version import code_version
from subtroupe.runners.episode import translate_episode
from subtroupe.runners.episode_take import EpisodeTake, News
from subtroupe.runners.learning.epochs import Learning
from subtroupe.runners.outputs import NOT_OURS, holds, may_overwrite, write_file
from subtroupe.runners.recording import Recording
from subtroupe.runners.scoring.assessment import assess_file
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import Origin, store_of


class ReplayReport(msgspec.Struct):
    output: str  # The file, or what else was replayed.
    decisions: int
    replies: int
    recorded_code: str
    current_code: str
    difference: str = ""  # The first decision that came out otherwise.
    written: bool = False
    message: str = ""  # Why the file was left as it is.

    @property
    def exit_code(self) -> int:
        return 1 if self.difference or self.message else 0


def replay(
    file: str | Path,
    *,
    out: str | Path | None = None,
    force: bool = False,
    settings: Settings | None = None,
) -> ReplayReport:
    """Writes the recorded result to `out`, or back to `file`, whether or not the code agrees."""
    store = store_of(settings)
    path = Path(out, Path(file).name) if out else Path(file)
    if written := store.written_as_script(Path(file)):
        from subtroupe.runners.room.folder import may_replace

        report, result = _replay_script(Path(file), written, str(path))
        is_free = may_replace(path, store)
    else:
        report, result = _replay_translation(store.origin_of(Path(file)), str(path))
        is_free = may_overwrite(path, store)
    if not holds(path, result):
        if force or is_free:
            write_file(path, result)
            report.written = True
        else:
            report.message = NOT_OURS
    return report


def _replay_script(file: Path, origin: Origin, output: str) -> tuple[ReplayReport, str]:
    """An episode rests on all that was written before it, so its whole story is replayed."""
    # On demand, or a translation's replay would load the writers too.
    from subtroupe.runners.room.folder import load_book, recorded_file
    from subtroupe.runners.room.replay import replay_writing

    takes = [
        _report(output, r, s.code_version) for s, r in replay_writing(origin.folder, origin.take)
    ]
    report = next((each for each in takes if each.difference), takes[-1])
    report.decisions, report.replies = (
        sum(t.decisions for t in takes),
        sum(t.replies for t in takes),
    )
    return report, recorded_file(file, load_book(origin.folder, origin.take))[1]


def _replay_translation(origin: Origin, output: str) -> tuple[ReplayReport, str]:
    with open_log(origin.folder) as log:
        [(_, _, _, started)] = read_events(log, EpisodeStarted, id=origin.take)
        recording = Recording(log, origin.take)

    async def news() -> News | None:
        caught = (e.event for e in recording.recorded if isinstance(e.event, CaughtUp))
        return next(((each.memory, each.links) for each in caught), None)

    take = EpisodeTake("", started, recording.troupe, take_id=origin.take, news=news)
    asyncio.run(translate_episode(take))

    ends = (e.event for e in recording.recorded if isinstance(e.event, EpisodeFinished))
    result = next((finished.output for finished in ends), None)
    if result is None:
        raise SubtroupeError("the log has lost the end of this take; see `subtroupe log verify`")
    return _report(output, recording, started.code_version), result


def replay_series(series: str, *, settings: Settings | None = None) -> list[ReplayReport]:
    """Each time that it has learned, been written or been scored. Nothing is written."""
    from subtroupe.runners.room.replay import replay_appraisals, replay_writing

    folder, reports = store_of(settings).existing_folder(series), []
    with open_log(folder) as log:
        ends = read_events(log, LearningFinished, ScoringFinished)
    for _, last, take, finished in ends:
        with open_log(folder) as log:
            [(_, _, _, started)] = read_events(log, LearningStarted, ScoringStarted, id=take)
            recording = Recording(log, take)
        if isinstance(started, ScoringStarted):
            asyncio.run(assess_file("", take, started, recording.troupe))
            name = f"scoring {started.episode} in {started.language}, by {started.model}"
        else:
            assert isinstance(started, LearningStarted) and isinstance(finished, LearningFinished)
            if finished.epochs < len(started.epochs):
                recording.leave_out_all_but_causes_of(last)
            asyncio.run(Learning("", take, started, recording.troupe).run(epochs=finished.epochs))
            name = f"learning {started.language}, from epoch {started.epochs[0]}"
        reports.append(_report(name, recording, started.code_version))
    for writing, recording in replay_writing(folder):
        reports.append(_report(f"writing, run {writing.number}", recording, writing.code_version))
    for appraisal, recording in replay_appraisals(folder):
        reports.append(
            _report(f"scoring a script, by {appraisal.model}", recording, appraisal.code_version)
        )
    return reports


def _report(output: str, recording: Recording, recorded_code: str) -> ReplayReport:
    counts = len(recording.recorded), len(recording.replies)
    return ReplayReport(
        output, *counts, recorded_code, code_version(), recording.first_difference()
    )
