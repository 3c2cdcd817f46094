"""XML as a tree that knows where each element stands in the text, so that it can be edited."""

import re
from collections.abc import Iterator
from xml.parsers import expat

import msgspec

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import Span

MAX_DEPTH = 100
_START_TAG = re.compile(r"""<(?:[^>"']+|"[^"]*"|'[^']*')*+>""")
_ATTRIBUTE = re.compile(r"""([^\s=<]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")


class Element(msgspec.Struct, gc=False):
    """Names have no prefix: files in the wild bind them wrongly, or not at all."""

    name: str
    attributes: dict[str, str]
    start: int
    inner_start: int
    inner_end: int = 0
    end: int = 0
    children: list["Element | str"] = []

    def elements(self) -> Iterator["Element"]:
        return (child for child in self.children if isinstance(child, Element))

    def descendants(self) -> Iterator["Element"]:
        for child in self.elements():
            yield child
            yield from child.descendants()

    def text(self) -> str:
        return "".join(c if isinstance(c, str) else c.text() for c in self.children)

    def span_of(self, attribute: str, source: str) -> Span | None:
        for found in _ATTRIBUTE.finditer(source, self.start, self.inner_start):
            if found[1].rpartition(":")[2] == attribute:
                return found.span(found.lastindex or 0)
        return None


def read_tree(text: str) -> Element:
    return _TreeReader(text).read()


class _TreeReader:
    def __init__(self, text: str) -> None:
        self._text = text
        # XML allows nothing before its declaration, but editors leave blank lines there.
        self._skipped = len(text) - len(text.lstrip("\ufeff \t\r\n"))
        self._data = text[self._skipped :].rstrip("\x1a\0").encode()
        self._parser = expat.ParserCreate("utf-8")
        self._open = [Element("", {}, 0, 0)]
        self._byte, self._char = 0, self._skipped

    def read(self) -> Element:
        parser = self._parser
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda data: self._open[-1].children.append(data)
        parser.CommentHandler = self._comment
        parser.EntityDeclHandler = lambda *_: self._refuse("XML entity definitions are not read")
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"&{name}; is not defined")
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            self._refuse(f"not valid XML: {expat.ErrorString(error.code)}")
        return next(element for element in self._open[0].elements() if element.name)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            self._refuse(f"the XML is nested over {MAX_DEPTH} levels deep")
        start = self._position()
        tag = _START_TAG.match(self._text, start)
        local = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        element = Element(name.rpartition(":")[2], local, start, tag.end() if tag else start)
        self._open[-1].children.append(element)
        self._open.append(element)

    def _end(self, name: str) -> None:
        element = self._open.pop()
        if self._text[element.inner_start - 2] == "/":
            element.inner_end = element.end = element.inner_start
        else:
            element.inner_end = self._position()
            element.end = self._text.index(">", element.inner_end) + 1

    def _comment(self, data: str) -> None:
        start = self._position()
        end = self._text.index("-->", start + 4) + 3
        self._open[-1].children.append(Element("", {}, start, end, end, end))

    def _position(self) -> int:
        """Expat counts bytes, and only ever moves forward."""
        byte = self._parser.CurrentByteIndex
        self._char += len(self._data[self._byte : byte].decode())
        self._byte = byte
        return self._char

    def _refuse(self, cause: str) -> None:
        line = self._parser.CurrentLineNumber + self._text.count("\n", 0, self._skipped)
        raise BadInput(f"line {line}: {cause}")
