"""Finds each translated file's source and reference, and lays the three on one grid."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar
from unicodedata import normalize

from subtroupe.errors import BadInput, cause_of
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeStarted
from subtroupe.projections.story import story_order
from subtroupe.runners.check import language_of, read_document
from subtroupe.runners.library import Library
from subtroupe.runners.preference import Preference
from subtroupe.runners.source import Source
from subtroupe.runners.store import Store, series_key
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.episodes import Place, place_of
from subtroupe.subtitles.file_names import read_name
from subtroupe.subtitles.folders import media_folders, videos_in
from subtroupe.subtitles.languages import language_name, serves
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.scoring.rows import Placed, covered, place, rows_of, windows_of
from subtroupe.subtitles.script import Script, Sentence

LEAST_COVERAGE = 0.7

T = TypeVar("T")


class Track(NamedTuple):
    series: str
    episode: str
    path: Path


@dataclass
class Sheet:
    """One system's translation of one episode."""

    track: Track
    source_language: str
    rows: tuple[Sentence, ...]
    cues: Sequence[Cue]
    placed: Placed
    reference: Placed | None
    model: str  # That translated it, if the log knows.

    @property
    def windows(self) -> list[list[Sentence]]:
        return windows_of(self.rows)


def translations_in(folder: Path, language: str) -> Iterator[Track]:
    def refuse(error: OSError) -> None:
        raise error

    for inner in media_folders(folder, refuse):
        for video in videos_in(inner).values():
            for file in video.subtitles:
                theirs = file.name.language
                if file.is_readable and theirs and serves(theirs, language):
                    yield _track(video.place, file.name.flags, file.path)


def tracks_at(path: Path, language: str, series: str | None) -> dict[str, Track]:
    """By episode."""
    if not path.is_dir():
        name = read_name(path.with_name(path.name.removesuffix(".partial")))
        found = [_track(place_of(name.stem, path.parent), name.flags, path)]
    elif not (found := list(dict.fromkeys(translations_in(path, language)))):
        raise BadInput(f"{path} has no subtitles named as {language_name(language)}")
    if len(shows := {series_key(track.series) for track in found}) > 1:
        found = [track for track in found if series_key(track.series) == series_key(series or "")]
        if not found:
            raise BadInput(f"{path} has {len(shows)} series; name one of them with --series")
    tracks: dict[str, Track] = {}
    for track in sorted(found, key=lambda track: story_order(track.episode)):
        if (other := tracks.setdefault(track.episode, track)) is not track:
            raise BadInput(f"{other.path} and {track.path} are both {track.episode}; name one")
    return tracks


class Grid:
    """The sources, and the references if there are any."""

    def __init__(
        self,
        source: Path | None,
        reference: Path | None,
        stated: str | None,
        series: str | None,
        norms: Norms,
        store: Store,
    ) -> None:
        self._norms, self._store = norms, store
        self._source, self._reference = source, reference
        self._references = tracks_at(reference, norms.language, series) if reference else {}
        library = Library(Preference(stated, (norms.language,)), None, store)
        found = library.find([source]) if source else []
        sources = [each for each in found if isinstance(each, Source)]
        own = [s for s in sources if series_key(s.video.place.series) == series_key(series or "")]
        self._sources = {each.episode: each for each in own or sources}
        if found and not self._sources:
            raise BadInput(f"{source}: {getattr(found[0], 'reason', '')}")
        self._scripts: dict[str, tuple[Script, str]] = {}

    def sheet(self, track: Track) -> Sheet:
        document, started = read_document(track.path), self._start_of(track.path)
        if started and not serves(started.language, self._norms.language):
            raise BadInput(f"{track.path} is in {language_name(started.language)}")
        if started and started.delivery.bilingual:
            raise BadInput(f"{track.path} is bilingual; score it as written without --bilingual")
        if track.episode not in self._scripts:
            text, language = self._source_of(track, started)
            if serves(language, self._norms.language):
                raise BadInput(f"{track.path} and its source are both in {language_name(language)}")
            self._scripts[track.episode] = (
                Script(parse(normalize("NFC", text)), language, self._norms),
                language,
            )
        script, language = self._scripts[track.episode]
        if not (rows := rows_of(script)):
            raise BadInput(f"the source of {track.path} has no dialogue")

        def placed(path: Path, cues: Sequence[Cue]) -> Placed:
            try:
                found = place(cues, rows, script.document.cues)
            except BadInput as error:
                raise BadInput(f"{path}: {error}") from None
            # What is missing has no faults for code to count, so a stub would score well.
            if (count := len(covered(rows, found))) < LEAST_COVERAGE * len(rows):
                raise BadInput(f"{path} has cues for only {count} of {len(rows)} sentences")
            return found

        reference = None
        if self._reference:
            path = counterpart(self._references, self._reference, track).path
            theirs = read_document(path)
            if not serves(language_of(path, theirs) or self._norms.language, self._norms.language):
                raise BadInput(f"{path} is not in {language_name(self._norms.language)}")
            reference = placed(path, theirs.cues)
        if started:
            track = track._replace(series=started.title)
        elif self._source:
            source = counterpart(self._sources, self._source, track)
            track = track._replace(series=source.video.place.series, episode=source.episode)
        ours, model = placed(track.path, document.cues), started.model if started else ""
        return Sheet(track, language, rows, document.cues, ours, reference, model)

    def _source_of(self, track: Track, started: EpisodeStarted | None) -> tuple[str, str]:
        if self._source:
            source = counterpart(self._sources, self._source, track)
            try:
                return source.text, source.language
            except (BadInput, OSError) as error:
                raise BadInput(f"{source.path}: {cause_of(error)}") from None
        if started is None:
            raise BadInput(f"{track.path} was not translated here, so name its --source")
        return started.source, started.source_language

    def _start_of(self, path: Path) -> EpisodeStarted | None:
        if not self._store.is_translation(path):
            return None
        origin = self._store.origin_of(path)
        with open_log(origin.folder) as log:
            return read_events(log, EpisodeStarted, id=origin.take)[0].event


def counterpart(by_episode: Mapping[str, T], named: Path, track: Track) -> T:
    """A file that is named on its own is taken at the user's word."""
    if not named.is_dir():
        return next(iter(by_episode.values()))
    if track.episode not in by_episode:
        raise BadInput(f"{named} has nothing for {track.episode}, which {track.path} is")
    return by_episode[track.episode]


def _track(place: Place, flags: Sequence[str], path: Path) -> Track:
    return Track(place.series, ".".join([place.episode, *map(str.lower, flags)]), path)
