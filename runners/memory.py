"""`memory show`, `set`, `import` and `export`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.entries import USER, Conflict, Memory
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import MemoryEdited, Remembered, TranslationImported, UsersWord
from subtroupe.events.values import Beat
from subtroupe.projections.series import Series
from subtroupe.projections.story import story_order
from subtroupe.projections.users_word import INSTRUCTIONS, memory_of
from subtroupe.runners.glossaries.files import read_glossary
from subtroupe.runners.glossaries.rows import (
    CHARACTER,
    KEEP,
    TERM,
    Row,
    entries_of,
    kind_named,
    place_named,
    row_of,
)
from subtroupe.runners.glossaries.spreadsheet import rows_as_csv
from subtroupe.runners.glossaries.statements import require_episode, statement
from subtroupe.runners.glossaries.tbx import rows_as_tbx
from subtroupe.runners.human_translations import human_translations
from subtroupe.runners.series_log import append_to, load_series, record_doubts
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.subtitles.languages import language_tag
from subtroupe.subtitles.reading import FORMATS

_SUBTITLES = {suffix for kind in FORMATS.values() for suffix in kind.suffixes} - {".xml"}
_LAST_CUE = 10**9


class PlotNode(msgspec.Struct):
    depth: int  # Its parent is the last node before it that is one less deep.
    beat: Beat
    link: str  # The kind of its link to its parent, if it has one.


class MemoryView(msgspec.Struct):
    profile: str
    instructions: str
    entries: list[Row]
    summaries: dict[str, str]  # By episode.
    accepted_lines: int
    conflicts: list[Conflict]
    plot: list[PlotNode]


class Imported(msgspec.Struct):
    entries: int = 0
    episodes: int = 0
    lines: int = 0
    names: dict[str, str] = {}  # Those found in people's translations, with their renderings.
    passed_over: dict[str, str] = {}  # Why, by file.


def show_memory(
    series: str, to: str, *, at: str | None = None, settings: Settings | None = None
) -> MemoryView:
    """`at` is an episode, as of its end, or a cue in one, as in S01E03:32."""
    folder, language = store_of(settings).existing_folder(series), language_tag(to)
    return _view(folder, load_series(folder), language, at)


def _view(folder: Path, state: Series, language: str, at: str | None) -> MemoryView:
    episode, cue = place_named(at or "")
    require_episode(state, episode)

    def is_told(other: str, other_cue: int) -> bool:
        return not at or (story_order(other), other_cue) <= (story_order(episode), cue or _LAST_CUE)

    memory = (
        state.memory_at(language, episode, cue or _LAST_CUE) if at else state.memory_for(language)
    )
    records = state.records(language)
    lines = [line for r in records for line in r.lines if is_told(r.episode, line.cue)]
    uses = Counter(f"term:{source}" for line in lines for source in line.terms)
    by_value = Counter(pair for line in lines for pair in line.basis.items())
    standing = [
        t.id for key in state.takes if key[0] == language for t in state.standing_takes(*key)
    ]
    with open_log(folder) as log:
        conflicts = [
            c for e in read_events(log, Remembered, take=standing) for c in e.event.conflicts
        ]
    conflicts = [c for c in conflicts if is_told(c.evidence.episode, c.evidence.cue)]
    return MemoryView(
        profile=memory.profile,
        instructions=memory.instructions,
        entries=[
            row_of(e, uses[e.key] + by_value[e.key, e.value])
            for e in memory.entries
            if e.evidence.origin
        ],
        summaries={
            r.episode: r.memory.story
            for r in records
            if r.memory.story and is_told(r.episode, _LAST_CUE)
        },
        accepted_lines=len(lines),
        conflicts=sorted(
            conflicts, key=lambda c: (story_order(c.evidence.episode), c.evidence.cue)
        ),
        plot=[] if at else _plot(state),
    )


def set_memory(
    series: str, to: str, row: Row, *, remove: bool = False, settings: Settings | None = None
) -> list[Row]:
    """Returns what was set or removed. Finished cues follow at the next `translate`."""
    folder, language = store_of(settings).existing_folder(series), language_tag(to)
    event, rows = row_stated(load_series(folder), language, row, remove=remove)
    append_to(folder, event)
    return rows


def row_stated(
    state: Series, language: str, row: Row, *, remove: bool
) -> tuple[MemoryEdited, list[Row]]:
    """The event, already applied to the state, and what it sets or removes."""
    row = msgspec.structs.replace(row, kind=kind_named(row.kind))
    if row.kind == INSTRUCTIONS:
        wishes = Memory(instructions="" if remove else row.note)
        return statement(state, language, wishes, [INSTRUCTIONS]), [row]
    if remove:
        entries = [e for e in state.memory_for(language).entries if _is_meant(row_of(e), row)]
        if not entries:
            raise BadInput(f"memory has no such {row.kind}: see `subtroupe memory show`")
        event = statement(state, language, Memory(), sorted({entry.key for entry in entries}))
    else:
        if not (entries := list(entries_of(_completed(row, state.memory_for(language)), USER))):
            raise BadInput(f"give the rendering of {row.source!r}, or say what else to set")
        event = statement(state, language, memory_of(entries))
        entries = list(event.stated.entries)
    return event, [row_of(entry) for entry in entries]


def import_memory(
    series: str,
    to: str,
    paths: Sequence[str | Path],
    *,
    source_language: str | None = None,
    settings: Settings | None = None,
) -> Imported:
    """Takes glossaries, and people's translations that lie beside their sources."""
    store, language = store_of(settings), language_tag(to)
    stated = language_tag(source_language) if source_language else None
    state, imported = load_series(store.folder(series)), Imported()
    subtitles = [p for p in map(Path, paths) if p.is_dir() or p.suffix.lower() in _SUBTITLES]
    events: list[UsersWord] = []
    for path in (path for path in map(Path, paths) if path not in subtitles):
        source = partial(_source_language, state, stated)
        memory = read_glossary(path).memory(
            language, source, state.identity + language, is_only=True
        )
        events.append(statement(state, language, memory))
        imported.entries += len(memory.entries) + bool(memory.instructions)
    if subtitles:
        translations, imported.passed_over = human_translations(
            subtitles, language, stated, series, store
        )
        for episode, lines, memory in translations:
            events.append(TranslationImported(state.users.count, language, episode, lines, memory))
            state.apply("", events[-1])
            imported.episodes += 1
            imported.lines += len(lines)
            imported.entries += len(memory.terms)
            imported.names |= {term.source: term.target for term in memory.terms}
    append_to(store.make_folder(series), *events)
    record_doubts(store.folder(series), state, language)
    return imported


def export_memory(
    series: str, to: str, *, as_tbx: bool = False, settings: Settings | None = None
) -> str:
    folder, language = store_of(settings).existing_folder(series), language_tag(to)
    state = load_series(folder)
    view = _view(folder, state, language, None)
    if as_tbx:
        return rows_as_tbx(view.entries, _source_language(state, None), language, series)
    wishes = [Row(INSTRUCTIONS, "", note=view.instructions)] * bool(view.instructions)
    return rows_as_csv([*wishes, *view.entries], language, state.identity + language)


def _completed(row: Row, known: Memory) -> Row:
    """A note on its own is for the character, or else the term, of that name."""
    if row.kind != TERM or row.target or not row.note:
        return row
    if any(row.source in character.names for character in known.characters):
        return msgspec.structs.replace(row, kind=CHARACTER)
    target = next((term.target for term in known.terms if term.source == row.source), "")
    return msgspec.structs.replace(row, target=target)


def _plot(state: Series) -> list[PlotNode]:
    if not (tree := state.plot.tree()):
        return []
    kinds = {place: link.kind for place, link in tree.links.items()}
    return [PlotNode(d, tree.beats[at], kinds.get(at, "")) for d, at in tree.walk(tree.root)]


def _is_meant(entry: Row, wanted: Row) -> bool:
    kind = {KEEP: TERM}.get(wanted.kind, wanted.kind)
    source = re.sub(r"\s*>\s*", " > ", wanted.source)
    is_named = source == (entry.source or entry.target) and wanted.target in ("", entry.target)
    return entry.kind == kind and is_named


def _source_language(state: Series, stated: str | None) -> str:
    known = (take.finished.source_language for takes in state.takes.values() for take in takes)
    if not (language := stated or next(filter(None, known), None)):
        raise BadInput("the series has no episode yet, so name its language with --from")
    return language
