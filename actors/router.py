"""The router: which translators draft a sentence. It decides in code, from the brief's notes."""

import re
from collections.abc import Sequence

from subtroupe.actors.flagging import evidence_for, spot, to_look_up
from subtroupe.actors.questions import Model, Spot
from subtroupe.actors.tools import kit
from subtroupe.actors.translator import COLLOQUIAL, EXPRESSIVE, FAITHFUL, LENGTH_AWARE, NATURAL
from subtroupe.events.assignments import ChooseRoutes
from subtroupe.events.stored import Routed
from subtroupe.events.values import Route, scene_of
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.languages import base_language
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.script import Sentence

DEFAULT_ROUTES: dict[str, tuple[str, ...]] = {
    "colloquial": (FAITHFUL, NATURAL, COLLOQUIAL),
    "expressive": (FAITHFUL, NATURAL, EXPRESSIVE),
    "long": (FAITHFUL, NATURAL, LENGTH_AWARE),
    "short": (FAITHFUL, NATURAL),
    "default": (FAITHFUL, NATURAL),
}
_FOR_ALL = (kit.LOOK_UP_TERM, kit.REGISTER_TERM, kit.SEARCH_MEMORY, kit.GET_CONTEXT, kit.SEARCH_WEB)
DEFAULT_TOOLS: dict[str, tuple[str, ...]] = {
    "colloquial": (*_FOR_ALL, kit.LOOK_UP_IDIOM, kit.CHECK_FLUENCY),
    "expressive": (*_FOR_ALL, kit.LOOK_UP_IDIOM, kit.CHECK_FLUENCY),
    "long": (*_FOR_ALL, kit.CHECK_FIT),
    "short": _FOR_ALL,
    "default": _FOR_ALL,
}
_RETRIEVING = (kit.GET_CONTEXT, kit.SEARCH_MEMORY, kit.LOOK_UP_IDIOM, kit.SEARCH_WEB)
_LONG_WORDS = 15
_SHORT_WORDS = 3
_CHARS_IN_A_WORD = 2  # Where a script has no spaces.
# A net under the brief for the commonest source language, and all that the offline engine has.
_ENGLISH_SLANG = re.compile(
    r"\b(?:ain't|ass(?:es|hole)?|bastard|bitch\w*|bloody|bro|bullshit|crap\w*|damn\w*|dick|dude"
    r"|dunno|freak(?:ed|ing|y)|fuck\w*|gimme|gonna|gotta|jerk|kinda|nah|nope|piss\w*|shit\w*"
    r"|sorta|wanna|y'all|yep)\b",
    re.IGNORECASE,
)


class Router:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def handle(self, request: ChooseRoutes) -> Routed:
        job, passage, routes = request.job, request.passage, []
        closed = _RETRIEVING if not job.preset.retrieval else () if job.web else (kit.SEARCH_WEB,)
        spots, calls = await spot(request, self._model)
        for sentence in map(passage.sentence, request.work.sentences):
            own = spots.get(sentence.id, ())
            kind, reason = _classify(sentence, own, request)
            only = job.preset.only_translator
            evidence = evidence_for(sentence, own, request) if job.video else {}
            tools = [tool for tool in job.policy.tools.get(kind, ()) if tool not in closed]
            tools += [kit.SEARCH_DICTIONARY] * (job.dictionary == "search") + [*evidence]
            route = Route(
                sentence.id,
                kind,
                reason,
                (only,) if only else job.policy.routes[kind],
                tuple(tools) if job.preset.tools else (),
                to_look_up(sentence, own, passage) if job.dictionary != "off" else (),
                evidence,
            )
            routes.append(route)
        return Routed(request.work, tuple(routes), causes=request.causes + calls)


def _classify(sentence: Sentence, spots: Sequence[Spot], request: ChooseRoutes) -> tuple[str, str]:
    """The first class that fits, and why."""
    job, passage, episode = request.job, request.passage, request.work.episode
    if not job.preset.routing:
        return "default", "routing is turned off"
    text = untagged(sentence.text)
    noted = {pointer.kind for pointer in passage.pointers if pointer.id == sentence.id}
    scene = scene_of(sentence.id, passage.scenes)
    source = norms_for(job.source_language)
    words = len(text.split()) if source.spaced else len(text) // _CHARS_IN_A_WORD
    is_short = words <= _SHORT_WORDS

    if found := sorted(noted & {"slang", "profanity"}):
        return "colloquial", f"the brief notes {found[0]}"
    if base_language(job.source_language) == "en" and (slang := _ENGLISH_SLANG.search(text)):
        return "colloquial", f'it says "{slang[0]}"'
    if word := next((spot.word for spot in spots if spot.is_slang), None):
        return "colloquial", f'the dictionary has "{word}" as slang'
    if found := sorted(noted & {"idiom", "wordplay", "irony"}):
        return "expressive", f"the brief notes {found[0]}"
    for link in passage.links:
        if link.kind in ("pun", "joke") and link.touches(episode, [sentence.id]):
            return "expressive", f"it is part of a {link.kind} that returns"
    if scene and scene.tone in ("comic", "emotional") and not is_short:
        return "expressive", f"the scene is {scene.tone}"
    if re.search("[!！]", text) and not is_short:
        return "expressive", "it is an exclamation"
    if words > _LONG_WORDS:
        return "long", f"it has {words} words"
    # Time is tight where the source already takes nearly all of it at the source's own speed.
    pace = source.width(text) / source.chars_per_second
    if not is_short and pace > 0.75 * sentence.seconds:
        return "long", f"time is tight: {sentence.max_chars} characters in {sentence.seconds:g} s"
    if is_short:
        return "short", f"it has {words} word{'s' * (words != 1)}"
    return "default", "nothing calls for a specialist"
