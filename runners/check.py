"""`check`: holds any subtitle file against the norms of its language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

import msgspec

from subtroupe.actors.guards.junk import plain_words
from subtroupe.actors.guards.replies import is_surely_foreign
from subtroupe.errors import BadInput, cause_of
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.source_language import language_in
from subtroupe.subtitles.compliance import breaches, is_dialogue
from subtroupe.subtitles.detection import best_rival
from subtroupe.subtitles.document import Cue, Document
from subtroupe.subtitles.file_names import read_name
from subtroupe.subtitles.languages import language_name, language_tag
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.reading import parse, read_text

LANGUAGE = "language"


class CueFinding(msgspec.Struct):
    cue: int
    start_ms: int
    kind: str  # line, lines, speed, duration, overlap or language.
    detail: str
    text: str


class CheckReport(msgspec.Struct):
    file: str
    format: str
    language: str
    norms: Norms
    cues: int
    checked: int  # Less signs, effects and empty cues.
    counts: dict[str, int]  # Of findings, by kind.
    findings: list[CueFinding]

    @property
    def exit_code(self) -> int:
        return 1 if self.findings else 0


def check(
    file: str | Path, language: str | None = None, *, settings: Settings | None = None
) -> CheckReport:
    """The language is that of the file's name, or else of its text, unless it is given."""
    path, stated = Path(file), language_tag(language) if language else None
    document = read_document(path)
    language = stated or language_of(path, document)
    if language is None:
        raise BadInput(f"{path}: cannot tell which language it is in; name it with --lang")
    norms, cues = (settings or load_settings()).norms_for(language), document.cues
    dialogue = list(filter(is_dialogue, cues))
    findings = [
        CueFinding(number, cues[number - 1].start_ms, kind, detail, cues[number - 1].content.text)
        for number, kind, detail in sorted(
            [*breaches(cues, norms), *foreign_cues(dialogue, language)]
        )
    ]
    counts = dict(Counter(finding.kind for finding in findings).most_common())
    return CheckReport(
        str(path), document.format, language, norms, len(cues), len(dialogue), counts, findings
    )


def read_document(path: Path) -> Document:
    try:
        return parse(normalize("NFC", read_text(path)))
    except (BadInput, OSError) as error:
        raise BadInput(f"{path}: {cause_of(error)}") from None


def language_of(path: Path, document: Document) -> str | None:
    named = read_name(path.with_name(path.name.removesuffix(".partial"))).language
    return named or language_in(document)


def foreign_cues(cues: Sequence[Cue], language: str) -> Iterator[tuple[int, str, str]]:
    for cue in cues:
        # With no source to compare with, any word with a capital may be a name.
        words = plain_words(cue.content.text, cue.content.text)
        rival = best_rival(" ".join(words), language)
        if is_surely_foreign(words, rival.lead, frozenset()):
            yield cue.number, LANGUAGE, f"it reads as {language_name(rival.language)}"
