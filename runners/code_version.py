"""Names the code that is running, so that a log can say what made its decisions."""

from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from subtroupe.events.digest import digest

_ROOMS = ("subtitles", "events", "projections", "actors", "runners")


@cache
def code_version() -> str:
    """The release, plus a hash of the source, which tells two states of a checkout apart."""
    folders = [Path(import_module(f"subtroupe.{room}").__path__[0]) for room in _ROOMS]
    files = [
        path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".py", ".toml")
    ]
    return f"{version('subtroupe')}+{digest([path.read_bytes() for path in files])[:8]}"
