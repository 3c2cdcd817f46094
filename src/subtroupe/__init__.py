"""Translates the subtitles of whole series with a troupe of model-backed roles."""

from importlib import import_module
from typing import TYPE_CHECKING

from subtroupe.errors import BadInput, Stopped, SubtroupeError

if TYPE_CHECKING:
    from subtroupe.runners.check import CheckReport, check
    from subtroupe.runners.logs import export_log, forget, import_log, query_log, verify_log
    from subtroupe.runners.replay import ReplayReport, replay
    from subtroupe.runners.report import FileReport, Observer, Report
    from subtroupe.runners.settings import Settings, load_settings
    from subtroupe.runners.translate import translate
    from subtroupe.runners.why import Explanation, why

__all__ = [
    "BadInput",
    "CheckReport",
    "Explanation",
    "FileReport",
    "Observer",
    "ReplayReport",
    "Report",
    "Settings",
    "Stopped",
    "SubtroupeError",
    "check",
    "export_log",
    "forget",
    "import_log",
    "load_settings",
    "query_log",
    "replay",
    "translate",
    "verify_log",
    "why",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        # Every Ray worker imports this package, and none of them needs the workflows.
        if name in __all__:
            for module in ("settings", "report", "check", "why", "logs", "replay", "translate"):
                if found := getattr(import_module(f"subtroupe.runners.{module}"), name, None):
                    return found
        raise AttributeError(f"module 'subtroupe' has no attribute {name!r}")
