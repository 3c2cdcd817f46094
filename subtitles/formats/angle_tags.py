"""The HTML-like tags of SubRip and WebVTT, which people leave open or close out of order."""

import html
import re
from collections.abc import Callable

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import line_at
from subtroupe.subtitles.formats.blocks import Block
from subtroupe.subtitles.styled import LOOKS, Builder, Kind, Mark, Styled

Unescape = Callable[[str], str]

_NAME = re.compile(r"<(/?)([A-Za-z]+)")
_VOICE = re.compile(r"<v(?:\.\S*)?\s+(.*)>", re.DOTALL)
# A reading is copied, so it is taken as part of the tag that closes the ruby.
RUBY_TEXT = r"(?:<r[pt][^<>]*>[^<>]*(?:</r[pt]>)?)+"


def read_tags(block: Block, text: str, markup: re.Pattern[str], unescape: Unescape) -> Styled:
    if "<" not in block.body and "{" not in block.body:
        return Styled.plain(unescape(block.body))
    try:
        return _read(block.body, markup, unescape)
    except BadInput as error:
        raise BadInput(f"line {line_at(text, block.span[0])}: {error}") from None


def _read(raw: str, markup: re.Pattern[str], unescape: Unescape) -> Styled:
    builder, position, readings = Builder(), 0, ""
    for found in markup.finditer(raw):
        builder.add(unescape(raw[position : found.start()]))
        position, tag = found.end(), found[0]
        named = _NAME.match(tag)
        name = named[2].lower() if named else ""
        if not named:  # An override such as {\an8}, or a time stamp.
            if tag[0] == "<":
                _close_last(builder, lambda mark: mark.kind == "timed")
            builder.open(Mark(tag, kind="timed" if tag[0] == "<" else ""))
        elif name == "br":
            builder.add("\n")
        elif name in ("rt", "rp"):
            readings += tag
        elif named[1]:
            _close_last(builder, _closed_by(name), readings * (name == "ruby") + tag)
            readings *= name != "ruby"
        elif name == "v":
            _close_last(builder, _closed_by("v"))
            voice = _VOICE.match(tag)
            builder.open(Mark(tag, "</v>", "", html.unescape(voice[1]) if voice else "", True))
        else:
            builder.open(Mark(tag, f"</{named[2]}>", LOOKS.get(name, "")))
    builder.add(unescape(raw[position:]))
    if readings:
        _close_last(builder, _closed_by("ruby"), f"{readings}</ruby>")
    styled = builder.build()
    # An override with no text after it, such as a final {\an8}, applies to the whole cue.
    last = styled.strip().marks[-1:] or [()]
    late = (mark for mark in builder.in_force if mark.opening[0] == "{" and mark not in last[0])
    return styled.within(tuple(late))


def emphasis(kind: Kind) -> Mark:
    return Mark(f"<{kind}>", f"</{kind}>", kind)


def _closed_by(name: str) -> Callable[[Mark], bool]:
    return lambda mark: mark.closing.lower() == f"</{name}>"


def _close_last(
    builder: Builder, is_wanted: Callable[[Mark], bool], closing: str | None = None
) -> None:
    if depths := [depth for depth, mark in enumerate(builder.in_force) if is_wanted(mark)]:
        builder.close(depths[-1], closing)
