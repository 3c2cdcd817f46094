"""`score`: from paths to a report. A model is called only for what the log does not have."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from subtroupe.actors.gateway.connection import ANTHROPIC, OFFLINE, Connection
from subtroupe.actors.troupe import default_policy
from subtroupe.errors import BadInput
from subtroupe.events.entries import Evidence, Term
from subtroupe.events.stored import Assessed, ScoringStarted
from subtroupe.events.values import Policy
from subtroupe.projections.series import Series
from subtroupe.runners.check import language_of, read_document
from subtroupe.runners.choosing import choose_connection
from subtroupe.runners.code_version import code_version
from subtroupe.runners.dictionary.items import read_words
from subtroupe.runners.estimate import estimate_scoring
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.scoring.assessment import assess_files, judge_named, marks_in, recorded
from subtroupe.runners.scoring.report import Difference, Score, ScoreReport, SystemReport
from subtroupe.runners.scoring.sheets import Grid, Sheet, Track, counterpart, tracks_at
from subtroupe.runners.scoring.system import System
from subtroupe.runners.series_log import load_series
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import IMPORTED_FILE, Store
from subtroupe.subtitles.languages import language_tag
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.recurring import recurring_names
from subtroupe.subtitles.scoring.measure import Measure, gap_between
from subtroupe.subtitles.scoring.rows import text_in

_PROMPT, _WEIGHING_PROMPT = "assessor", "weigher"


def score(
    file: str | Path,
    source: str | Path | None = None,
    *,
    reference: str | Path | None = None,
    against: str | Path | None = None,
    words: str | Path | None = None,
    to: str | None = None,
    source_language: str | None = None,
    series: str | None = None,
    dry_run: bool = False,
    settings: Settings | None = None,
    on_plan: Callable[[ScoreReport], None] = lambda report: None,
) -> ScoreReport:
    """Each path is a file, or a folder of one series. `against` is a second system's.

    `words` is a data set or a word list, with the new words to look for.
    `on_plan` is told the judge and the estimate before anything is spent.
    """
    settings = settings or load_settings()
    paths = [Path(path) for path in (file, against) if path]
    given = [Path(path) if path else None for path in (source, reference)]
    store, norms = Store(settings.store), settings.norms_for(_language(paths[0], to))
    stated = language_tag(source_language) if source_language else None
    first = tracks_at(paths[0], norms.language, series)
    show = series or next(iter(first.values())).series
    tracks = [first, *(tracks_at(path, norms.language, show) for path in paths[1:])]
    by_system = _sheets(paths, given, tracks, Grid(given[0], given[1], stated, show, norms, store))
    name = series or by_system[0][0].track.series
    state = load_series(store.folder(name))
    terms = _terms(by_system[0], state, norms.language)
    items = read_words(Path(words), norms.language) if words else []
    systems = [System(sheets, terms, norms, items) for sheets in by_system]
    if words and not any(systems[0].new_words):
        raise BadInput(f"the source has none of the words in {words}")
    report = ScoreReport(norms.language, "")
    if connection := _judge(settings, state, store.folder(name)):
        starts = [
            [_start(name, n, one, connection, norms) for n in range(len(one.sheets))]
            for one in systems
        ]
        folder, everything = store.folder(name), [each for some in starts for each in some]
        known = recorded(folder, everything)
        wanted = list({each.id: each for each in everything if each.id not in known}.values())
        # A judge that nobody named is done without if its key is not here.
        if not wanted or settings.model or connection.provider != ANTHROPIC or connection.key():
            report.judge = connection.model
            report.estimate = estimate_scoring(wanted, connection.price)
            on_plan(report)
            if wanted and not dry_run:
                report.spend, report.stopped = assess_files(wanted, connection, settings)
                known = recorded(folder, everything)
            for system, some in zip(systems, starts, strict=True):
                told = [known.get(each.id, []) for each in some]
                system.assessed = [d for own in told for d in own if isinstance(d, Assessed)]
                system.marks = [marks_in(own) for own in told]
    if not (dry_run or report.stopped):
        _fill(report, paths, systems)
    return report


def _language(path: Path, stated: str | None) -> str:
    if stated:
        return language_tag(stated)
    if language := not path.is_dir() and language_of(path, read_document(path)):
        return language
    raise BadInput(f"{path}: name the language of the translation with --to")


def _sheets(
    paths: Sequence[Path], given: Sequence[Path | None], by_path: list[dict[str, Track]], grid: Grid
) -> list[list[Sheet]]:
    first, *others = by_path
    if single := next(
        (p for p in (*paths, *given) if p and not p.is_dir() and len(first) > 1), None
    ):
        raise BadInput(f"{paths[0]} has {len(first)} episodes, so {single} must be a folder too")
    by_system = [[grid.sheet(track) for track in first.values()]]
    for tracks in others:
        matched = (counterpart(tracks, paths[1], track) for track in first.values())
        pairs = zip(matched, first, strict=True)
        by_system.append([grid.sheet(track._replace(episode=episode)) for track, episode in pairs])
    return by_system


def _terms(sheets: Sequence[Sheet], state: Series, language: str) -> dict[str, str]:
    """The troupe's own terms would favour it, so they serve only where capitals tell no names."""
    names = recurring_names((row.text for s in sheets for row in s.rows), sheets[0].source_language)
    locked = [t for t in state.memory_for(language).terms if t.evidence.is_users or not names]
    return {name: name for name in names} | {term.source: term.target for term in locked}


def _judge(settings: Settings, state: Series, folder: Path) -> Connection | None:
    """As for a translation, except that an offline series may have a chat model for its judge."""
    last_run = state.last_run
    if last_run and last_run.model.startswith(f"{OFFLINE}:"):
        last_run = None
    connection = choose_connection(settings, last_run, (folder / IMPORTED_FILE).exists())
    return None if connection.provider == OFFLINE else connection


def _start(
    title: str, place: int, system: System, connection: Connection, norms: Norms
) -> ScoringStarted:
    sheet, new_words = system.sheets[place], system.new_words[place]
    prompts = [_PROMPT] + [_WEIGHING_PROMPT] * bool(new_words)
    return ScoringStarted(
        title=title,
        episode=sheet.track.episode,
        source_language=sheet.source_language,
        language=norms.language,
        model=connection.model,
        preset=PRESETS["standard"],
        policy=Policy({name: default_policy().prompts[name] for name in prompts}, {}),
        norms=norms,
        rows=sheet.rows,
        translations={row: text_in(cues) for row, cues in sheet.placed.items()},
        terms=tuple(
            Term(use.term, use.rendering, "", Evidence("", 0, ""))
            for use in system.uses
            if sum(use.pairs.values()) > 1
        ),
        code_version=code_version(),
        new_words=new_words,
    )


def _fill(report: ScoreReport, paths: Sequence[Path], systems: Sequence[System]) -> None:
    judges = [judge_named(report.judge, prompt) for prompt in (_PROMPT, _WEIGHING_PROMPT)]
    measures = [system.measures(*judges) for system in systems]
    for path, system, own in zip(paths, systems, measures, strict=True):
        models = tuple(sorted({sheet.model for sheet in system.sheets} - {""}))
        counts = ((use, sum(use.pairs.values()), len(use.pairs)) for use in system.uses)
        report.systems.append(
            SystemReport(
                path=str(path),
                translated_by=models,
                is_judged_by_itself=any(_is_same(model, report.judge) for model in models),
                windows=len(system.windows),
                unjudged=dict(Counter(each.failure for each in system.assessed if each.failure)),
                unfounded=sum(each.unfounded for each in system.assessed),
                scores={
                    name: Score(round(m.value or 0, 3), m.signature, m.lower_is_better)
                    for name, m in own.items()
                },
                errors=sorted(system.evidence(), key=lambda error: (error.file, error.start_ms)),
                unsteady_terms={u.term: (u.rendering, n, of) for u, n, of in counts if n < of},
            )
        )
    for name in (name for name in measures[0] if len(measures) > 1 and name in measures[1]):
        if difference := difference_of(measures[0][name], measures[1][name], paths):
            report.differences[name] = difference


def difference_of(
    first: Measure, second: Measure, paths: Sequence[Path | str]
) -> Difference | None:
    if (gap := gap_between(first, second)) is None:
        return None
    if gap.interval is None:
        return Difference(round(gap.difference, 3), None)
    low, high = (round(bound, 3) for bound in gap.interval)
    better = "" if low <= 0 <= high else str(paths[(low > 0) == first.lower_is_better])
    return Difference(round(gap.difference, 3), (low, high), better)


def _is_same(model: str, other: str) -> bool:
    """Whichever provider serves it."""
    return model.partition(":")[2].rpartition("/")[2] == other.partition(":")[2].rpartition("/")[2]
