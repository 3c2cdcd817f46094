"""The inside of a TTML paragraph, and the styles and speakers that it refers to."""

import re
from collections.abc import Mapping

from subtroupe.subtitles.document import Span
from subtroupe.subtitles.formats.xml_tree import Element
from subtroupe.subtitles.styled import Builder, Kind, Mark, Styled

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_LOOSE_SPACE = re.compile(r" *\n *|  +")
_LOOKS: dict[tuple[str, str], Kind] = {
    ("fontStyle", "italic"): "i",
    ("fontWeight", "bold"): "b",
    ("textDecoration", "underline"): "u",
}


class Styles:
    def __init__(self, root: Element) -> None:
        heads = [element for element in root.elements() if element.name == "head"]
        self._named = {
            element.attributes["id"]: element
            for head in heads
            for element in head.descendants()
            if "id" in element.attributes
        }
        self._resolved: dict[str, dict[str, str]] = {}

    def of(self, element: Element) -> dict[str, str]:
        """Its attributes, over those of the styles that it names."""
        attributes: dict[str, str] = {}
        for name in element.attributes.get("style", "").split():
            attributes |= self._named_style(name)
        return attributes | element.attributes

    def speaker(self, attributes: Mapping[str, str]) -> str:
        agent = attributes.get("agent", "")
        named = self._named.get(agent)
        return " ".join(named.text().split()) or agent if named else agent

    def is_top(self, region: str) -> bool:
        attributes = self._named_style(region)
        origin = re.fullmatch(r"\S+\s+(\d+)\S*%", attributes.get("origin", ""))
        is_high = origin is not None and int(origin[1]) < 30
        return is_high and attributes.get("displayAlign", "before") == "before"

    def _named_style(self, name: str) -> dict[str, str]:
        if name not in self._resolved:
            self._resolved[name] = {}  # A style may name itself.
            if name in self._named:
                self._resolved[name] = self.of(self._named[name])
        return self._resolved[name]


def read_paragraph(
    p: Element, source: str, styles: Styles, inherited: Mapping[str, str]
) -> tuple[Styled, Span]:
    builder, asides = Builder(), list[str]()

    def read(element: Element, keeps_lines: bool) -> None:
        for child in element.children:
            if isinstance(child, str):
                builder.add(child if keeps_lines else _WHITE_SPACE.sub(" ", child))
            elif child.name == "br":
                builder.add("\n")
            elif child.name == "span":
                attributes = styles.of(child)
                inside = _ruby_base(child, styles) if "ruby" in attributes else child
                builder.open(_mark(child, inside, attributes, source, styles))
                space = attributes.get("space")
                read(inside, space == "preserve" if space else keeps_lines)
                builder.close()
            elif child.start >= _words_start(element):
                asides.append(source[child.start : child.end])

    read(p, inherited.get("space") == "preserve")
    content = builder.build().sub(_LOOSE_SPACE, lambda space: space.strip(" ") or " ").strip()
    start = _words_start(p)
    inner = source[start : p.inner_end]
    span = start + len(inner) - len(inner.lstrip()), start + len(inner.rstrip())
    # A comment among the words belongs to none of them, so it moves to the end.
    return content.within((Mark("", "".join(asides)),) if asides else ()), span


def _words_start(element: Element) -> int:
    """Metadata and animation come first in an element, and stay there."""
    start = element.inner_start
    for child in element.children:
        if child.strip() if isinstance(child, str) else child.name in ("span", "br"):
            break
        start = start if isinstance(child, str) else child.end
    return start


def _ruby_base(container: Element, styles: Styles) -> Element:
    """The reading is copied, as part of the markup around the base."""
    bases = (e for e in container.descendants() if styles.of(e).get("ruby") == "base")
    return next(bases, container)


def _mark(
    span: Element, inside: Element, attributes: Mapping[str, str], source: str, styles: Styles
) -> Mark:
    looks = (kind for (name, value), kind in _LOOKS.items() if attributes.get(name) == value)
    return Mark(
        source[span.start : _words_start(inside)],
        source[inside.inner_end : span.end],
        "timed" if "begin" in span.attributes else next(looks, ""),
        styles.speaker(attributes),
    )
