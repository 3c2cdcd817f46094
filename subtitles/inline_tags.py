"""How markup inside a sentence is shown to a model: `<i>`, `<b>`, `<u>`, or `<m1>` for the rest.

A model never sees or writes a file's own markup. Its tags are looked up in the sentence's table,
and anything else that it writes is text.
"""

import re
from collections.abc import Mapping
from functools import partial

from subtroupe.subtitles.styled import LOOKS, Mark, Marks, Styled

TAG = re.compile(r"<(/?)([ibu]|m\d+)>")
_QUOTED_TAG = re.compile(r"‹(/?(?:[ibu]|m\d+))›")  # Dialogue that only looks like a tag.
_quoted = partial(TAG.sub, r"‹\1\2›")


def to_tagged(styled: Styled) -> tuple[str, dict[str, Mark]]:
    """Returns the tagged text and the table from tag names back to the file's markup."""
    if not any(styled.marks):
        return _quoted(styled.text), {}
    runs = list(styled.runs())
    names: dict[Mark, str] = {}
    for mark in dict.fromkeys(mark for _, stack in runs for mark in stack):
        is_simple = mark.kind in LOOKS and mark.kind not in names.values()
        names[mark] = mark.kind if is_simple else f"m{len(names) + 1}"
    shown = Styled.of_runs(
        (text, tuple(tag_mark(names[mark]) for mark in stack)) for text, stack in runs
    )
    return shown.render(_quoted), {name: mark for mark, name in names.items()}


def from_tagged(tagged: str, table: Mapping[str, Mark] | None = None) -> Styled:
    """Reads tags back. With a table, they become the file's markup and unknown ones are dropped."""
    runs: list[tuple[str, Marks]] = []
    stack: Marks = ()
    position = 0
    for tag in TAG.finditer(tagged):
        runs.append((tagged[position : tag.start()], stack))
        position = tag.end()
        mark = tag_mark(tag[2]) if table is None else table.get(tag[2])
        stack = tuple(other for other in stack if other != mark)
        if mark and not tag[1]:
            stack += (mark,)
    runs.append((tagged[position:], stack))
    styled = Styled.of_runs(runs)
    return styled if table is None else Styled(_QUOTED_TAG.sub(r"<\1>", styled.text), styled.marks)


def tag_mark(name: str) -> Mark:
    return Mark(f"<{name}>", f"</{name}>")


def untagged(tagged: str) -> str:
    return TAG.sub("", tagged)
