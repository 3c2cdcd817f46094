"""`write`: from a premise to screenplays, draft subtitles and a bible."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

import msgspec

from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.room.outliner import OUTLINER
from subtroupe.actors.room.scene_planner import SCENE_PLANNER
from subtroupe.errors import BadInput, Stopped
from subtroupe.events import room
from subtroupe.events.stored import RunStarted
from subtroupe.events.story import Memo
from subtroupe.projections.room.book import Book
from subtroupe.projections.room.handover import handed_over
from subtroupe.projections.spend import Spend
from subtroupe.runners.choosing import with_role_models
from subtroupe.runners.errand import chat_connection, no_chat_model, run_errand
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.outputs import require_writable
from subtroupe.runners.room import folder
from subtroupe.runners.room.estimate import estimate_writing
from subtroupe.runners.room.outline_file import OUTLINE_FILE
from subtroupe.runners.room.start import Wishes, start_of
from subtroupe.runners.room.writing import Writing
from subtroupe.runners.series_log import append_to, load_series
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import IMPORTED_FILE, Origin, Store


class WritingReport(msgspec.Struct):
    series: str
    language: str
    model: str
    out: str
    episodes: int
    estimate: Spend
    from_outline: bool  # Whether it starts from the author's outline, and not from the premise.
    title: str = ""
    written: int = 0  # Episodes, by this run and earlier ones.
    files: list[str] = []  # That this run wrote.
    set_aside: str = ""  # The folder to which a redo has moved the earlier files.
    left: list[str] = []  # That it did not, since they were edited.
    rewritten: dict[int, str] = {}  # By this run, with why.
    kept: list[int] = []  # That outlasted the rewrite.
    repairs: dict[int, str] = {}
    unpaid: list[Memo] = []  # Set-ups with no pay-off, once every episode is written.
    unmet_goals: list[str] = []
    spend: Spend = Spend()
    stopped: str = ""

    @property
    def exit_code(self) -> int:
        return Stopped.exit_code if self.stopped else 0


def write(
    premise: str | Path,
    episodes: int | None = None,
    out: str | Path = ".",
    *,
    language: str | None = None,
    series: str | None = None,
    until: int | None = None,
    rewrite: int | None = None,
    note: str = "",
    redo: bool = False,
    force: bool = False,
    dry_run: bool = False,
    settings: Settings | None = None,
    on_plan: Callable[[WritingReport], None] = lambda report: None,
    on_progress: Callable[[str, float], None] = lambda stage, share: None,
) -> WritingReport:
    """`premise` is a file. `until` is the last episode to write, or 0 to stop after the outline."""
    settings, out = settings or load_settings(), Path(out)
    wishes = Wishes(Path(premise), out, episodes, language, until, rewrite, note, redo)
    if settings.batch:
        raise BadInput("each step of writing waits for the last, so it cannot go in batches")
    require_writable(out / OUTLINE_FILE)
    store = Store(settings.store)
    series = folder.series_for(out, series, store)
    with store.locked(series):
        book = folder.load_book(store.folder(series))
        imported = (store.folder(series) / IMPORTED_FILE).exists()
        if not (connection := chat_connection(settings, book.started, imported=imported)):
            raise no_chat_model("writing")
        started = start_of(wishes, series, book, connection, settings)
        if book.story and not force:
            for name, _ in folder.episode_files(
                series, started.norms.language, book.story, started.notes
            ):
                if not folder.may_replace(out / name, store):
                    raise BadInput(f"{out / name} was edited; --force rewrites it without the edit")
        planned = deepcopy(book)
        planned.apply(started)
        estimate = estimate_writing(planned, connection.price)
        about = series, started.norms.language, started.model, str(out), started.episodes
        report = WritingReport(*about, estimate, bool(started.outline))
        on_plan(report)
        if not dry_run:
            run = _Run(started, book, report, settings, force, bool(rewrite), on_progress)
            run.perform(with_role_models(connection, settings))
    return report


class _Run:
    def __init__(
        self,
        started: room.WritingStarted,
        book: Book,
        report: WritingReport,
        settings: Settings,
        force: bool,
        is_rewrite: bool,
        on_progress: Callable[[str, float], None],
    ) -> None:
        self._started, self._book, self._report = started, book, report
        self._settings, self._force, self._on_progress = settings, force, on_progress
        self._is_rewrite = is_rewrite  # Then only what is rewritten is forced.
        self._store = Store(settings.store)
        self._folder = self._store.folder(started.title)

    def perform(self, connection: Connection) -> None:
        started, report, last = self._started, self._report, self._book.started

        async def work(troupe: Troupe) -> None:
            self._make_room()
            self._on_progress("starting", 0)
            await Writing(started.title, started.id, started, self._book, troupe, self._on).run()

        if report.estimate.calls:
            roles = [SCENE_PLANNER if self._book.story else OUTLINER]
            report.spend, report.stopped = run_errand(
                started.title, connection, roles, self._settings, work, is_locked=True
            )
        elif not last or (last.edition, last.folder) != (started.edition, started.folder):
            self._make_room()
            append_to(self._store.make_folder(started.title), started)
            self._book.apply(started)
        self._conclude()

    def _make_room(self) -> None:
        last, story = self._book.started, self._book.story
        if last and last.edition != self._started.edition and story and story.episodes:
            self._report.set_aside = str(folder.set_aside(self._book, Path(self._report.out)))

    def _on(self, milestone: room.Milestone) -> None:
        story, started, report = self._book.story, self._started, self._report
        if story and isinstance(milestone, room.Outlined):
            self._deliver(folder.files_of(self._book))
        elif story and isinstance(milestone, room.LegChosen):
            self._on_progress("searching", len(story.legs) / len(story.outline.anchors))
        elif isinstance(milestone, room.EpisodeKept):
            report.kept.append(milestone.number)
            self._on_progress("writing", milestone.number / started.until)
        elif story and isinstance(milestone, room.EpisodeFiled):
            episode, number = milestone.episode, milestone.episode.commission.episode
            files = folder.episode_files(started.title, report.language, story, [number])
            self._deliver(dict(files), force=self._force)
            if why := episode.note or episode.cause:
                report.rewritten[number] = why
            self._on_progress("writing", number / started.until)

    def _deliver(self, files: dict[str, str], *, force: bool = False) -> None:
        assert self._book.started
        origin, report = Origin(self._folder, self._book.started.id), self._report
        written, left = folder.deliver(files, Path(report.out), origin, self._store, force=force)
        report.files += map(str, written)
        report.left = list(map(str, left))

    def _conclude(self) -> None:
        book, report, out = self._book, self._report, Path(self._report.out)
        if not ((story := book.story) and book.started):
            return
        files = folder.files_of(book)
        if not folder.may_replace(out / OUTLINE_FILE, self._store):
            del files[OUTLINE_FILE]  # It is the author's.
        self._deliver(files, force=self._force and not self._is_rewrite)
        self._hand_over(book.started)
        report.title, report.written = story.outline.title, len(story.episodes)
        report.repairs = {n: e.repair.reason for n, e in story.episodes.items() if e.repair}
        report.unmet_goals = [goal.text for goal in story.unmet_goals().values()]
        if report.written == report.episodes:
            report.unpaid = story.open_set_ups(report.written + 1)

    def _hand_over(self, started: room.WritingStarted) -> None:
        assert self._book.story
        state = load_series(self._folder)
        known = handed_over(self._book.story, started.norms, state.written.number)
        if known != state.written:
            append_to(self._folder, msgspec.structs.replace(known, number=known.number + 1))
        if not state.last_run:
            # So that `translate` goes on with the same model.
            model = started.code_version, started.model, started.base_url, started.preset.name
            append_to(
                self._folder, RunStarted(started.id, started.title, *model, self._settings.budget)
            )
