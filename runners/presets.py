"""What `--quality` chooses: parameters of the one workflow."""

from subtroupe.actors.translator import NATURAL
from subtroupe.events.values import Preset

PRESETS = {
    "draft": Preset(
        "draft",
        passage_sentences=24,
        context_sentences=3,
        in_order=False,
        only_translator=NATURAL,
        judge_sentences=0,
        revision_windows=(),
    ),
    "standard": Preset(
        "standard",
        passage_sentences=16,
        context_sentences=3,
        in_order=False,
        only_translator=None,
        judge_sentences=8,
        revision_windows=(40,),
    ),
    "paper": Preset(
        "paper",
        passage_sentences=1,
        context_sentences=8,
        in_order=True,
        only_translator=None,
        judge_sentences=1,
        revision_windows=(5, 10, 20),
    ),
}

PAPER_DEPARTURES = (
    "The paper preset departs from the paper: translators have no tools and get their context "
    "and memory in the request; prompts and routes are not learned; the brief replaces web "
    "search; replies are checked in code."
)
