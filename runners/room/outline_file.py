"""The outline as Markdown, for the author to edit."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from markdown_it import MarkdownIt

from subtroupe.actors.guards.junk import visible
from subtroupe.actors.keeping.limits import is_term
from subtroupe.actors.room.outliner import MOST_CHARACTERS, MOST_STORY_CHARS, MOST_TERMS
from subtroupe.errors import BadInput
from subtroupe.events.entries import Gender
from subtroupe.events.story import STAGES, Anchor, Coinage, Outline, Person
from subtroupe.projections.room.pacing import MOST_ANCHORS
from subtroupe.runners.room.markdown import escaped

OUTLINE_FILE = "outline.md"
_CHARACTERS, _TERMS = "characters", "terms"
_NAMED = re.compile(r"(.+?)\s*(?:[:：]\s|：|[:：]$|\s[–—-]\s|$)(.*)")
_GENDER = re.compile(rf"\s*[(（]({'|'.join(get_args(Gender))})[)）]$", re.IGNORECASE)
_HOOK = re.compile(r"(?:^|\s)Hook\s*[:：]\s*", re.IGNORECASE)
_MOST_ITEM_CHARS = 1500


class _Item(NamedTuple):
    line: int
    text: str


def as_markdown(outline: Outline) -> str:
    blocks = [f"# {escaped(outline.title)}", escaped(outline.story), *cast_and_terms(outline)]
    for stage in STAGES:
        anchors = (anchor for anchor in outline.anchors if anchor.stage == stage)
        items = (
            f"- {escaped(a.event)}" + f"\n  - Hook: {escaped(a.hook)}" * bool(a.hook)
            for a in anchors
        )
        blocks += [f"## {stage.title()}", "\n".join(items)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def cast_and_terms(outline: Outline) -> Iterator[str]:
    people = (
        f"- {escaped(p.name)} ({p.gender}): {escaped(p.description)}" for p in outline.characters
    )
    terms = (f"- {escaped(each.term)}: {escaped(each.meaning)}" for each in outline.terms)
    yield from ("## Characters", "\n".join(people), "## Terms", "\n".join(terms))


def read_outline(text: str) -> Outline:
    title, sections = _sections(text)
    anchors = [Anchor(stage, *_anchor(item)) for stage in STAGES for item in sections[stage]]
    story = " ".join(item.text for item in sections[""])
    people = [_person(item) for item in sections[_CHARACTERS]]
    terms = [Coinage(*_named(item)) for item in sections[_TERMS]]
    for problem, holds in (
        ("it needs a title, as in '# The Night Ferry'", not title),
        (f"the story is over {MOST_STORY_CHARS:,} characters", len(story) > MOST_STORY_CHARS),
        (
            f"list 1 to {MOST_CHARACTERS} under '## Characters'",
            not 0 < len(people) <= MOST_CHARACTERS,
        ),
        (f"it has over {MOST_TERMS} terms", len(terms) > MOST_TERMS),
        ("list the ending under '## Resolution'", not sections[STAGES[-1]]),
        (f"it has over {MOST_ANCHORS} anchors", len(anchors) > MOST_ANCHORS),
    ):
        if holds:
            raise BadInput(problem)
    return Outline(title, story, tuple(people), tuple(terms), tuple(anchors))


def _sections(text: str) -> tuple[str, dict[str, list[_Item]]]:
    """An item is a paragraph or a list's entry, with all that is indented below it."""
    sections: dict[str, list[_Item]] = {name: [] for name in ("", _CHARACTERS, _TERMS, *STAGES)}
    title, items, is_new = "", sections[""], True
    tokens = (
        MarkdownIt("commonmark", {"html": False})
        .disable("code")
        .parse(text.lstrip("\ufeff").replace("\u00a0", " "))
    )
    for opener, token in zip([None, *tokens], tokens, strict=False):
        line, words = (token.map or [0])[0] + 1, _words(token)
        is_new |= token.level == (token.type == "list_item_open") and token.nesting == 1
        if token.type == "fence":
            raise BadInput(f"line {line}: an outline has no code blocks")
        if not (opener and words):
            continue
        if opener.type != "heading_open":
            items.append(_Item(line, words) if is_new or not items else _joined(items.pop(), words))
            is_new = False
        elif (name := words.lower().rstrip(":")) in sections:
            items = sections[name]
        elif not title and items is sections[""]:
            title = words
        else:
            known = ", ".join(name.title() for name in sections if name)
            raise BadInput(f"line {line}: {words!r} is no heading of an outline ({known})")
    return title, sections


def _words(token: Any) -> str:
    parts = (" " if each.type.endswith("break") else each.content for each in token.children or ())
    return visible("".join(parts))


def _joined(item: _Item, words: str) -> _Item:
    return _Item(item.line, f"{item.text} {words}")


def _bounded(item: _Item) -> str:
    if len(item.text) > _MOST_ITEM_CHARS:
        raise BadInput(f"line {item.line}: it is over {_MOST_ITEM_CHARS:,} characters")
    return item.text


def _anchor(item: _Item) -> tuple[str, str]:
    event, hook = [*_HOOK.split(_bounded(item), 1), ""][:2]
    if not event:
        raise BadInput(f"line {item.line}: indent a hook below its event")
    return event, hook


def _named(item: _Item) -> tuple[str, str]:
    found = _NAMED.fullmatch(_bounded(item))
    if not (found and is_term(_GENDER.sub("", found[1]))):
        raise BadInput(f"line {item.line}: write it as '- Name: description'")
    return found[1], found[2].strip()


def _person(item: _Item) -> Person:
    name, description = _named(item)
    gender: Any = found[1].lower() if (found := _GENDER.search(name)) else "unknown"
    return Person(_GENDER.sub("", name), gender, description)
