"""`why`: finds a cue's sentences in the log, with everything that was decided about them."""

import re
from pathlib import Path

import msgspec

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
    Segmented,
)
from subtroupe.events.values import Finding
from subtroupe.projections.explanation import SentenceExplanation, decisions_on, explain, only
from subtroupe.projections.series import Series
from subtroupe.runners.edited_outputs import edits_in
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.subtitles.corrections import Correction, place_corrections
from subtroupe.subtitles.document import Cue, Document, clock
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.inline_tags import to_tagged
from subtroupe.subtitles.reading import FORMATS, format_of, parse

_TIME = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d{1,2}(?:[.,]\d+)?)")


class Explanation(msgspec.Struct):
    series: str
    episode: str
    source_language: str
    language: str
    edition: int
    cue: int
    start_ms: int
    end_ms: int
    source: str
    final: str
    flags: tuple[Finding, ...]
    sentences: list[SentenceExplanation]  # One for each speaker; none if the cue was copied.
    copied_as: str
    correction: Correction | None
    is_locked: bool


def why(file: str | Path, cue: int | str, *, settings: Settings | None = None) -> Explanation:
    """`cue` is a cue's number, counted from the top of the file, or a time such as 12:34.5."""
    origin = store_of(settings).origin_of(Path(file))
    with open_log(origin.folder) as log:
        take = _read_take(log, origin.take)
        started, segmented = only(take, EpisodeStarted), only(take, Segmented)
        finished = only(take, EpisodeFinished)
        asked, final = _cue_in(Path(file), finished.output, str(cue).strip())
        number = finished.source_cue(final.number)
        cues = parse(started.source).cues
        source = cues[number - 1]
        sentences = []
        for sentence in segmented.sentences:
            if source.number in sentence.all_cues:
                reused = segmented.reused.get(sentence.id)
                # A reused sentence is explained by the take in which it was decided.
                if reused and reused.take:
                    sentences.append(_explain(log, _read_take(log, reused.take), reused.sentence))
                else:
                    sentences.append(_explain(log, take, sentence.id))
        said = read_events(log, EpisodeLocked, episode=started.episode, language=started.language)
        since = Series.of(
            (e.take, e.event) for e in read_events(log, CuesFlagged, take=origin.take)
        )
    return Explanation(
        series=started.title,
        episode=started.episode,
        source_language=started.source_language,
        language=started.language,
        edition=started.edition,
        cue=asked,
        start_ms=final.start_ms,
        end_ms=final.end_ms,
        source=to_tagged(source.content)[0],
        final=to_tagged(final.content)[0],
        flags=since.flags_of(origin.take, finished.flagged).get(final.number, ()),
        sentences=sentences,
        copied_as="" if sentences else _copied_as(source),
        correction=place_corrections(started.corrections, cues).get(number),
        is_locked=bool(said and said[-1].event.take),
    )


def _cue_in(path: Path, output: str, wanted: str) -> tuple[int, Cue]:
    """Its number in the file as it is now, and the cue as it was written."""
    try:
        edits = edits_in(path, output)
    except BadInput:  # A file that can no longer be read is explained as it was.
        ours = FORMATS[format_of(output)].parse(output)
        edits = Edits(ours, ours)
    number = find_cue(edits.theirs, wanted).number
    if number not in edits.originals:
        raise BadInput(f"cue {number} was added, split or merged in an editor")
    return number, edits.originals[number]


def _copied_as(cue: Cue) -> str:
    has_words = any(char.isalpha() for char in cue.content.text)
    return cue.copied_as or ("a second language" if has_words else "a cue without words")


def _read_take(log: Log, take: str) -> list[Event]:
    events: list[Event] = [e.event for e in read_events(log, EpisodeStarted, Decision, take=take)]
    if not {EpisodeStarted, Segmented, EpisodeFinished} <= set(map(type, events)):
        raise SubtroupeError("the log has lost part of this take; see `subtroupe log verify`")
    return events


def _explain(log: Log, take: list[Event], sentence: int) -> SentenceExplanation:
    cited = [cause for decision in decisions_on(sentence, take) for cause in decision.causes]
    return explain(sentence, take, {e.id: e.event for e in read_events(log, Called, id=cited)})


def find_cue(document: Document, wanted: str) -> Cue:
    cues = document.cues
    if re.fullmatch(r"[0-9]{1,9}", wanted):
        if not 1 <= int(wanted) <= len(cues):
            raise BadInput(f"there is no cue {wanted}: the file has {len(cues)}")
        return cues[int(wanted) - 1]
    time = _TIME.fullmatch(wanted)
    if not time:
        raise BadInput(
            f"{wanted!r} is neither a cue's number nor a time such as 12:34 or 0:12:34,500"
        )
    ms = round(
        (int(time[1] or 0) * 3600 + int(time[2]) * 60 + float(time[3].replace(",", "."))) * 1000
    )
    nearest = min(cues, key=lambda cue: max(cue.start_ms - ms, ms - cue.end_ms + 1, 0))
    # A player's clock shows whole seconds.
    if not nearest.start_ms - 1000 < ms < nearest.end_ms + 1000:
        raise BadInput(
            f"no cue shows at {clock(ms)}; "
            f"the nearest is cue {nearest.number}, at {clock(nearest.start_ms)}"
        )
    return nearest
