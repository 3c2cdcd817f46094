"""What `--quality` chooses: parameters of the one workflow."""

from msgspec.structs import replace

from subtroupe.actors.translator import NATURAL
from subtroupe.events.values import Preset
from subtroupe.runners.settings import Settings

PRESETS = {
    "draft": Preset(
        "draft",
        passage_sentences=20,
        context_sentences=3,
        in_order=False,
        only_translator=NATURAL,
        judge_sentences=0,
        revision_windows=(),
        act_passages=4,
        context_chars=160,
        length_slack=0.3,
    ),
    "standard": Preset(
        "standard",
        passage_sentences=18,
        context_sentences=3,
        in_order=False,
        only_translator=None,
        judge_sentences=9,
        revision_windows=(50,),
        look_ahead=True,
        tools=True,
        act_passages=8,
        context_chars=160,
        length_slack=0.25,
    ),
    "paper": Preset(
        "paper",
        passage_sentences=1,
        context_sentences=8,
        in_order=True,
        only_translator=None,
        judge_sentences=1,
        revision_windows=(5, 10, 20),
        tools=True,
    ),
}

PAPER_DEPARTURES = (
    "The paper preset departs from the paper: translators get their context and memory in the "
    "request as well as by tool; learning translates the training episodes apart from "
    "their delivered edition; the web is searched only with --web; replies are checked in code."
)


def for_offline(preset: Preset) -> Preset:
    """A translation model cannot read ahead, and has no prompt to pay for in each call."""
    return replace(preset, look_ahead=False, act_passages=1, length_slack=0)


def adjusted(preset: Preset, settings: Settings) -> Preset:
    """Less the parts that the settings turn off."""
    return replace(
        preset,
        memory=settings.memory,
        look_ahead=preset.look_ahead and settings.look_ahead and settings.memory,
        routing=settings.routing,
        retrieval=settings.retrieval,
        context_sentences=preset.context_sentences if settings.retrieval else 0,
        revision_windows=preset.revision_windows if settings.revision else (),
        only_translator=preset.only_translator if settings.translators == "routed" else NATURAL,
        overlap=0 if preset.in_order else settings.overlap,
        merged_prompt=settings.translators == "merged",
    )
