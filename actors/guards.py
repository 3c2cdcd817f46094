"""What may never reach a file, whichever role's model wrote it."""

import re
import unicodedata
from collections.abc import Sequence

from subtroupe.actors.asking import only_item
from subtroupe.actors.questions import Line
from subtroupe.events.assignments import Job, Passage
from subtroupe.events.values import Rejection
from subtroupe.subtitles.inline_tags import TAG, untagged
from subtroupe.subtitles.languages import base_language

_SYNTAX = re.compile(r"</?[A-Za-z][^<>]*>|\{\\|-->|\\u[0-9a-fA-F]{4}|\\[nN]|```|\ufffd")
_LOOP = re.compile(r"(.{2,40}?)(?:\W*\1){4}")
_CHATTER = re.compile(
    r"(?:sure|certainly|of course|okay)\W+here|here(?:'s| is| are| you go)\b.{0,40}:"
    r"|translation\s*:|as an ai\b|i(?:'m sorry, but i)? (?:cannot|can't) (?:translate|help|assist)",
    re.IGNORECASE,
)
_ECHO_WORDS = 3  # Fewer ordinary words than this may well be the same in both languages.


def read_line(lines: Sequence[Line], number: int, passage: Passage, job: Job) -> str | Rejection:
    """One sentence's text out of a reply, tidied, or the reason why it cannot be used."""
    line = only_item(lines, number)
    if isinstance(line, Rejection):
        return line
    text, source = tidy(line.text), passage.sentence(number).text
    fault = find_fault(source, text, job) or _repetition(lines, line, passage)
    return Rejection(number, fault, text[:300]) if fault else text


def tidy(text: str) -> str:
    """One line with no control characters. Breaks and speakers' dashes are added later, in code."""
    text = re.sub(r"[^\S\u00a0\u202f\u3000]+", " ", text)
    visible = "".join(char for char in text if unicodedata.category(char) != "Cc")
    return re.sub(r"^[-–—] ", "", visible.strip())


def find_fault(source: str, text: str, job: Job) -> str | None:
    plain_source, plain = untagged(source), untagged(text)
    if not any(char.isalnum() for char in plain):
        return "it is blank"
    if len(plain.encode()) > 4 * len(plain_source.encode()) + 60:
        return "it is far longer than its source"
    if set(_SYNTAX.findall(plain)) - set(_SYNTAX.findall(plain_source)):
        return "it has markup or escapes of its own"
    if set(TAG.findall(text)) - set(TAG.findall(source)):
        return "it has tags that its source lacks"
    if _loops(plain) and not _loops(plain_source, least=2):
        return "it repeats itself"
    if _CHATTER.match(plain) and not _CHATTER.match(plain_source) and not _into_english(job):
        return "it talks about the task"
    if _is_echo(plain_source, plain) and base_language(job.source_language) != _target(job):
        return "it is the source, untranslated"
    return None


def _target(job: Job) -> str:
    return base_language(job.norms.language)


def _into_english(job: Job) -> bool:
    return _target(job) == "en"


def _loops(text: str, least: int = 4) -> bool:
    pattern = _LOOP.pattern.replace("{4}", f"{{{least}}}")
    return any(
        sum(char.isalpha() for char in set(found[1])) > 1
        for found in re.finditer(pattern, text.casefold())
    )


def _is_echo(source: str, text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", source)
    if [word.casefold() for word in words] != re.findall(r"[^\W\d_]+", text.casefold()):
        return False
    # Capitalised words may be names; a script without capitals is measured by its letters.
    ordinary = {word for word in words[1:] if not word.istitle()} | {*words[:1]}
    uncased = sum(char.lower() == char.upper() for word in words for char in word)
    return len(ordinary) >= _ECHO_WORDS or uncased >= 4 * _ECHO_WORDS


def _repetition(lines: Sequence[Line], line: Line, passage: Passage) -> str | None:
    """A model that has lost its place gives one translation for several sentences."""
    sources = {sentence.id: sentence.text for sentence in passage.sentences}
    words = set(re.findall(r"\w+", sources[line.id].casefold()))
    for other in lines:
        if other.id != line.id and other.text == line.text and len(line.text) > 25:
            other_words = set(re.findall(r"\w+", sources.get(other.id, "").casefold()))
            if other_words and len(words & other_words) < len(words | other_words) / 2:
                return "the reply gave the same text for another sentence"
    return None
