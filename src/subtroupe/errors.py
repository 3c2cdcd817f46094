"""The errors that subtroupe reports in one line, each with its exit code."""

import re

_NO_ROOM = "no space left|quota exceeded|file too large|disk is full|disk I/O error"


class SubtroupeError(Exception):
    """The work failed."""

    exit_code = 1


class BadInput(SubtroupeError):
    """A file, an option or a key cannot be used as given."""

    exit_code = 2


class Stopped(SubtroupeError):
    """A budget, a quota or an outage ended the run; the same command resumes it."""

    exit_code = 4


def disk_is_full(error: Exception) -> Stopped | None:
    """DuckDB and SQLite give no error number, so it goes by the words."""
    if found := re.search(_NO_ROOM, str(error), re.IGNORECASE):
        return Stopped(f"the disk takes no more ({found[0]})")
    return None


def cause_of(error: SubtroupeError | OSError) -> str:
    """Without the file's name, for a report that gives it already."""
    return getattr(error, "strerror", None) or str(error)
