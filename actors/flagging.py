"""The router's other task: which lines need the dictionary, the picture or the sound."""

import re
from collections.abc import Sequence

from subtroupe.actors.questions import Model, Spot, SpotQuestion
from subtroupe.actors.tools.kit import HEAR_LINE, SEE_FRAMES
from subtroupe.events.assignments import ChooseRoutes, Passage
from subtroupe.projections.relevance import senses_in
from subtroupe.subtitles.function_words import first_and_second_persons, pointing_words
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.script import Sentence
from subtroupe.subtitles.terms import mentions
from subtroupe.subtitles.words import has_any, keys_in

_POINTING_WORDS = 6  # A longer line mostly says what it points at.
_UNHEARD = re.compile(r"inaudible|indistinct|unintelligible|\?\?\?|\[\?\]|\(\?\)", re.IGNORECASE)


async def spot(
    request: ChooseRoutes, model: Model
) -> tuple[dict[int, list[Spot]], tuple[str, ...]]:
    """The unusual words that memory knows nothing of, and the calls that found them."""
    if request.job.dictionary == "off":
        return {}, ()
    passage = request.passage
    told = await model.ask(SpotQuestion(request.job, request.work, passage))
    known = [term.source for term in (*passage.memory.terms, *passage.memory.idioms)]

    def is_new(word: str) -> bool:
        return not (senses_in(word, passage.memory) or any(mentions(word, k) for k in known))

    found = told.answer.spots if told.answer else {}
    return {n: [s for s in spots if is_new(s.word)] for n, spots in found.items()}, told.calls


def to_look_up(sentence: Sentence, spots: Sequence[Spot], passage: Passage) -> tuple[str, ...]:
    """An ordinary word in a new sense is something that only the brief can notice."""
    text = untagged(sentence.text)
    is_noted = _noted(sentence, passage) & {"slang", "idiom"} and not senses_in(
        text, passage.memory
    )
    return tuple(dict.fromkeys(spot.word for spot in spots)) or (text,) * bool(is_noted)


def evidence_for(
    sentence: Sentence, spots: Sequence[Spot], request: ChooseRoutes
) -> dict[str, str]:
    """By tool, why the text alone may not do."""
    passage, language = request.passage, request.job.source_language
    text, noted = untagged(sentence.text), _noted(sentence, passage)
    is_short = len(keys_in(text)) <= _POINTING_WORDS
    is_unplaced = sentence.id not in passage.speakers
    reasons = {
        SEE_FRAMES: (
            ("it is writing in the picture", sentence.sign),
            ("the brief finds it unclear", noted & {"ambiguity", "context"}),
            ("it points at something", is_short and has_any(text, pointing_words(language))),
            (
                "nothing tells who says it",
                is_unplaced and has_any(text, first_and_second_persons(language)),
            ),
        ),
        HEAR_LINE: (
            ("the subtitle leaves words out", _UNHEARD.search(text)),
            ("it may turn on how it sounds", noted & {"ambiguity", "wordplay"}),
            ("a word of it may be misspelt", any(not spot.is_slang for spot in spots)),
        ),
    }
    firsts = {
        tool: next((why for why, holds in some if holds), "") for tool, some in reasons.items()
    }
    return {tool: why for tool, why in firsts.items() if why}


def _noted(sentence: Sentence, passage: Passage) -> set[str]:
    return {pointer.kind for pointer in passage.pointers if pointer.id == sentence.id}
