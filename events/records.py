"""Events as rows of the log: JSON bodies, long texts set aside by hash, and upgrades on read."""

import re
from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.catalogue import KINDS
from subtroupe.events.digest import digest, digest_text
from subtroupe.events.stored import (
    Called,
    Decision,
    EpisodeLocked,
    EpisodeStarted,
    Event,
    LearningStarted,
    Reviewed,
    ScoringStarted,
    TranslationImported,
    WordsStarted,
    tag_of,
)

LOG_FORMAT = 1
LONG_TEXT_CHARS = 1000
# Quotes inside a JSON string are escaped, so no text can pass for a reference.
TEXT_REFERENCE = re.compile(r'\{"\$text":"([0-9a-f]{32})"\}')

Body = dict[str, Any]
# (tag, version) -> the step that lifts a body to the next version.
UPGRADES: dict[tuple[str, int], Callable[[Body], Body]] = {}

_VERSIONS = {tag_of(kind): kind.version for kind in KINDS}
_DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(reduce(or_, KINDS))


class Record(NamedTuple):
    """An event that is ready for the log."""

    id: str
    type: str
    version: int
    episode: str
    language: str
    take: str
    body: str
    texts: dict[str, str]


class Row(NamedTuple):
    """An event in the log. Its hash covers its other columns and the row before it."""

    seq: int
    id: str
    type: str
    version: int
    episode: str
    language: str
    take: str
    recorded_at: str
    body: str
    hash: str

    def hash_after(self, previous_hash: str) -> str:
        return digest(previous_hash, *self[:-1])


COLUMNS = ", ".join(Row._fields)


def to_record(event: Event, take: str = "") -> Record:
    texts: dict[str, str] = {}
    body = msgspec.json.encode(_set_aside(msgspec.to_builtins(event), texts)).decode()
    episode = language = ""
    if isinstance(event, Decision | Called):
        episode, language = event.work.episode, event.work.language
    elif isinstance(
        event, EpisodeStarted | ScoringStarted | Reviewed | EpisodeLocked | TranslationImported
    ):
        episode, language = event.episode, event.language
    elif isinstance(event, LearningStarted | WordsStarted):
        language = event.language
    return Record(
        event.id, tag_of(type(event)), event.version, episode, language, take, body, texts
    )


def to_event(tag: str, version: int, body: str, texts: Mapping[str, str]) -> Event:
    """Raises KeyError or msgspec.DecodeError for a row that has been damaged."""
    if version > _VERSIONS.get(tag, 0):
        raise BadInput(f"the log has an event ({tag}, version {version}) from a newer subtroupe")
    body = TEXT_REFERENCE.sub(lambda found: msgspec.json.encode(texts[found[1]]).decode(), body)
    for old in range(version, _VERSIONS[tag]):
        body = msgspec.json.encode(UPGRADES[tag, old](msgspec.json.decode(body))).decode()
    return _DECODER.decode(body)


def _set_aside(value: Any, texts: dict[str, str]) -> Any:
    if isinstance(value, str) and len(value) >= LONG_TEXT_CHARS:
        name = digest_text(value)
        texts[name] = value
        return {"$text": name}
    if isinstance(value, dict):
        return {key: _set_aside(item, texts) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_set_aside(item, texts) for item in value]
    return value
