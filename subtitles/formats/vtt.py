"""WebVTT."""

import html
import re
from collections.abc import Sequence
from functools import partial

from subtroupe.subtitles.document import Cue, Document, clock
from subtroupe.subtitles.formats.angle_tags import RUBY_TEXT, read_tags
from subtroupe.subtitles.formats.blocks import find_blocks, line_end_of
from subtroupe.subtitles.formats.times import spell_clock
from subtroupe.subtitles.styled import Styled

_MARKUP = re.compile(rf"{RUBY_TEXT}|</?[A-Za-z][^<>]*>|<[\d:.]{{5,}}>|\{{\\an\d\}}")
_LANGUAGE = re.compile(r"[\r\n]Language: *([\w-]+)")
_AT_TOP = re.compile(r"\bline:(?:[0-3](?![\d.%])|[0-3]?\d(?:\.\d+)?%)")
# Players take these for syntax, though the format does not.
_LOOSE_SYNTAX = re.compile(
    r"\{(?=\\|$)|(?<=\d):(?=[\d:,. ]+(?:[-–—]+ ?&gt;|→)|\d\d?(?::\d\d?)?[,.]\d\d)"
)


def parse(text: str) -> Document:
    cues = tuple(
        Cue(
            number,
            block.start_ms,
            block.end_ms,
            read_tags(block, text, _MARKUP, html.unescape),
            block.span,
            block.end_span,
            style=block.settings.partition("region:")[2].partition(" ")[0],
            top=bool(_AT_TOP.search(block.settings)),
        )
        for number, block in enumerate(find_blocks(text, is_vtt=True), 1)
    )
    declared = _LANGUAGE.search(text, 0, cues[0].span[0]) if cues else None
    return Document(
        "vtt",
        text,
        cues,
        partial(_spell, line_end_of(text)),
        partial(spell_clock, "."),
        declared[1] if declared else "",
        (declared.span(1),) if declared else (),
    )


def compose(cues: Sequence[Cue], language: str) -> str:
    blocks = ["WEBVTT\n"]
    for cue in cues:
        timing = f"{clock(cue.start_ms, '.')} --> {clock(cue.end_ms, '.')}" + " line:0" * cue.top
        voice = f"<v {_escape(cue.speaker)}>" if cue.speaker else ""
        text = _spell("\n", cue.content)
        blocks.append(f"{timing}\n{voice}{text}\n")
    return "\n".join(blocks)


def _spell(line_end: str, content: Styled) -> str:
    return content.render(_escape).replace("\n", line_end)


def _escape(text: str) -> str:
    return _LOOSE_SYNTAX.sub(lambda found: f"&#{ord(found[0])};", html.escape(text, quote=False))
