"""`why`: finds a cue's sentences in the log, with everything that was decided about them."""

import re
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.atomic import write_atomically
from subtroupe.events.stored import (
    Called,
)
from subtroupe.events.values import Finding
from subtroupe.projections.explanation import SentenceExplanation, explain
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import store_of
from subtroupe.subtitles.corrections import Correction
from subtroupe.subtitles.document import Cue, Document, clock
from subtroupe.subtitles.edits import Edits
from subtroupe.subtitles.inline_tags import to_tagged
from subtroupe.subtitles.script import Sentence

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
    is_approved: bool


def why(file: str | Path, cue: int | str, *, settings: Settings | None = None) -> Explanation:
    """`cue` is a cue's number, counted from the top of the file, or a time such as 12:34.5."""
    dossier = Dossier(Path(file), store_of(settings).origin_of(Path(file)))
    return explain_cue(dossier, find_cue(dossier.edits.theirs, cue).number)


def save_frames(explanation: Explanation, folder: Path) -> list[Path]:
    frames = {frame.at_ms: frame.jpeg for told in explanation.sentences for frame in told.frames}
    if not frames:
        raise BadInput(f"no frame was shown for cue {explanation.cue}")
    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"\W+", ".", f"{explanation.series} {explanation.episode}").strip(".")[:100]
    paths = [folder / f"{name}.{clock(at_ms, '.').replace(':', '-')}.jpg" for at_ms in frames]
    for path, jpeg in zip(paths, frames.values(), strict=True):
        write_atomically(path, b64decode(jpeg))
    return paths


def explain_cue(
    dossier: Dossier, cue: int, calls: Mapping[str, Called] | None = None
) -> Explanation:
    """`cue` is its number in the file as it is now. It is explained as it was written."""
    started, final = dossier.started, original_of(dossier.edits, cue)
    source = dossier.source_cues[dossier.finished.source_cue(final.number) - 1]
    sentences = dossier.sentences.get(source.number, [])
    calls = dossier.calls_behind(sentences) if calls is None else calls
    return Explanation(
        series=started.title,
        episode=started.episode,
        source_language=started.source_language,
        language=started.language,
        edition=started.edition,
        cue=cue,
        start_ms=final.start_ms,
        end_ms=final.end_ms,
        source=to_tagged(source.content)[0],
        final=to_tagged(final.content)[0],
        flags=dossier.flags.get(final.number, ()),
        sentences=[_explain(dossier, sentence, calls) for sentence in sentences],
        copied_as="" if sentences else _copied_as(source),
        correction=dossier.corrections.get(source.number),
        is_locked=dossier.is_locked,
        is_approved=final.number in dossier.approved,
    )


def _explain(
    dossier: Dossier, sentence: Sentence, calls: Mapping[str, Called]
) -> SentenceExplanation:
    take, number = dossier.decided(sentence)
    told = explain(number, take.events_on(number), calls)
    line = dossier.take.segmented.reused.get(sentence.id)
    told.corrected = line.text if line and line.corrected else None
    return told


def original_of(edits: Edits, cue: int) -> Cue:
    if cue not in edits.originals:
        raise BadInput(f"cue {cue} was added, split or merged in an editor, so change it there")
    return edits.originals[cue]


def _copied_as(cue: Cue) -> str:
    has_words = any(char.isalpha() for char in cue.content.text)
    return cue.copied_as or ("a second language" if has_words else "a cue without words")


def find_cue(document: Document, cue: int | str) -> Cue:
    cues, wanted = document.cues, str(cue).strip()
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
