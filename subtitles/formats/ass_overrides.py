"""ASS override blocks as marks.

A block changes the style from there on, where a mark encloses words. So a block that restores an
earlier style closes a mark, and any other opens one, with a closing worked out to undo it. The
words can then change places and each still look as it did.
"""

import re

from subtroupe.subtitles.styled import LOOKS, Builder, Kind, Mark, Styled

# A drawing's commands stand between blocks, but are no more text than the blocks are.
_BLOCK = r"\{(?=[^{}]*+\})(?:[^{}]*?\\p[1-9][^{}]*\}[^{]*|[^{}]*\})"
_BLOCKS = re.compile(rf"(?:{_BLOCK})+")
# Hard spaces and breaks at either end are there to push the text about.
_LEAD = re.compile(rf"(?:{_BLOCK}|\\[Nnh]|\s)*")
_PADDING = re.compile(r"(?:[Nnh]\\|\s)*")  # Matched on reversed text.
_TAG = re.compile(
    r"\\(fscx|fscy|fsp|fs|fn|fe|fr[xyz]?|fa[xy]|fade?|[xy]?bord|[xy]?shad|blur|be|alpha|an|[1-4][ac]"
    r"|i?clip|pos|move|org|pbo|[abcipqrstu])(\((?:[^()]|\([^()]*\))*\)?|[^\\}]*)"
)
_WHOLE_LINE = frozenset({"a", "an", "clip", "fad", "fade", "iclip", "move", "org", "pos", "q"})
_SWITCHES = frozenset("bisu")
_SAME_TAG = {"c": "1c", "fr": "frz"}
_SWITCH_ON = re.compile(r"\{\\([biu])1\}")

Style = dict[str, str]  # The overrides in force, by tag.


def read_overrides(raw: str) -> tuple[Styled, int]:
    """The text, and how much of `raw` it stands for. What is left over follows the last word."""
    lead = _LEAD.match(raw)
    start = lead.end() if lead else 0
    if start == len(raw):
        return Styled.plain(""), 0
    if "{" not in raw[start:]:
        end = _unpadded(raw, len(raw))
        marks = (Mark(raw[:start], kind=_kind(raw[:start])),) if start else ()
        return Styled.plain(_unescape(raw[start:end]), marks), end

    reader, position = _Reader(), start
    if start:
        reader.block(raw[:start], is_first=True)
    end = _unpadded(raw, len(raw))
    for blocks in _BLOCKS.finditer(raw, start):
        is_last = blocks.end() >= end
        if is_last and not reader.undoes(blocks[0]):
            end = _unpadded(raw, blocks.start())
            break
        reader.builder.add(_unescape(raw[position : blocks.start()]))
        reader.block(blocks[0])
        position, end = blocks.end(), max(end, blocks.end())
    reader.builder.add(_unescape(raw[position:end]))
    comments = (Mark("", reader.comments),) if reader.comments else ()
    return reader.builder.build().within(comments), max(end, position)


class _Reader:
    def __init__(self) -> None:
        self.builder = Builder()
        self.comments = ""  # They belong to no word, so they move to the end of the line.
        self._styles: list[Style] = [{}]  # One more for each mark that is open.
        self._usual: dict[str, str] = {}  # A switch's first use shows what the style has.

    def undoes(self, raw: str) -> bool:
        style = self._after(raw)
        return style != self._styles[-1] and style in self._styles

    def block(self, raw: str, *, is_first: bool = False) -> None:
        style = self._after(raw)
        if self.undoes(raw):
            while self._styles[-1] != style:
                self._styles.pop()
                self.builder.close(closing=raw if self._styles[-1] == style else None)
        elif "\\" in raw or is_first:
            undo = self._undo(style, self._styles[-1])
            self.builder.open(Mark(raw, undo, _kind(raw), open_ended=True))
            self._styles.append(style)
        else:
            self.comments += raw

    def _after(self, raw: str) -> Style:
        style = dict(self._styles[-1])
        for name, value in _TAG.findall(raw):
            name, value = _SAME_TAG.get(name, name), value.strip()
            if name == "r":
                style = {tag: style[tag] for tag in style if tag in _WHOLE_LINE}
            elif name == "t":
                value = style.get("t", "") + "\\t" * ("t" in style) + value
            elif name in _SWITCHES and value:
                usual = self._usual.setdefault(name, "1" if value == "0" else "0")
                value *= value != usual
            style.pop(name, None)
            if value and name != "p":
                style[name] = value
        return style

    def _undo(self, style: Style, earlier: Style) -> str:
        changed = [t for t in style | earlier if style.get(t) != earlier.get(t)]
        if "r" in changed or "t" in changed:
            tags = {"r": ""} | {t: v for t, v in earlier.items() if t not in _WHOLE_LINE}
        else:
            tags = {t: earlier.get(t) or self._usual.get(t, "") for t in changed}
        spelled = "".join(f"\\{t}{value}" for t, value in tags.items() if t not in _WHOLE_LINE)
        return f"{{{spelled}}}" if spelled else ""


def _kind(raw: str) -> Kind:
    switch = _SWITCH_ON.fullmatch(raw)
    return LOOKS[switch[1]] if switch else ""


def _unpadded(raw: str, end: int) -> int:
    padding = _PADDING.match(raw[:end][::-1])
    return end - (padding.end() if padding else 0)


def _unescape(text: str) -> str:
    return text.replace("\\N", "\n").replace("\\n", "\n").replace("\\h", "\u00a0")
