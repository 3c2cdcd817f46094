"""A change that the user makes to a finished file, with no model: logged, refitted and written."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.log_writer import LogWriter
from subtroupe.errors import BadInput
from subtroupe.events.live import open_log
from subtroupe.events.records import Record, to_record
from subtroupe.events.stored import Reviewed
from subtroupe.events.values import AcceptedLine
from subtroupe.projections.doubts import new_doubts
from subtroupe.projections.reuse import script_of
from subtroupe.runners.code_version import code_version
from subtroupe.runners.correcting import Corrector
from subtroupe.runners.edited_outputs import edits_in, started_at
from subtroupe.runners.episode import translate_episode
from subtroupe.runners.episode_take import EpisodeTake
from subtroupe.runners.hosts.in_process import InProcessTroupe
from subtroupe.runners.outputs import holds, write_output
from subtroupe.runners.planning import LOCKED
from subtroupe.runners.series_log import load_series
from subtroupe.runners.store import Origin, Store
from subtroupe.runners.why import find_cue, original_of
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.script import Sentence

OnWait = Callable[[], None] | None  # With none, a series that is busy is an error.


@contextmanager
def amending(path: Path, store: Store, on_wait: OnWait) -> Iterator["Amendment"]:
    origin = store.origin_of(path)
    started = started_at(origin)
    with store.episode_locked(origin, (started.language, started.episode), on_wait):
        yield Amendment(path, store)


class Amendment:
    def __init__(self, path: Path, store: Store) -> None:
        self.path, self.origin, self._store = path, store.origin_of(path), store
        self.state, self.started = load_series(self.origin.folder), started_at(self.origin)
        self.key = self.started.language, self.started.episode
        if self.state.locked_take(*self.key):
            raise BadInput(f"{path}: {LOCKED}")
        self.takes = [take.finished for take in self.state.takes[self.key]]
        self.finished = next(
            t.finished for t in self.state.takes[self.key] if t.id == self.origin.take
        )
        self.edits, self.script = edits_in(path, self.finished.output), script_of(self.started)
        self.steps = self.state.users.steps[self.key]
        self.corrector = Corrector(self.script, self.finished, self.steps.corrections)
        standing = (take.finished for take in self.state.standing_takes(*self.key))
        same = (other for other in standing if other.source_hash == self.finished.source_hash)
        # The episode may have moved on in a file of another format.
        self.latest = next(same, self.finished)

    def source_cue(self, cue: int | str) -> int:
        """`cue` is a number or a time in the file as it is now."""
        number = find_cue(self.edits.theirs, cue).number
        return self.finished.source_cue(original_of(self.edits, number).number)

    def sentences_of(self, cue: int | str) -> list[Sentence]:
        source = self.source_cue(cue)
        return [sentence for sentence in self.script.sentences if source in sentence.all_cues]

    def numbers_now(self, source_cues: Iterable[int]) -> list[int]:
        written = self.finished.output_cues(tuple(source_cues))
        return [number for number, cue in self.edits.originals.items() if cue.number in written]

    def record(self, *events: Reviewed, lines: Sequence[AcceptedLine] | None = None) -> None:
        """With the take that follows from them, in one commit."""
        for event in events:
            self.state.apply("", event)
        started = replace(
            self.started,
            edition=self.state.next_edition(*self.key),
            memory=self.latest.memory,
            earlier_lines=self.latest.lines if lines is None else tuple(lines),
            notes=self.latest.notes,
            outdated={},
            corrections=self.steps.corrections,
            code_version=code_version(),
            only_refit=True,
        )
        held = _Held({})
        troupe = InProcessTroupe(held, Gateway(held, {}, None))
        take = EpisodeTake(started.title, started, troupe, script=self.script)
        self.finished = asyncio.run(translate_episode(take))
        self.origin = Origin(self.origin.folder, take.job.take)
        self.state.apply(take.job.take, self.finished)
        doubts = new_doubts(self.state, started.language, only=take.job.take)
        with open_log(self.origin.folder, writable=True) as log:
            log.append(
                [*map(to_record, events), *held.records, *(to_record(d, d.take) for d in doubts)]
            )

    def write(self, *, keep_edits: bool, is_new: bool, overriding: Sequence[int] = ()) -> None:
        """`overriding` are cues of the user's file that take the new words in any case."""
        output, edited = self.finished.output, None
        if keep_edits:
            text = self.edits.with_words_of(parse(output), overriding)
            edited = self.path.read_bytes() if text == self.edits.theirs.text else text.encode()
        if is_new or not holds(self.path, output):
            is_copy = output == self.started.source
            write_output(
                self.path, output, self.origin, self._store, is_copy=is_copy, edited=edited
            )


class _Held(LogWriter):
    """Keeps a take's records back."""

    records: Sequence[Record] = ()

    async def append(self, series: str, records: Sequence[Record]) -> list[str]:
        self.records = [*self.records, *records]
        return []
