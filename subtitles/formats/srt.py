"""SubRip."""

import html
import re
from collections.abc import Sequence
from functools import partial

from subtroupe.subtitles.document import Cue, Document, clock
from subtroupe.subtitles.formats.angle_tags import RUBY_TEXT, read_tags
from subtroupe.subtitles.formats.blocks import find_blocks, line_end_of
from subtroupe.subtitles.formats.times import spell_clock
from subtroupe.subtitles.styled import Styled

_MARKUP = re.compile(
    rf"{RUBY_TEXT}|</?(?:[ibuscv]|font|span|ruby|br)(?:[\s./][^<>]*)?>|\{{(?:\\|[a-z]:)[^{{}}]*\}}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|lrm|rlm|#\d{2,6});")
_AT_TOP = re.compile(r"\{\\an[789]")
# SubRip has no escapes, so what a player would take for syntax is swapped for a look-alike.
_SYNTAX = re.compile(
    r"<(?=/?[A-Za-z][^<>]*>|/?(?:[A-Za-z][^<>]*)?$)|\{(?=\\|\w:|$)|\\(?=[Nnh])"  # A tag.
    r"|(?<=[-–—])>|(?<=[-–—] )>|(?<=\d):(?=\d\d?:\d\d?[,.]\d)|(?<=\d):(?=[\d:,. ]+→)"  # Times.
    r"|&(?=#?\w+;)"
)
_LOOK_ALIKES = {"<": "‹", "{": "(", "\\": "⧵", ">": "›", ":": "∶", "&": "＆"}


def parse(text: str) -> Document:
    cues = tuple(
        Cue(
            number,
            block.start_ms,
            block.end_ms,
            read_tags(block, text, _MARKUP, _unescape),
            block.span,
            block.end_span,
            top=bool(_AT_TOP.search(block.body)),
        )
        for number, block in enumerate(find_blocks(text, is_vtt=False), 1)
    )
    return Document(
        "srt", text, cues, partial(_spell, line_end_of(text)), partial(spell_clock, ",")
    )


def compose(cues: Sequence[Cue], language: str) -> str:
    blocks = []
    for cue in cues:
        text = "{\\an8}" * cue.top + _spell("\n", cue.content)
        blocks.append(f"{cue.number}\n{clock(cue.start_ms)} --> {clock(cue.end_ms)}\n{text}\n")
    return "\n".join(blocks)


def _unescape(text: str) -> str:
    text = text.replace("\\N", "\n").replace("\\h", "\u00a0")
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def _spell(line_end: str, content: Styled) -> str:
    return content.render(_escape).replace("\n", line_end)


def _escape(text: str) -> str:
    return _SYNTAX.sub(lambda found: _LOOK_ALIKES[found[0]], text)
