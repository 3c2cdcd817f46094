"""TTML, with its profiles IMSC, EBU-TT-D and DFXP. Each `p` is a cue."""

import html
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import Cue, Document, clock, line_at
from subtroupe.subtitles.formats.ttml_spans import Styles, read_paragraph
from subtroupe.subtitles.formats.ttml_times import Rates
from subtroupe.subtitles.formats.xml_tree import Element, read_tree
from subtroupe.subtitles.styled import Kind, Mark, Styled

_ENCODING = re.compile(r"""[\s\ufeff]*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf-8))([^"']+)""")
_PREFIX = re.compile(r"<([\w.-]+:)?p[\s>/]")
_UNENDING_MS = 7000  # For the reading time of a cue that the file never ends.
_LOOKS = {"i": 'fontStyle="italic"', "b": 'fontWeight="bold"', "u": 'textDecoration="underline"'}
_NAMESPACES = 'xmlns="http://www.w3.org/ns/ttml" xmlns:tts="http://www.w3.org/ns/ttml#styling"'
_NEW_FILE = """<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:tts="http://www.w3.org/ns/ttml#styling"
    xmlns:ttp="http://www.w3.org/ns/ttml#parameter" xml:lang="{language}"
    ttp:profile="http://www.w3.org/ns/ttml/profile/imsc1/text">
  <head>
    <layout>
      <region xml:id="top" tts:origin="10% 5%" tts:extent="80% 40%" tts:displayAlign="before"/>
      <region xml:id="bottom" tts:origin="10% 55%" tts:extent="80% 40%" tts:displayAlign="after"/>
    </layout>
  </head>
  <body tts:textAlign="center">
    <div>
{paragraphs}    </div>
  </body>
</tt>
"""


class _Inherited(NamedTuple):
    """What an element passes down to those in it."""

    begin_ms: int = 0
    end_ms: int | None = None
    in_sequence: bool = False
    attributes: dict[str, str] = {}  # noqa: RUF012


def parse(text: str) -> Document:
    root = read_tree(text)
    if root.name != "tt":
        raise BadInput(f"this XML file is not TTML: its root is <{root.name}>, not <tt>")
    try:
        rates = Rates(root.attributes)
    except (ValueError, ZeroDivisionError):
        raise BadInput(f"line {line_at(text, root.start)}: cannot read the frame rate") from None
    reader = _Reader(text, root, rates)
    reader.visit(root, _Inherited(), 0)
    if not reader.cues and re.search("backgroundImage|<(?:\\w+:)?image", text):
        raise BadInput("its subtitles are pictures; turn them into text with an OCR tool first")
    prefix, encoding = _PREFIX.search(text), _ENCODING.match(text)
    return Document(
        "ttml",
        text,
        tuple(reader.cues),
        partial(_spell, f"<{prefix[1] or ''}br/>" if prefix else "<br/>"),
        rates.spell,
        reader.language,
        tuple(filter(None, (element.span_of("lang", text) for element in reader.labelled))),
        encoding.span(1) if encoding else None,
    )


def compose(cues: Sequence[Cue], language: str) -> str:
    paragraphs = []
    for cue in cues:
        paragraphs.append(
            f'      <p begin="{clock(cue.start_ms, ".")}" end="{clock(cue.end_ms, ".")}" '
            f'region="{"top" if cue.top else "bottom"}">{_spell("<br/>", cue.content)}</p>\n'
        )
    body = "".join(paragraphs).replace(f"<span {_NAMESPACES} ", "<span ")
    return _NEW_FILE.format(language=language, paragraphs=body)


def emphasis(kind: Kind) -> Mark:
    """With its own namespaces, since a file may bind them to other prefixes, or not at all."""
    return Mark(f"<span {_NAMESPACES} tts:{_LOOKS[kind]}>", "</span>", kind)


class _Reader:
    def __init__(self, text: str, root: Element, rates: Rates) -> None:
        self._text = text
        self._rates = rates
        self._styles = Styles(root)
        self.cues: list[Cue] = []
        self.language = ""  # That of the first cue's division, or else of the file.
        self.labelled: list[Element] = []  # Those that name it.

    def visit(self, element: Element, parent: _Inherited, origin_ms: int) -> int:
        """Times count from `origin_ms`. Returns when the element ends."""
        own = element.attributes
        begin_ms, end_ms = self._times(element, origin_ms)
        ends = [end for end in (end_ms, parent.end_ms) if end is not None]
        here = _Inherited(
            begin_ms,
            min(ends, default=None),
            parent.in_sequence or own.get("timeContainer") == "seq",
            parent.attributes | self._styles.of(element),
        )
        if own.get("lang") and not self.cues and (element.name != "p" or not self.language):
            self.language = own["lang"]
        if own.get("lang") and _same_language(own["lang"], self.language):
            self.labelled.append(element)
        if element.name == "p":
            self.cues.append(self._cue(element, here, origin_ms))
            return self.cues[-1].end_ms
        last_end_ms = begin_ms
        for child in element.elements():
            if child.name in ("body", "div", "p"):
                origin = last_end_ms if own.get("timeContainer") == "seq" else begin_ms
                last_end_ms = max(last_end_ms, self.visit(child, here, origin))
        return last_end_ms if end_ms is None else end_ms

    def _cue(self, p: Element, here: _Inherited, origin_ms: int) -> Cue:
        begin_ms, end_ms, attributes = here.begin_ms, here.end_ms, here.attributes
        if "begin" not in p.attributes:
            timed = [self._times(e, begin_ms) for e in p.descendants() if "begin" in e.attributes]
            begin_ms = min((begin for begin, _ in timed), default=begin_ms)
            end_ms = max((end for _, end in timed if end is not None), default=end_ms)
        content, span = read_paragraph(p, self._text, self._styles, attributes)
        ending = "end" if "end" in p.attributes else "dur"
        region = attributes.get("region", "")
        is_other = attributes.get("lang") and not _same_language(attributes["lang"], self.language)
        return Cue(
            len(self.cues) + 1,
            begin_ms,
            begin_ms + _UNENDING_MS if end_ms is None else end_ms,
            content,
            span,
            # In a sequence, a later end would move every cue after it.
            None if here.in_sequence else p.span_of(ending, self._text),
            origin_ms if ending == "end" else here.begin_ms,
            speaker=self._styles.speaker(attributes),
            style=region,
            italic=attributes.get("fontStyle") in ("italic", "oblique"),
            top=self._styles.is_top(region),
            copied_as="a second language" if is_other else "",
        )

    def _times(self, element: Element, origin_ms: int) -> tuple[int, int | None]:
        own, read = element.attributes, self._rates.read
        try:
            begin_ms = origin_ms + (read(own["begin"]) if "begin" in own else 0)
            ends = [origin_ms + read(own["end"])] if "end" in own else []
            ends += [begin_ms + read(own["dur"])] if "dur" in own else []
        except ValueError as error:
            line = line_at(self._text, element.start)
            raise BadInput(f"line {line}: cannot read the time {str(error)[:40]!r}") from None
        return begin_ms, min(ends, default=None)


def _same_language(one: str, other: str) -> bool:
    return one.lower().partition("-")[0] == other.lower().partition("-")[0]


def _spell(line_break: str, content: Styled) -> str:
    return content.render(lambda text: html.escape(text, quote=False).replace("\n", line_break))
