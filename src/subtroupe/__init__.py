"""Translates the subtitles of whole series with a troupe of model-backed roles."""

from importlib import import_module
from typing import TYPE_CHECKING

from subtroupe.errors import BadInput, Stopped, SubtroupeError

if TYPE_CHECKING:
    from subtroupe.runners.approve import approve
    from subtroupe.runners.check import CheckReport, check
    from subtroupe.runners.dictionary.comparison import compare_dictionary
    from subtroupe.runners.dictionary.data_set import build_data_set
    from subtroupe.runners.dictionary.volumes import (
        build_dictionary,
        list_dictionary,
        open_dictionary,
        remove_dictionary,
        search_dictionary,
    )
    from subtroupe.runners.fix import FixReport, fix, pick
    from subtroupe.runners.glossaries.rows import Row
    from subtroupe.runners.learning.learn import learn
    from subtroupe.runners.learning.policies import (
        PolicyView,
        diff_policy,
        export_policy,
        show_policy,
        use_policy,
    )
    from subtroupe.runners.lock import lock
    from subtroupe.runners.logs import export_log, forget, import_log, query_log, verify_log
    from subtroupe.runners.memory import (
        MemoryView,
        export_memory,
        import_memory,
        set_memory,
        show_memory,
    )
    from subtroupe.runners.redo import redo_cue, redo_outdated
    from subtroupe.runners.replay import ReplayReport, replay, replay_series
    from subtroupe.runners.report import FileReport, LearningReport, Observer, Report
    from subtroupe.runners.review.export import export_review
    from subtroupe.runners.review.server import review
    from subtroupe.runners.room.score import score_script
    from subtroupe.runners.room.why import why_script
    from subtroupe.runners.room.write import WritingReport, write
    from subtroupe.runners.scoring.report import ScoreReport
    from subtroupe.runners.scoring.score import score
    from subtroupe.runners.settings import Settings, load_settings
    from subtroupe.runners.training.recipe import Recipe
    from subtroupe.runners.training.train import train
    from subtroupe.runners.translate import translate
    from subtroupe.runners.undo import undo
    from subtroupe.runners.why import Explanation, why

__all__ = [
    "BadInput",
    "CheckReport",
    "Explanation",
    "FileReport",
    "FixReport",
    "LearningReport",
    "MemoryView",
    "Observer",
    "PolicyView",
    "Recipe",
    "ReplayReport",
    "Report",
    "Row",
    "ScoreReport",
    "Settings",
    "Stopped",
    "SubtroupeError",
    "WritingReport",
    "approve",
    "build_data_set",
    "build_dictionary",
    "check",
    "compare_dictionary",
    "diff_policy",
    "export_log",
    "export_memory",
    "export_policy",
    "export_review",
    "fix",
    "forget",
    "import_log",
    "import_memory",
    "learn",
    "list_dictionary",
    "load_settings",
    "lock",
    "open_dictionary",
    "pick",
    "query_log",
    "redo_cue",
    "redo_outdated",
    "remove_dictionary",
    "replay",
    "replay_series",
    "review",
    "score",
    "score_script",
    "search_dictionary",
    "set_memory",
    "show_memory",
    "show_policy",
    "train",
    "translate",
    "undo",
    "use_policy",
    "verify_log",
    "why",
    "why_script",
    "write",
]

# The lightest first.
_MODULES = (
    "settings report check why logs lock memory learning.policies replay fix approve undo "
    "translate redo learning.learn review.export review.server scoring.report scoring.score "
    "dictionary.volumes dictionary.data_set dictionary.comparison training.train "
    "room.why room.write room.score"
)

if not TYPE_CHECKING:

    def __getattr__(name):
        # Every Ray worker imports this package, and none of them needs the workflows.
        if name in __all__:
            for module in _MODULES.split():
                if found := getattr(import_module(f"subtroupe.runners.{module}"), name, None):
                    return found
        raise AttributeError(f"module 'subtroupe' has no attribute {name!r}")
