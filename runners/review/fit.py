"""How some words would sit in a cue, for the editor to show as they are typed."""

import msgspec
from msgspec.structs import replace

from subtroupe.actors.checks import broken_terms
from subtroupe.runners.dossier import Dossier
from subtroupe.runners.fix import checked_text
from subtroupe.runners.why import original_of
from subtroupe.subtitles.compliance import line_widths, reading_speed
from subtroupe.subtitles.corrections import text_of
from subtroupe.subtitles.writing import typed_content


class Fit(msgspec.Struct):
    text: str  # With the line breaks that it would get.
    widths: list[float]
    speed: float
    broken_terms: list[str]


def fit_of(dossier: Dossier, cue: int, text: str) -> Fit:
    shown, norms = dossier.edits.theirs.cues[cue - 1], dossier.started.norms
    source = dossier.finished.source_cue(original_of(dossier.edits, cue).number)
    typed = checked_text(text)
    content = typed_content(dossier.source_cues[source - 1], typed, dossier.script)
    widths = line_widths(content.text, norms)
    # In a longer sentence, a term may have moved to another cue.
    whole = [s.text for s in dossier.sentences.get(source, ()) if len(s.cues) == 1]
    broken = broken_terms(" ".join(whole), typed, dossier.finished.memory, norms.language)
    return Fit(
        text_of(replace(shown, content=content)),
        widths,
        reading_speed(widths, (shown.end_ms - shown.start_ms) / 1000),
        [finding.detail for finding in broken],
    )
