"""`redo`: translates some lines of finished files again. The sources come from the log."""

import time
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from subtroupe.actors.guards.junk import visible
from subtroupe.errors import BadInput
from subtroupe.events.stored import EpisodeStarted, SentBack
from subtroupe.events.values import AcceptedLine
from subtroupe.projections.reuse import lines_by_sentence
from subtroupe.projections.story import story_order
from subtroupe.runners.amendment import Amendment, OnWait
from subtroupe.runners.changes import changes_elsewhere
from subtroupe.runners.choosing import made_ready
from subtroupe.runners.edited_outputs import edits_in, finished_at, started_at
from subtroupe.runners.glossaries.rows import MOST_NOTE_CHARS, Row
from subtroupe.runners.memory import row_stated
from subtroupe.runners.outputs import may_write
from subtroupe.runners.plan import Plan
from subtroupe.runners.planning import fill_plan, plan_translation
from subtroupe.runners.preference import Preference
from subtroupe.runners.report import FileReport, LineChange, Observer, Report
from subtroupe.runners.series_log import load_series
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.source import Source
from subtroupe.runners.store import Origin, Store, name_for
from subtroupe.runners.task import PARTIAL, Task
from subtroupe.runners.translate import carry_out
from subtroupe.subtitles.corrections import KEPT, Anchors, cues_of_corrections
from subtroupe.subtitles.episodes import Place
from subtroupe.subtitles.file_names import FileName
from subtroupe.subtitles.folders import Video
from subtroupe.subtitles.languages import language_tag

_EDITED = "it was edited in another program; record that first, with `subtroupe fix FILE`"


def redo_cue(
    file: str | Path,
    cue: int | str,
    note: str = "",
    *,
    dry_run: bool = False,
    settings: Settings | None = None,
    observer: Observer | None = None,
    on_wait: OnWait = lambda: None,
) -> Report:
    """Sends the cue's sentences back to the troupe. The note holds for them from now on."""
    if len(note) > MOST_NOTE_CHARS:
        raise BadInput(f"a note may have {MOST_NOTE_CHARS:,} characters")
    path, settings = Path(file), _without_learning(settings)
    store = Store(settings.store)
    with nullcontext() if dry_run else store.locked(store.origin_of(path), on_wait):
        amendment = Amendment(path, store)
        task = _task(path, amendment.started, settings)
        if not (dry_run or may_write(task, path, store)):
            raise BadInput(f"{path}: {_EDITED}")
        plan = Plan(name_for(amendment.origin.folder), store, settings, amendment.state, [task])
        if request := _request(amendment, cue, visible(note)):
            plan.edits.append(request)
            plan.state.apply("", request)
        plan_translation(plan, task)
        if not dry_run:  # So that a missing key leaves no request behind.
            plan.connection = made_ready(plan.connection, settings)
        return _perform(plan, observer, dry_run)


def redo_outdated(
    series: str,
    to: str,
    row: Row | None = None,
    *,
    remove: bool = False,
    dry_run: bool = False,
    settings: Settings | None = None,
    observer: Observer | None = None,
    on_wait: OnWait = lambda: None,
) -> Report:
    """The lines that changes to memory have reached. `row` is one more, as for `set_memory`."""
    settings, language = _without_learning(settings), language_tag(to)
    store = Store(settings.store)
    folder = store.existing_folder(series)
    with nullcontext() if dry_run else store.locked(series, on_wait):
        plan = Plan(series, store, settings, load_series(folder), [])
        if row:
            plan.edits.append(row_stated(plan.state, language, row, remove=remove)[0])
        for take in plan.state.current_takes(language):
            lines, episode = take.finished.lines, take.finished.work.episode
            path = Path(store.path_of(take.id))
            if path.is_file() and plan.outdated_among(lines, language, episode):
                plan.tasks.append(_task(path, started_at(Origin(folder, take.id)), settings))
        plan.tasks.sort(key=lambda task: story_order(task.report.episode))
        fill_plan(plan, lambda t: None if may_write(t, t.output, store) else _EDITED, redo=False)
        report = _perform(plan, observer, dry_run)
    report.files += changes_elsewhere(plan, language)
    return report


def _perform(plan: Plan, observer: Observer | None, dry_run: bool) -> Report:
    began, report = time.monotonic(), Report([task.report for task in plan.tasks])
    carry_out([plan], report, observer or Observer(), dry_run=dry_run)
    for task in (task for task in plan.tasks if task.report.changes):
        _renumber(task, plan.store)
    report.seconds = round(time.monotonic() - began, 1)
    return report


def _renumber(task: Task, store: Store) -> None:
    """Its changes go by the file as it is, which may have gained or lost cues in an editor."""
    path = Path(task.report.output) if task.take else task.source.path
    if not task.delivery.format and store.wrote(path.read_bytes()):
        return
    finished = finished_at(store.origin_of(path))
    now = {cue.number: n for n, cue in edits_in(path, finished.output).originals.items()}

    def renumbered(change: LineChange) -> LineChange:
        written = change.cues if task.take else finished.output_cues(change.cues)
        return replace(change, cues=tuple(now[number] for number in written if number in now))

    task.report.changes = tuple(c for c in map(renumbered, task.report.changes) if c.cues)


def _request(amendment: Amendment, cue: int | str, note: str) -> SentBack | None:
    """None if a run that was stopped has made the same one."""
    script, steps = amendment.script, amendment.steps
    if not (sentences := amendment.sentences_of(cue)):
        raise BadInput(f"cue {cue} has nothing to translate")
    had = lines_by_sentence(script.sentences, amendment.latest.lines)
    lines = tuple(had.get(s.id) or AcceptedLine(s.text, "", {}, "", s.id) for s in sentences)
    last = steps.standing[-1] if steps.standing else None
    is_same = (
        last
        and isinstance(last.event, SentBack)
        and (last.event.lines, last.event.note) == (lines, note)
    )
    if last and is_same and last.editions == len(amendment.takes):
        return None
    cues, anchors = (
        sorted({n for s in sentences for n in s.all_cues}),
        Anchors(script.document.cues),
    )
    places = cues_of_corrections(steps.corrections, script.document.cues)
    return SentBack(
        amendment.state.users.count,
        *amendment.key,
        tuple(anchors.at(number, "", KEPT) for number in cues),
        lines,
        note,
        withdrawn=tuple(correction for correction, number in places.items() if number in cues),
    )


def _task(path: Path, started: EpisodeStarted, settings: Settings) -> Task:
    """To be delivered as it was."""
    video = Video(path.stem, Place(started.title, started.episode))
    preference = Preference(started.source_language, (started.language,))
    source = Source(path, FileName(path.stem), video, Path(), preference, True, started.source)
    output = path.with_name(path.name.removesuffix(PARTIAL))
    report = FileReport(str(path), str(output), started.title, started.episode, started.language)
    task = Task(source, output, settings, report)
    task.norms, task.delivery = started.norms, started.delivery
    return task


def _without_learning(settings: Settings | None) -> Settings:
    return (settings or load_settings()).model_copy(update={"learn": False, "video": False})
