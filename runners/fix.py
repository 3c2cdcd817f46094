"""`fix`: records the user's words for some cues, and writes the file again with them."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.guards.junk import visible
from subtroupe.actors.log_writer import LogWriter
from subtroupe.errors import BadInput
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import Corrected, EpisodeFinished, EpisodeStarted
from subtroupe.events.values import Finding
from subtroupe.projections.series import Series
from subtroupe.runners.code_version import code_version
from subtroupe.runners.correcting import Corrector
from subtroupe.runners.edited_outputs import edits_in, finished_at
from subtroupe.runners.episode import translate_episode
from subtroupe.runners.episode_take import EpisodeTake
from subtroupe.runners.hosts.in_process import InProcessTroupe
from subtroupe.runners.outputs import holds, write_output
from subtroupe.runners.planning import LOCKED
from subtroupe.runners.series_log import append_to, load_series, record_doubts
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import Origin, store_of
from subtroupe.runners.why import find_cue
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.reading import MAX_CUE_CHARS, parse


class FixReport(msgspec.Struct):
    output: str
    corrected: list[int]  # The cues.
    flagged: dict[int, tuple[Finding, ...]] = {}  # Of those.
    has_other_edits: bool = False  # Than to words. They stay in the file, and only there.
    not_recorded: list[int] = []  # Cues that answer to no one cue of the source.


def fix(
    file: str | Path,
    cue: int | str | None = None,
    text: str | None = None,
    *,
    settings: Settings | None = None,
    on_wait: Callable[[], None] = lambda: None,
) -> FixReport:
    """Takes in any edits that the file has, and with `cue` and `text` one more."""
    path, store = Path(file), store_of(settings)
    if (cue is None) != (text is None):
        raise BadInput("give a cue and its text, or neither to take in the file's edits")
    with store.locked(store.origin_of(path), on_wait):
        origin = store.origin_of(path)
        state, (started, finished) = load_series(origin.folder), _read_take(origin)
        key = started.language, started.episode
        if state.locked_take(*key):
            raise BadInput(f"{path}: {LOCKED}")
        edits = edits_in(path, finished.output)
        corrector = Corrector(started, finished, state.users.corrections.get(key, ()))
        taken = [c.number for n, c in edits.reworded.items() if corrector.edited(n, c, edits)]
        typed = None if cue is None else find_cue(edits.theirs, str(cue).strip()).number
        if typed is not None:
            if typed not in edits.originals:
                raise BadInput(
                    f"cue {typed} was added, split or merged in an editor, so change it there"
                )
            corrector.typed(edits.originals[typed].number, _checked(text or ""))
        is_ours = edits.are_only_words and len(taken) == len(edits.reworded)
        report = FixReport(
            str(path), sorted({*taken, *filter(None, [typed])}), has_other_edits=not is_ours
        )
        left = {cue.number for cue in edits.reworded.values()} - set(report.corrected)
        report.not_recorded = sorted({*left, *edits.unpaired})
        if report.corrected:
            corrected = Corrected(state.users.count, *key, corrector.corrections())
            append_to(origin.folder, corrected)
            state.apply("", corrected)
            take, finished = asyncio.run(_refit(_start_again(started, finished, state), origin))
            state.apply(take, finished)
            origin = Origin(origin.folder, take)
            record_doubts(origin.folder, state, started.language)
        edited = None if is_ours else _with_new_words(path, edits, finished.output, typed)
        if report.corrected or not holds(path, finished.output):
            is_copy = finished.output == started.source
            write_output(path, finished.output, origin, store, is_copy=is_copy, edited=edited)
    flags = ((n, finished.flagged.get(edits.originals[n].number)) for n in report.corrected)
    report.flagged = {number: found for number, found in flags if found}
    return report


def _with_new_words(path: Path, edits: Edits, output: str, typed: int | None) -> bytes:
    text = edits.with_words_of(parse(output), typed)
    return path.read_bytes() if text == edits.theirs.text else text.encode()


def _read_take(origin: Origin) -> tuple[EpisodeStarted, EpisodeFinished]:
    with open_log(origin.folder) as log:
        [started] = read_events(log, EpisodeStarted, id=origin.take)
    return started.event, finished_at(origin)


def _checked(text: str) -> str:
    """A shell makes a line break hard to type, so \\n stands for one."""
    lines = [visible(line) for line in re.split(r"\\[nN]|\r\n?|\n", text)]
    if not untagged("".join(lines)).strip() or len(text) > MAX_CUE_CHARS:
        raise BadInput(f"a cue takes from 1 to {MAX_CUE_CHARS:,} characters")
    return "\n".join(filter(None, lines))


def _start_again(
    started: EpisodeStarted, finished: EpisodeFinished, state: Series
) -> EpisodeStarted:
    key = started.language, started.episode
    standing = (take.finished for take in state.standing_takes(*key))
    latest = next(
        (other for other in standing if other.source_hash == finished.source_hash), finished
    )
    return replace(
        started,
        edition=state.next_edition(*key),
        memory=latest.memory,
        earlier_lines=latest.lines,
        notes=latest.notes,
        outdated={},
        corrections=state.users.corrections[key],
        code_version=code_version(),
        only_refit=True,
    )


async def _refit(started: EpisodeStarted, origin: Origin) -> tuple[str, EpisodeFinished]:
    log = LogWriter({started.title: origin.folder})
    take = EpisodeTake(started.title, started, InProcessTroupe(log, Gateway(log, {}, None)))
    try:
        return take.job.take, await translate_episode(take)
    finally:
        await log.close()
