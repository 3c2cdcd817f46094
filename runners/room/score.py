"""`score` on screenplays: how much their plots repeat, and what a jury makes of them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import get_args

import msgspec

from subtroupe.actors.room.jury import SCRIPT_JUDGE
from subtroupe.errors import BadInput, Stopped
from subtroupe.events import room
from subtroupe.events.digest import digest
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.story import Aspect, Remark, Trope
from subtroupe.projections.room.ledger import ledger_score
from subtroupe.projections.room.tropes import conditional_entropy, repetition
from subtroupe.projections.spend import Spend
from subtroupe.projections.story import story_order
from subtroupe.runners.choosing import with_role_models
from subtroupe.runners.errand import chat_connection, no_chat_model, run_errand
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.room.appraisal import Appraisal, Window, windows_of
from subtroupe.runners.room.estimate import estimate_appraisal
from subtroupe.runners.room.folder import FOUNTAIN, load_book
from subtroupe.runners.room.sitting import opening
from subtroupe.runners.room.start import MOST_EPISODES
from subtroupe.runners.scoring.report import Score
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import IMPORTED_FILE, Store
from subtroupe.subtitles.detection import detect_language
from subtroupe.subtitles.reading import read_plain

SCRIPTS = "Scripts"  # The series whose log keeps the calls for others' screenplays.
MOST_SCRIPT_CHARS = 30_000
_METHOD = 1  # In the signatures. Raise it when a change to the code moves a figure.


class ScriptScores(msgspec.Struct):
    files: list[str]
    judge: str
    estimate: Spend
    scores: dict[str, Score] = {}
    tropes: list[Trope] = []
    ledger: list[Remark] = []  # An episode is its place among the files.
    unfounded: int = 0  # Entries that were dropped, since the words that they quote are not there.
    spend: Spend = Spend()
    stopped: str = ""

    @property
    def exit_code(self) -> int:
        return Stopped.exit_code if self.stopped else 0


def screenplays_at(path: Path) -> list[Path]:
    files = (p for p in path.iterdir() if not p.name.startswith(".")) if path.is_dir() else [path]
    return sorted(
        (p for p in files if p.suffix.lower() == FOUNTAIN), key=lambda p: story_order(p.stem)
    )


def score_script(
    path: str | Path,
    *,
    dry_run: bool = False,
    settings: Settings | None = None,
    on_plan: Callable[[ScriptScores], None] = lambda report: None,
) -> ScriptScores:
    """`path` is a Fountain file, or a folder with one for each episode. Any writer's will do."""
    settings, files = settings or load_settings(), screenplays_at(Path(path))
    if not 0 < len(files) <= MOST_EPISODES:
        raise BadInput(f"{path} must hold 1 to {MOST_EPISODES} {FOUNTAIN} files")
    # A copy of an episode would count as a repeat of its plot.
    by_text = {_script_in(file): file for file in files}
    scripts, files, store = tuple(by_text), list(by_text.values()), Store(settings.store)
    origin = store.script_origin(files[0])
    last = load_book(origin.folder).started if origin else None
    series = last.title if last and store.has(last.title) else SCRIPTS
    imported = (store.folder(series) / IMPORTED_FILE).exists()
    if not (connection := chat_connection(settings, last, imported=imported)):
        raise no_chat_model("scoring a script")
    language = last.norms.language if last else detect_language(scripts[0]) or "en"
    about = opening(series, language, connection, settings)
    started = room.AppraisalStarted(
        **about, scripts=scripts, attempt=_attempt(store, series, scripts)
    )
    judge = started.preset.models.get(SCRIPT_JUDGE, started.model)
    estimate = estimate_appraisal(scripts, len(windows_of(len(files))), connection.price)
    report = ScriptScores(list(map(str, files)), judge, estimate)
    on_plan(report)

    async def work(troupe: Troupe) -> None:
        report.tropes, windows = await Appraisal(series, started.id, started, troupe).run()
        report.ledger = [remark for window in windows for remark in window.remarks]
        report.unfounded = sum(window.unfounded for window in windows)
        report.scores = _scores(
            report.tropes,
            windows,
            f"judge:{judge}|prompts:{digest(started.policy)[:8]}|v:{_METHOD}",
        )

    if not dry_run:
        connection = with_role_models(connection, settings)
        report.spend, report.stopped = run_errand(
            series, connection, [SCRIPT_JUDGE], settings, work
        )
    return report


def _script_in(path: Path) -> str:
    script = "\n".join(row.rstrip() for row in read_plain(path).splitlines()).strip()
    if not 0 < len(script) <= MOST_SCRIPT_CHARS:
        raise BadInput(f"{path}: an episode has 1 to {MOST_SCRIPT_CHARS:,} characters")
    return script


def _attempt(store: Store, series: str, scripts: Sequence[str]) -> int:
    """A reply of no use is in the log too, and would otherwise be given again."""
    if not store.has(series):
        return 1
    with open_log(store.folder(series)) as log:
        same = [e.id for e in read_events(log, room.AppraisalStarted) if e.event.scripts == scripts]
        return (
            1 + len({entry.take for entry in read_events(log, room.Stumbled, take=same)})
            if same
            else 1
        )


def _scores(tropes: Sequence[Trope], windows: Sequence[Window], judged_by: str) -> dict[str, Score]:
    scores: dict[str, Score] = {}
    for aspect in get_args(Aspect):
        sizes = [len(window.episodes) for window in windows]
        ledger = fmean([ledger_score(window.remarks, aspect) for window in windows], sizes)
        holistic = fmean([window.marks[aspect] for window in windows], sizes)
        values = {"": (ledger + holistic) / 2, ", ledger": ledger, ", holistic": holistic}
        scores |= {
            aspect + part: Score(round(v, 2), f"ledger|{judged_by}", False)
            for part, v in values.items()
        }
    signature = f"tropes|n:{len(tropes)}|{judged_by}"
    for size in (3, 4):
        if (share := repetition(tropes, size)) is not None:
            scores[f"{size}-gram repetition"] = Score(round(100 * share, 2), signature, True)
    if (entropy := conditional_entropy(tropes)) is not None:
        scores["conditional entropy"] = Score(round(entropy, 3), signature, False)
    return scores
