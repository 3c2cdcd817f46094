"""An episode as a reviewer sees it: a row for each cue, with its measures and its doubts."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import msgspec

from subtroupe.projections.triage import (
    NO_TRANSLATION,
    Doubt,
    candidates_in,
    doubt_of,
    doubts_on,
    weight_of,
)
from subtroupe.runners.correcting import with_inner_markup, without_source
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.planning import LOCKED
from subtroupe.subtitles.compliance import line_widths, reading_speed
from subtroupe.subtitles.corrections import KEPT, text_of
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.norms import Norms, norms_for
from subtroupe.subtitles.script import Sentence

APPROVED, CORRECTED, EDITED_OUTSIDE = "approved", "corrected", "edited"


class Language(msgspec.Struct, frozen=True):
    tag: str
    name: str
    right_to_left: bool

    @classmethod
    def of(cls, tag: str) -> "Language":
        return cls(tag, language_name(tag), norms_for(tag).right_to_left)


class CueRow(msgspec.Struct, omit_defaults=True):
    cue: int
    start_ms: int
    end_ms: int
    text: str
    width: float  # Of its longest line.
    speed: float
    group: int  # The first cue of its sentence.
    editable: str = ""  # Its text with tags for further markup, if it has any.
    copied_as: str = ""
    source: str = ""
    source_cue: int = 0  # Only where it is another number.
    speaker: str = ""
    score: float | None = None
    doubts: list[Doubt] = []  # Those that are open.
    weight: float = 0  # Of those of its whole sentence, at its first cue.
    state: str = ""
    was_sent_back: bool = False
    is_unpaired: bool = False  # It was added, split or merged in an editor.


class Sheet(msgspec.Struct):
    title: str
    episode: str
    source_language: Language
    language: Language
    norms: Norms
    model: str
    preset: str
    rows: list[CueRow]
    read_only: str  # Why, if it is.
    has_outside_edits: bool
    can_undo: bool
    file: str
    has_video: bool = False


class Tally(msgspec.Struct):
    cues: int
    score: float | None  # The mean of the judge's marks.
    open: dict[str, int]  # Sentences with a doubt that nobody has settled, by kind.
    doubtful: int
    reviewed: int


def sheet_of(dossier: Dossier, leaving_out: str = "") -> Sheet:
    """`leaving_out` is a kind of doubt."""
    started, rows = dossier.started, list(_rows(dossier))
    by_group: defaultdict[int, list[Doubt]] = defaultdict(list)
    for row in rows:
        row.doubts = [doubt for doubt in row.doubts if doubt.kind != leaving_out]
        by_group[row.group] += row.doubts
    for group, doubts in by_group.items():
        rows[group - 1].weight = weight_of(doubts)
    return Sheet(
        title=started.title,
        episode=started.episode,
        source_language=Language.of(started.source_language),
        language=Language.of(started.language),
        norms=started.norms,
        model=started.model,
        preset=started.preset.name,
        rows=rows,
        read_only=obstacle_to_changes(dossier),
        has_outside_edits=bool(dossier.edits.reworded),
        can_undo=bool(dossier.steps.standing),
        file=dossier.path.name,
    )


def obstacle_to_changes(dossier: Dossier) -> str:
    # A path in the log is never written to on that word alone: the log may have been imported.
    if not dossier.path.is_file():
        return "its file is gone; if it has moved, open it with `subtroupe review FILE`"
    return LOCKED if dossier.is_locked else dossier.unreadable


def tally_of(sheet: Sheet) -> Tally:
    scores = [row.score for row in sheet.rows if row.score is not None and row.cue == row.group]
    by_kind: dict[str, set[int]] = {}
    for row in sheet.rows:
        for doubt in row.doubts:
            by_kind.setdefault(doubt.kind, set()).add(row.group)
    return Tally(
        cues=len(sheet.rows),
        score=round(fmean(scores), 2) if scores else None,
        open={kind: len(groups) for kind, groups in by_kind.items()},
        doubtful=sum(row.weight > 0 for row in sheet.rows),
        reviewed=len({row.group for row in sheet.rows if row.state}),
    )


def _rows(dossier: Dossier) -> Iterator[CueRow]:
    first_cues: dict[int, int] = {}  # By sentence.
    wishes = dossier.steps.wishes(dossier.source_cues, dossier.take.segmented.sentences)
    for cue in dossier.edits.theirs.cues:
        written = dossier.edits.originals.get(cue.number)
        if written is None:
            yield msgspec.structs.replace(_measured(cue, dossier), is_unpaired=True)
            continue
        source = dossier.source_cues[dossier.finished.source_cue(written.number) - 1]
        row = _measured(_without_source(cue, dossier), dossier)
        row.source, row.source_cue = text_of(source), source.number * (source.number != cue.number)
        sentences = [s for s in dossier.sentences.get(source.number, ()) if source.number in s.cues]
        begun = [sentence for sentence in sentences if sentence.id not in first_cues]
        first_cues |= {sentence.id: cue.number for sentence in begun}
        row.group = first_cues[sentences[0].id] if sentences and not begun else cue.number
        row.speaker = " / ".join(filter(None, (_speaker(s, dossier) for s in begun)))
        if written.number not in dossier.edits.reworded:
            row.editable = with_inner_markup(written, dossier.started.delivery)[0]
        row.copied_as = source.copied_as
        row.was_sent_back = any(sentence.id in wishes for sentence in sentences)
        _assess(row, written.number, source.number, begun, dossier)
        yield row


def shown_text(dossier: Dossier, number: int) -> str:
    return text_of(_without_source(dossier.edits.theirs.cues[number - 1], dossier))


def _without_source(cue: Cue, dossier: Dossier) -> Cue:
    written = dossier.edits.originals.get(cue.number)
    if not (written and dossier.started.delivery.bilingual):
        return cue
    return without_source(cue, dossier.source_cues[dossier.finished.source_cue(written.number) - 1])


def _measured(cue: Cue, dossier: Dossier) -> CueRow:
    widths = line_widths(cue.content.text, dossier.started.norms)
    speed = reading_speed(widths, (cue.end_ms - cue.start_ms) / 1000)
    return CueRow(
        cue.number, cue.start_ms, cue.end_ms, text_of(cue), max(widths), speed, cue.number
    )


def _speaker(sentence: Sentence, dossier: Dossier) -> str:
    notes = dossier.finished.notes
    return notes.speakers.get(sentence.id, sentence.speaker) if notes else sentence.speaker


def _assess(
    row: CueRow, written: int, source: int, begun: list[Sentence], dossier: Dossier
) -> None:
    """A sentence's own doubts stand at its first cue, until the user has put it in their words."""
    over_speed = max(row.speed / dossier.started.norms.chars_per_second - 1, 0)
    row.doubts = [doubt_of(flag, over_speed) for flag in dossier.flags.get(written, ())]
    row.doubts += [NO_TRANSLATION] * (written in dossier.untranslated)
    correction, scores = dossier.corrections.get(source), []
    for take, number in map(dossier.decided, () if correction else begun):
        decisions = take.decisions[number]
        row.doubts += doubts_on(
            take.segmented.sentences[number - 1], decisions, take.started.preset
        )
        scores += [c.score for c in candidates_in(decisions, number)[:1] if c.score is not None]
    row.doubts = sorted(dict.fromkeys(row.doubts), key=lambda doubt: -doubt.weight)
    row.score = min(scores, default=None)
    if written in dossier.edits.reworded:
        row.state, row.doubts = EDITED_OUTSIDE, []
    elif written in dossier.approved:
        row.state, row.doubts = APPROVED, []
    elif correction and correction.origin != KEPT:
        row.state = CORRECTED
