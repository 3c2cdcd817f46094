"""The errors that subtroupe reports in one line, each with its exit code."""


class SubtroupeError(Exception):
    """The work failed."""

    exit_code = 1


class BadInput(SubtroupeError):
    """A file, an option or a key cannot be used as given."""

    exit_code = 2


class Stopped(SubtroupeError):
    """A budget, a quota or an outage ended the run; the same command resumes it."""

    exit_code = 4


def cause_of(error: SubtroupeError | OSError) -> str:
    """Without the file's name, for a report that gives it already."""
    return getattr(error, "strerror", None) or str(error)
