"""CC-CEDICT: a line gives the traditional and simplified spellings, the pinyin and the senses."""

import re
from collections.abc import Iterable, Iterator

from subtroupe.actors.dictionary.entry import IDIOMATIC, NEOLOGISM, Entry, Sense
from subtroupe.actors.dictionary.volume import Colophon
from subtroupe.errors import BadInput

# Version 2 of the format doubles the brackets.
LINE = re.compile(r"(\S+) (\S+) \[\[?([^\]]*)\]\]? /(.*)/\s*")
_LABELS = {
    "slang": "slang",
    "Internet": "internet",
    "coll.": "colloquial",
    "neologism": NEOLOGISM,
    "idiom": IDIOMATIC,
    "proverb": "proverb",
    "vulgar": "vulgar",
}
_LABEL = re.compile(rf"\((?:[^()]*[ ,])?({'|'.join(map(re.escape, _LABELS))})(?=[ ,)])")
_VARIANT = re.compile(r"(?:\w+ )?variant of (?:[^|\[\s]+\|)?([^|\[\s,]+)(?:\[[^\]]*\])?")
_COMMONS = re.compile(r"creativecommons\.org/licenses/([a-z-]+)/([\d.]+)")


def read_cedict(lines: Iterable[str], colophon: Colophon, language: str) -> Iterator[Entry]:
    colophon.source, colophon.licence = "CC-CEDICT", "CC BY-SA 4.0"
    for number, line in enumerate(lines, 1):
        if line.startswith("#! license=") and (licence := _COMMONS.search(line)):
            colophon.licence = f"CC {licence[1].upper()} {licence[2]}"
        if line.startswith("#") or not line.strip():
            continue
        if not (found := LINE.fullmatch(line.lstrip())):
            raise BadInput(f"line {number} is not a CC-CEDICT entry")
        traditional, simplified, pinyin, glosses = found.groups()
        yield Entry(
            word=simplified,
            language="zh",
            senses=tuple(map(_sense, glosses.split("/"))),
            reading=pinyin if traditional == simplified else f"{traditional}, {pinyin}",
            forms=(traditional, re.sub(r"[\d :]", "", pinyin)),
        )


def _sense(gloss: str) -> Sense:
    variant = _VARIANT.fullmatch(gloss)
    tags = tuple(dict.fromkeys(_LABELS[label] for label in _LABEL.findall(gloss)))
    return Sense(gloss, tags, lemma=variant[1] if variant else "")
