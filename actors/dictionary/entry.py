"""An entry, whichever dictionary it comes from. Its fields are a stored format."""

from collections.abc import Iterator
from enum import IntEnum

from subtroupe.events.value import Value

MOST_RESULTS, MOST_RESULT_CHARS = 5, 2000
NEOLOGISM, IDIOMATIC = "neologism", "idiomatic"
IDIOM_TAGS = frozenset({IDIOMATIC, "proverb"})
_INFORMAL = {"slang", "internet", "colloquial", "informal", "vulgar", "euphemistic", "jargon"}
_MOST_ETYMOLOGY_CHARS = 300
_KIN = {"bs": "sh", "cmn": "zh", "fil": "tl", "hr": "sh", "nb": "no", "sr": "sh"}


def filed_under(language: str) -> str:
    """A dictionary knows no regions, and files some languages together."""
    base = language.partition("-")[0]
    return _KIN.get(base, base)


class Usage(Value, frozen=True):
    text: str
    translation: str = ""
    spelled: str = ""  # The headword, as the text has it.
    spans: tuple[str, ...] = ()  # What renders it in the translation.


class Sense(Value, frozen=True):
    gloss: str
    tags: tuple[str, ...] = ()
    examples: tuple[Usage, ...] = ()
    lemma: str = ""  # If it only says what this is a form of.

    @property
    def is_marked(self) -> bool:
        return any(tag in _INFORMAL or tag in IDIOM_TAGS or tag == NEOLOGISM for tag in self.tags)


class Register(IntEnum):
    """How likely a translator is to be after an entry."""

    FORM = 0
    PLAIN = 1
    PARTLY_MARKED = 2
    MARKED = 3
    USERS = 4


class Entry(Value, frozen=True):
    word: str
    language: str  # Empty, in a user's list that names none.
    senses: tuple[Sense, ...]
    pos: str = ""
    reading: str = ""
    etymology: str = ""
    forms: tuple[str, ...] = ()
    translations: dict[str, tuple[str, ...]] = {}
    source: str = ""
    licence: str = ""

    @property
    def register(self) -> Register:
        marked = sum(sense.is_marked for sense in self.senses)
        if marked:
            return Register.MARKED if marked == len(self.senses) else Register.PARTLY_MARKED
        return Register.FORM if all(sense.lemma for sense in self.senses) else Register.PLAIN

    @property
    def is_idiom(self) -> bool:
        return any(not IDIOM_TAGS.isdisjoint(sense.tags) for sense in self.senses)

    def renderings_in(self, language: str) -> tuple[str, ...]:
        """A user's list may have some for no language in particular."""
        return self.translations.get(filed_under(language)) or self.translations.get("", ())

    def text(self, into: str = "") -> str:
        """What a model is shown and what is embedded. An example could give an answer away."""
        text = "\n".join(self._lines(into))
        return text if len(text) <= MOST_RESULT_CHARS else f"{text[: MOST_RESULT_CHARS - 1]}…"

    def _lines(self, into: str) -> Iterator[str]:
        yield (
            self.word + f" [{self.reading}]" * bool(self.reading) + f", {self.pos}" * bool(self.pos)
        )
        if renderings := self.renderings_in(into):
            yield f"{into or 'translation'}: {'; '.join(renderings)}"
        # Slang comes last in a dictionary, which is where a long entry is cut off.
        for sense in sorted(self.senses, key=lambda sense: not sense.is_marked):
            if not sense.gloss:
                continue
            tags = [tag for tag in sense.tags if f"({tag}" not in sense.gloss]
            yield "- " + f"({', '.join(tags)}) " * bool(tags) + sense.gloss
        if self.etymology:
            yield f"Origin: {self.etymology[:_MOST_ETYMOLOGY_CHARS]}"
