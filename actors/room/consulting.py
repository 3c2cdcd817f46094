"""How a role of the room asks its model, and how it checks a quotation."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from subtroupe.actors.asking import ask_whole
from subtroupe.actors.gateway.calls import TOO_LONG
from subtroupe.actors.gateway.chat.fields import present
from subtroupe.actors.guards.junk import visible
from subtroupe.actors.questions import Answer, Consultation, Model
from subtroupe.events.room import Stumbled
from subtroupe.events.room_orders import RoomOrder
from subtroupe.events.stored import Decision
from subtroupe.events.story import Outline, Quote
from subtroupe.subtitles.corrections import letters_of
from subtroupe.subtitles.languages import language_name

D = TypeVar("D", bound=Decision)
Fields = dict[str, Any]

_TRIES = 3
_MOST_CHARS = 600
_LEAST_QUOTED_BYTES = 8


class Unusable(Exception):
    """Its message goes to the model, with the request, on the next try."""


class Member:
    def __init__(self, model: Model) -> None:
        self._model = model

    async def _consult(
        self,
        order: RoomOrder[Any],
        task: str,
        fields: Fields,
        answer: type[Answer],
        read: Callable[[Answer], D],
        reply_tokens: int,
        quibble: Callable[[D], str] = lambda decision: "",
    ) -> D | Stumbled:
        """`task` names its prompt. A `quibble` is worth one more try, but not a stop."""
        quibbles = [quibble]

        def fault_in(told: Answer) -> str:
            try:
                decision = read(told)
            except Unusable as fault:
                quibbles.clear()
                return str(fault)
            return quibbles.pop()(decision) if quibbles else ""

        language = order.job.norms.language
        heading = {"task": task, "language": f"{language_name(language)} [{language}]"}
        plain = heading | msgspec.to_builtins(present(**fields), str_keys=True)
        lists = {name: list(v) if isinstance(v, tuple) else v for name, v in plain.items()}
        question = Consultation(order.job, order.work, ("room", task), lists, answer, reply_tokens)
        told = await ask_whole(self._model, question, fault_in, (TOO_LONG,), _TRIES)
        decision = Stumbled(order.work, told.failure) if told.answer is None else read(told.answer)
        return replace(decision, causes=order.causes + told.calls)


def clean(text: str, most: int = _MOST_CHARS) -> str:
    """One line, and bounded, since it goes into many later requests."""
    return visible(text)[:most].strip()


def as_mark(number: float) -> float:
    """From a mark out of 10."""
    if not 0 <= number <= 10:
        raise Unusable("a mark is not from 0 to 10")
    return round(number / 10, 3)


def setting_of(outline: Outline) -> Fields:
    return {"title": outline.title, "story": outline.story, "characters": outline.characters}


def quoted(words: str, lines: Sequence[str]) -> Quote | None:
    """Where a script has these words, whatever their case and punctuation. They may span lines."""
    wanted, letters = letters_of(words), [letters_of(line) for line in lines]
    if wanted and wanted in letters:
        return Quote(clean(words), letters.index(wanted))
    at = "".join(letters).find(wanted)
    if at < 0 or len(wanted.encode()) < _LEAST_QUOTED_BYTES:
        return None
    for number, line in enumerate(letters):
        if (at := at - len(line)) < 0:
            return Quote(clean(words), number)
    return None
