"""The lines that a run redid, or would, as a spreadsheet."""

from pathlib import Path

from subtroupe.errors import BadInput
from subtroupe.runners.glossaries.spreadsheet import as_csv
from subtroupe.runners.outputs import require_writable, write_file
from subtroupe.runners.report import Report
from subtroupe.subtitles.document import clock

_HEADER = ("file", "episode", "language", "cue", "time", "source", "before", "after", "cause")


def require_changes_file(path: Path) -> None:
    """It may replace an earlier list of changes, but never a glossary."""
    require_writable(path)
    if path.exists() and not path.read_bytes().startswith(as_csv(_HEADER, []).encode()):
        raise BadInput(f"{path} exists, and is not a list of changes; choose another name")


def write_changes(report: Report, path: Path) -> None:
    rows = (
        (
            file.output,
            file.episode,
            file.language,
            c.cues[0],
            clock(c.start_ms),
            c.source,
            c.before,
            c.after,
            c.cause,
        )
        for file in report.files
        for c in file.changes
        if c.cues
    )
    write_file(path, as_csv(_HEADER, rows))
