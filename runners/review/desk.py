"""What the page may ask for. Each request is a type, answered by the command line's own code."""

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import ModelCalled
from subtroupe.runners.approve import approve_in
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.fix import fix, pick
from subtroupe.runners.glossaries.rows import Row
from subtroupe.runners.learning.policies import show_policy
from subtroupe.runners.memory import set_memory, show_memory
from subtroupe.runners.redo import redo_cue, redo_outdated
from subtroupe.runners.report import Report
from subtroupe.runners.review.fit import fit_of
from subtroupe.runners.review.line import line_of
from subtroupe.runners.review.overview import overview_of, pulse_of, require_no_run, series_in
from subtroupe.runners.review.sheet import Sheet, obstacle_to_changes, shown_text
from subtroupe.runners.review.shelf import Address, Shelf
from subtroupe.runners.review.transcripts import transcript_of
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import Store, name_for
from subtroupe.runners.undo import undo
from subtroupe.runners.why import explain_cue, find_cue


class Desk:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.shelf = settings, Shelf(Store(settings.store))


class Ask(msgspec.Struct, tag=str.lower, tag_field="ask", kw_only=True):
    def answer(self, desk: Desk) -> object:
        raise NotImplementedError


class Library(Ask):
    def answer(self, desk: Desk) -> object:
        return series_in(desk.shelf.store)


class _OfSeries(Ask):
    series: str

    def name(self, desk: Desk) -> str:
        return name_for(desk.shelf.folder(self.series))


class Pulse(_OfSeries):
    def answer(self, desk: Desk) -> object:
        return pulse_of(desk.shelf.store, desk.shelf.folder(self.series))


class Overview(_OfSeries):
    def answer(self, desk: Desk) -> object:
        return overview_of(desk.shelf, self.series)


class Call(_OfSeries):
    id: str

    def answer(self, desk: Desk) -> object:
        with open_log(desk.shelf.folder(self.series)) as log:
            calls = read_events(log, ModelCalled, id=self.id)
        return [part for call in calls[:1] for part in transcript_of(call.event)]


class _OfLanguage(_OfSeries):
    language: str


class Memory(_OfLanguage):
    def answer(self, desk: Desk) -> object:
        return show_memory(self.name(desk), self.language, settings=desk.settings)


class Policy(_OfLanguage):
    version: int | None = None

    def answer(self, desk: Desk) -> object:
        return show_policy(self.name(desk), self.language, self.version, settings=desk.settings)


class Remember(_OfLanguage):
    row: Row
    remove: bool = False

    def answer(self, desk: Desk) -> object:
        name, settings = self.name(desk), desk.settings
        return set_memory(name, self.language, self.row, remove=self.remove, settings=settings)


class Redo(_OfLanguage):
    dry_run: bool
    row: Row | None = None
    remove: bool = False

    def answer(self, desk: Desk) -> object:
        return redo_outdated(
            self.name(desk),
            self.language,
            self.row,
            remove=self.remove,
            dry_run=self.dry_run,
            settings=desk.settings,
            on_wait=None,
        )


class _OfEpisode(_OfLanguage):
    episode: str

    @property
    def address(self) -> Address:
        return Address(self.series, self.language, self.episode)


class EpisodePulse(_OfEpisode):
    def answer(self, desk: Desk) -> object:
        saved = desk.shelf.last_saved(self.address)
        return f"{pulse_of(desk.shelf.store, desk.shelf.folder(self.series))} {saved}"


class Episode(_OfEpisode):
    def answer(self, desk: Desk) -> Sheet:
        return desk.shelf.sheet(self.address)


class Why(_OfEpisode):
    cue: int

    def answer(self, desk: Desk) -> object:
        return line_of(explain_cue(desk.shelf.last_read(self.address), self.cue))


class Prefetch(_OfEpisode):
    """Reads the calls behind every line, so that no explanation waits for a busy log."""

    def answer(self, desk: Desk) -> object:
        dossier = desk.shelf.last_read(self.address)
        return len(dossier.calls_behind(dossier.take.segmented.sentences))


class Fit(_OfEpisode):
    cue: int
    text: str

    def answer(self, desk: Desk) -> object:
        dossier = desk.shelf.last_read(self.address)
        return fit_of(dossier, find_cue(dossier.edits.theirs, self.cue).number, self.text)


class Quote(_OfEpisode):
    cue: int

    def answer(self, desk: Desk) -> object:
        require_no_run(desk.shelf.store, desk.shelf.folder(self.series))
        path = desk.shelf.last_read(self.address).path
        return redo_cue(path, self.cue, dry_run=True, settings=desk.settings)


class _Change(_OfEpisode):
    """It is answered with its own report and the episode as it then is."""

    # By cue, the start and the words that the page showed; no words if it has changed them itself.
    seen: dict[int, tuple[int, str | None]] = {}

    def answer(self, desk: Desk) -> object:
        dossier = desk.shelf.read(self.address)
        if obstacle := obstacle_to_changes(dossier):
            raise BadInput(obstacle)
        for number, (start_ms, text) in self.seen.items():
            if find_cue(dossier.edits.theirs, number).start_ms != start_ms:
                raise BadInput("the file's cues have moved meanwhile; look again, and repeat it")
            if text not in (None, now := shown_text(dossier, number)):
                raise BadInput(f'it was changed elsewhere to "{now}"; look again, and repeat it')
        report = self.make(dossier, desk.settings)
        return {"report": report, "sheet": desk.shelf.sheet(self.address)}

    def make(self, dossier: Dossier, settings: Settings) -> object:
        raise NotImplementedError


class Fix(_Change):
    cue: int | None = None
    text: str | None = None

    def make(self, dossier: Dossier, settings: Settings) -> object:
        return fix(dossier.path, self.cue, self.text, settings=settings, on_wait=None)


class Pick(_Change, kw_only=True):
    cue: int
    sentence: int
    text: str

    def make(self, dossier: Dossier, settings: Settings) -> object:
        return pick(
            dossier.path, self.cue, self.text, self.sentence, settings=settings, on_wait=None
        )


class Approve(_Change):
    def make(self, dossier: Dossier, settings: Settings) -> object:
        return approve_in(dossier, list(self.seen))


class Undo(_Change):
    cue: int | None = None

    def make(self, dossier: Dossier, settings: Settings) -> object:
        return undo(dossier.path, self.cue, settings=settings, on_wait=None)


class Retranslate(_Change, kw_only=True):
    cue: int
    note: str

    def make(self, dossier: Dossier, settings: Settings) -> Report:
        fix(dossier.path, settings=settings, on_wait=None)  # So that its own edits are kept.
        return redo_cue(dossier.path, self.cue, self.note, settings=settings, on_wait=None)


REQUESTS: msgspec.json.Decoder[Ask] = msgspec.json.Decoder(
    Library
    | Pulse
    | Overview
    | Call
    | Memory
    | Policy
    | Remember
    | Redo
    | Episode
    | Why
    | EpisodePulse
    | Prefetch
    | Fit
    | Quote
    | Fix
    | Pick
    | Approve
    | Undo
    | Retranslate
)
