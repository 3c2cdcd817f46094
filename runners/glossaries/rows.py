"""An entry of memory as one row of a table, and back."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches

import msgspec

from subtroupe.actors.guards.junk import visible
from subtroupe.errors import BadInput
from subtroupe.events.digest import digest
from subtroupe.events.entries import (
    Address,
    Ban,
    Character,
    Entry,
    Evidence,
    Fact,
    Form,
    Gender,
    Idiom,
    Term,
)
from subtroupe.projections.users_word import INSTRUCTIONS

TERM, KEEP, FORBIDDEN, CHARACTER = "term", "keep", "forbidden", "character"
ADDRESS, FACT, IDIOM = "address", "fact", "idiom"
KINDS = (TERM, KEEP, FORBIDDEN, CHARACTER, ADDRESS, FACT, IDIOM, INSTRUCTIONS)
MOST_TERM_CHARS, MOST_NOTE_CHARS = 200, 2000

_KINDS_BY_NAME = {
    **{kind: kind for kind in KINDS},
    **dict.fromkeys(
        (
            "keep as is",
            "keep as it is",
            "as is",
            "do not translate",
            "dnt",
            "don't translate",
            "untranslated",
        ),
        KEEP,
    ),
    **dict.fromkeys(
        ("avoid", "ban", "banned", "deprecated", "do not use", "forbid", "never", "prohibited"),
        FORBIDDEN,
    ),
    "person": CHARACTER,
    "instruction": INSTRUCTIONS,
}
_GENDERS: dict[str, Gender] = {
    **dict.fromkeys(("f", "female", "feminine", "she", "woman"), "female"),
    **dict.fromkeys(("m", "male", "masculine", "he", "man"), "male"),
    **dict.fromkeys(("other", "non-binary", "nonbinary", "they", "x"), "other"),
    **dict.fromkeys(("", "unknown", "?"), "unknown"),
}
_FORMS: dict[str, Form] = {"formal": "formal", "informal": "informal"}
_PLACE = re.compile(r"(?P<episode>.*?)(?:(?::\s*|,?\s+cue\s+)(?P<cue>\d{1,6}))?", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:s?(\d{1,4})[ex]|e)?(\d{1,4})", re.IGNORECASE)


class Row(msgspec.Struct, frozen=True):
    kind: str
    source: str
    target: str = ""
    note: str = ""
    gender: str = ""
    aliases: str = ""  # With semicolons between them.
    since: str = ""  # An episode, and perhaps a cue: S01E03:32.
    origin: str = ""
    uses: int = 0
    seal: str = ""  # In an export: shows whether the row has been edited since.

    def seal_for(self, scope: str) -> str:
        said = self.kind, self.source, self.target, self.note, self.gender, self.aliases, self.since
        return f"x{digest(scope, said)[:7]}"  # With a letter, or a sheet may take it for a number.


def kind_named(name: str) -> str:
    """People sort terms into kinds of their own, but a misspelt ban must not become a term."""
    name = " ".join(re.split(r"[\s_-]+", name.casefold().replace("’", "'"))).strip()
    if kind := _KINDS_BY_NAME.get(name) or _KINDS_BY_NAME.get(name.rstrip("s.")):
        return kind
    if near := get_close_matches(name, _KINDS_BY_NAME, 1, 0.8):
        raise BadInput(f"the kind {name!r} is not known; is it {_KINDS_BY_NAME[near[0]]!r}?")
    return TERM


def place_named(text: str) -> tuple[str, int]:
    """An episode and a cue, from such spellings as s1e3:32 and 1x03."""
    place = _PLACE.fullmatch(" ".join(text.split()))
    assert place
    numbered = _NUMBERED.fullmatch(place["episode"])
    episode = f"S{int(numbered[1] or 1):02}E{int(numbered[2]):02}" if numbered else place["episode"]
    return episode, int(place["cue"] or 0)


def entries_of(row: Row, origin: str) -> Iterator[Entry]:
    source, target, note = _word(row.source), _word(row.target), visible(row.note)
    if max(len(source), len(target)) > MOST_TERM_CHARS or len(note) > MOST_NOTE_CHARS:
        raise BadInput(
            f"a term may have {MOST_TERM_CHARS} characters, and a note {MOST_NOTE_CHARS}"
        )
    # A rendering holds for the whole series, and what the story tells from its place onward.
    always, since = Evidence("", 0, origin), Evidence(*place_named(row.since), origin)
    if row.kind == FORBIDDEN:
        yield Ban(source, target, note, always) if target else Ban("", source, note, always)
    elif not source:
        raise BadInput("it has no source")
    elif row.kind == ADDRESS:
        people = re.split(r"\s*(?:-?>|→)\s*|\s+to\s+", source)
        if len(people) != 2 or not all(people) or target.lower() not in _FORMS:
            raise BadInput("an address takes a source such as Pim > Odile, and formal or informal")
        yield Address(people[0], people[1], _FORMS[target.lower()], since)
    elif row.kind == FACT:
        yield Fact(source, note or target, since)
    elif row.kind == IDIOM:
        yield Idiom(source, target, note, always)
    else:
        if row.kind == CHARACTER:
            aliases = tuple(filter(None, map(_word, re.split("[;,|]", row.aliases))))
            yield Character(source, _gender(row.gender), note, since, aliases)
        if target or row.kind == KEEP:
            rendering = source if row.kind == KEEP else target
            yield Term(source, rendering, "" if row.kind == CHARACTER else note, always)


def row_of(entry: Entry, uses: int = 0) -> Row:
    match entry:
        case Character():
            row = Row(
                CHARACTER, entry.name, "", entry.voice, entry.gender, "; ".join(entry.aliases)
            )
        case Address():
            row = Row(ADDRESS, f"{entry.speaker} > {entry.listener}", entry.form)
        case Fact():
            row = Row(FACT, entry.subject, "", entry.text)
        case Term():
            kind = {Ban: FORBIDDEN, Idiom: IDIOM}.get(type(entry), TERM)
            row = Row(kind, entry.source, entry.target, entry.note)
    at = entry.evidence
    since = at.episode + f":{at.cue}" * bool(at.cue)
    return msgspec.structs.replace(row, since=since, origin=at.origin, uses=uses)


def _gender(name: str) -> Gender:
    if (gender := _GENDERS.get(name.strip().casefold())) is None:
        raise BadInput(f"the gender {name!r} is not female, male, other or unknown")
    return gender


def _word(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(visible(text).split()))
