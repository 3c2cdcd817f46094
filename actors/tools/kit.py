"""The tools as a model sees them. They are in every draft request, so they are terse."""

from msgspec import Struct

from subtroupe.actors.questions import Rendering


class Query(Struct, frozen=True):
    query: str


class OneLine(Struct, frozen=True):
    id: int


class LookUp(OneLine, frozen=True):
    query: str


class Wording(OneLine, frozen=True):
    text: str


LOOK_UP_TERM, REGISTER_TERM, SEARCH_MEMORY = "look_up_term", "register_term", "search_memory"
GET_CONTEXT, CHECK_FIT, CHECK_FLUENCY = "get_context", "check_fit", "check_fluency"
LOOK_UP_IDIOM, SEARCH_WEB = "look_up_idiom", "search_web"
SEARCH_DICTIONARY, SEE_FRAMES, HEAR_LINE = "search_dictionary", "see_frames", "hear_line"
FOOTAGE_TOOLS = frozenset({SEE_FRAMES, HEAR_LINE})

# What each does, and the arguments that it takes. A policy says which routes have these.
TOOLS: dict[str, tuple[str, type]] = {
    LOOK_UP_TERM: ("What the series knows of a name or term that the request lacks.", Query),
    REGISTER_TERM: ("Proposes a rendering for the series, and reports any conflict.", Rendering),
    SEARCH_MEMORY: ("Lines of earlier episodes like this source text, with translations.", Query),
    GET_CONTEXT: ("Eight lines on each side of a line, and its scene.", OneLine),
    CHECK_FIT: ("A wording's length, reading speed and line breaks, against the limits.", Wording),
    CHECK_FLUENCY: ("Slips in a wording: untranslated or doubled words, punctuation.", Wording),
    LOOK_UP_IDIOM: ("Renderings that the series has used for an idiom or a situation.", Query),
    SEARCH_WEB: (
        "Explains jargon or a reference. Give the phrase alone, as the line has it.",
        Query,
    ),
}
# The router adds these, where there is a dictionary or a video.
AIDS: dict[str, tuple[str, type]] = {
    SEARCH_DICTIONARY: ("Entries for a word or phrase of a line, or for a meaning.", LookUp),
    SEE_FRAMES: ("Three frames of the picture while a line is on screen.", OneLine),
    HEAR_LINE: ("What speech recognition makes of the sound under a line.", OneLine),
}
