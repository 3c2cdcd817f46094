"""A translated file as it stands, with all that the log holds on it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from subtroupe.errors import BadInput, SubtroupeError
from subtroupe.events.live import open_log
from subtroupe.events.log import Log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import (
    Called,
    CuesFlagged,
    Decision,
    EpisodeFinished,
    EpisodeLocked,
    EpisodeStarted,
    Event,
    MemoryEdited,
    Reviewed,
    Segmented,
)
from subtroupe.projections.explanation import only
from subtroupe.projections.reuse import script_of
from subtroupe.projections.series import Flags, Series
from subtroupe.runners.edited_outputs import edits_in
from subtroupe.runners.flags import approved_cues, flags_on
from subtroupe.runners.store import Origin
from subtroupe.subtitles.corrections import Correction, place_corrections
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.reading import FORMATS, format_of, parse
from subtroupe.subtitles.script import Script, Sentence

_ATTEMPTS = """
SELECT take FROM events WHERE type = 'episode_finished' AND language = ? AND episode = ?
AND take IN (SELECT take FROM events WHERE type = 'routed')
AND seq < (SELECT max(seq) FROM events WHERE type = 'episode_finished' AND take = ?)
ORDER BY seq DESC LIMIT 1
"""


class TakeRecord:
    """A finished take, which never changes."""

    def __init__(self, log: Log, take: str) -> None:
        events: list[Event] = [
            e.event for e in read_events(log, EpisodeStarted, Decision, take=take)
        ]
        if not {EpisodeStarted, Segmented, EpisodeFinished} <= set(map(type, events)):
            raise SubtroupeError("the log has lost part of this take; see `subtroupe log verify`")
        self.started, self.segmented = only(events, EpisodeStarted), only(events, Segmented)
        self.finished = only(events, EpisodeFinished)
        self.decisions: defaultdict[int, list[Decision]] = defaultdict(list)  # By sentence.
        for decision in (event for event in events if isinstance(event, Decision)):
            for number in decision.work.sentences:
                self.decisions[number].append(decision)

    def events_on(self, sentence: int) -> list[Event]:
        return [self.started, self.segmented, self.finished, *self.decisions[sentence]]


class Dossier:
    def __init__(self, path: Path, origin: Origin, earlier: "Dossier | None" = None) -> None:
        """`earlier` is one on the same episode, whose takes need not be read again."""
        self.path, self.origin = path, origin
        with open_log(origin.folder) as log:
            # A series that was forgotten and translated again has other takes of the same names.
            self._log_id: object = log.query("SELECT hash FROM events WHERE seq = 1").rows
            earlier = earlier if earlier and earlier._log_id == self._log_id else None
            known = earlier.takes if earlier else {}
            self.take = known.get(origin.take) or TakeRecord(log, origin.take)
            self.started, self.finished = self.take.started, self.take.finished
            self._last_attempt = _last_attempt(log, origin.take, self.take)
            behind = {line.take for line in self.take.segmented.reused.values()} | {
                self._last_attempt
            }
            self.takes: dict[str, TakeRecord] = {origin.take: self.take}
            for take in behind - {"", origin.take}:
                self.takes[take] = known.get(take) or TakeRecord(log, take)
            self.state = _users_word_on(log, origin.take, self.started)
        self.key = self.started.language, self.started.episode
        self.steps = self.state.users.steps[self.key]
        self.is_locked = bool(self.state.users.locks.get(self.key))
        self.untranslated = set(self.finished.untranslated)
        is_same = earlier and earlier.started.source == self.started.source
        self.source_cues: tuple[Cue, ...] = (
            earlier.source_cues if earlier and is_same else parse(self.started.source).cues
        )
        # By each cause that has been looked up. Those that are decisions have None.
        self._calls: dict[str, Called | None] = earlier._calls if earlier else {}
        self.edits, self.unreadable = _edits(path, self.finished.output)

    @cached_property
    def script(self) -> Script:
        return script_of(self.started)

    @cached_property
    def sentences(self) -> Mapping[int, list[Sentence]]:
        """By the source's cue."""
        found = defaultdict(list)
        for sentence in self.take.segmented.sentences:
            for cue in sentence.all_cues:
                found[cue].append(sentence)
        return found

    @cached_property
    def corrections(self) -> dict[int, Correction]:
        """By the source's cue."""
        return place_corrections(self.started.corrections, self.source_cues)

    @cached_property
    def flags(self) -> Flags:
        return flags_on(self.state, self.origin.take, self.finished)

    @cached_property
    def approved(self) -> set[int]:
        cues = self.source_cues, self.edits.ours.cues
        return approved_cues(self.steps, self.finished, self.flags, *cues)

    def decided(self, sentence: Sentence) -> tuple[TakeRecord, int]:
        """The take in which it was translated, and its number there."""
        reused = self.take.segmented.reused.get(sentence.id)
        if reused and reused.take:
            return self.takes[reused.take], reused.sentence
        attempt = self.takes[self._last_attempt]
        is_same_cut = attempt.segmented.sentences[sentence.id - 1 : sentence.id] == (sentence,)
        return attempt if is_same_cut else self.take, sentence.id

    def calls_behind(self, sentences: Iterable[Sentence]) -> dict[str, Called]:
        decisions = (d for take, n in map(self.decided, sentences) for d in take.decisions[n])
        cited = {cause for decision in decisions for cause in decision.causes}
        if unknown := sorted(cause for cause in cited if cause not in self._calls):
            with open_log(self.origin.folder) as log:
                found = {entry.id: entry.event for entry in read_events(log, Called, id=unknown)}
            self._calls.update({cause: found.get(cause) for cause in unknown})
        return {cause: call for cause in cited if (call := self._calls[cause])}


def _last_attempt(log: Log, take: str, record: TakeRecord) -> str:
    """A refit translates nothing, so it cannot say why a sentence has no translation."""
    started, segmented = record.started, record.segmented
    decided = sum(bool(line.take) for line in segmented.reused.values())
    if not started.only_refit or decided == len(segmented.sentences):
        return take
    rows = log.query(_ATTEMPTS, [started.language, started.episode, take]).rows
    return str(rows[0][0]) if rows else take


def _users_word_on(log: Log, take: str, started: EpisodeStarted) -> Series:
    """Only what bears on this take, since folding a long series takes most of a second."""
    said = read_events(
        log,
        MemoryEdited,
        Reviewed,
        EpisodeLocked,
        episode=[started.episode, ""],
        language=[started.language, ""],
    )
    later = read_events(log, CuesFlagged, take=take)
    return Series.of((entry.take, entry.event) for entry in (*said, *later))


def _edits(path: Path, output: str) -> tuple[Edits, str]:
    """A file that can no longer be read is taken as it was written, and the cause is given."""
    try:
        return edits_in(path, output), ""
    except BadInput as error:
        ours = FORMATS[format_of(output)].parse(output)
        return Edits(ours, ours), str(error)
