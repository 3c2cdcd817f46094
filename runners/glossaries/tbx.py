"""A glossary as TBX. The 2008 and 2019 editions are read, and the second is written."""

import re
from collections.abc import Callable, Iterable, Iterator
from xml.etree import ElementTree

from subtroupe.errors import BadInput
from subtroupe.runners.glossaries.glossary import MOST_ROWS, nearest_language
from subtroupe.runners.glossaries.rows import FORBIDDEN, TERM, Row
from subtroupe.subtitles.formats.xml_tree import Element, read_tree
from subtroupe.subtitles.languages import find_language, language_name

_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_DEPRECATED = re.compile("deprecated|superseded|notRecommended|obsolete|forbidden", re.IGNORECASE)


class TermBase:
    def __init__(self, text: str) -> None:
        root = read_tree(text)
        if root.name.lower() not in ("tbx", "martif"):
            raise BadInput(f"it is XML, but not TBX: its root is <{root.name}>")
        self._concepts, line, position = [], 1, 0
        for concept in _named(root, "conceptEntry", "termEntry"):
            line, position = line + text.count("\n", position, concept.start), concept.start
            self._concepts.append((line, concept))
        if len(self._concepts) > MOST_ROWS:
            raise BadInput(f"it has over {MOST_ROWS:,} entries")

    def rows(
        self, language: str, source_language: Callable[[], str], *, is_only: bool
    ) -> Iterator[tuple[int, Row]]:
        by_concept = [(line, concept, _by_language(concept)) for line, concept in self._concepts]
        present = sorted({tag for *_, sections in by_concept for tag in sections})
        ours, theirs = source_language(), language
        for wanted in (ours, theirs):
            if present and not nearest_language(wanted, present):
                has = ", ".join(present)
                raise BadInput(f"it has no terms in {language_name(wanted)} (it has: {has})")
        settled = set()
        for line, concept, sections in by_concept:
            sources, targets = (
                sections.get(nearest_language(tag, sections) or "", []) for tag in (ours, theirs)
            )
            note = next((n.text().strip() for n in concept.descendants() if _is_note(n)), "")
            for source, _ in sources or [("", "")]:
                usable = [
                    (term, status) for term, status in targets if not _DEPRECATED.search(status)
                ]
                usable.sort(key=lambda pair: "preferred" not in pair[1])
                # A term base may have one word under several concepts, and a series cannot.
                if source and usable and source not in settled:
                    settled.add(source)
                    yield line, Row(TERM, source, usable[0][0], note)
                for term, status in targets:
                    if _DEPRECATED.search(status):
                        yield line, Row(FORBIDDEN, source, term)


def rows_as_tbx(rows: Iterable[Row], source_language: str, language: str, title: str) -> str:
    """Terms and forbidden renderings, which are all that TBX has a place for."""
    root = ElementTree.Element(
        "tbx",
        {"xmlns": _NAMESPACE, "type": "TBX-Basic", "style": "dca", "xml:lang": source_language},
    )
    _nested(root, "tbxHeader", "fileDesc", "sourceDesc", "p").text = title
    body = _nested(root, "text", "body")
    by_source: dict[str, list[Row]] = {}
    for row in (row for row in rows if row.kind in (TERM, FORBIDDEN)):
        by_source.setdefault(row.source, []).append(row)
    for number, (source, same) in enumerate(by_source.items(), 1):
        concept = ElementTree.SubElement(body, "conceptEntry", id=f"c{number}")
        if same[0].note:
            _nested(concept, "note").text = same[0].note
        if source:
            section = ElementTree.SubElement(concept, "langSec", {"xml:lang": source_language})
            _nested(section, "termSec", "term").text = source
        section = ElementTree.SubElement(concept, "langSec", {"xml:lang": language})
        for row in same:
            term = _nested(section, "termSec")
            _nested(term, "term").text = row.target
            status = ElementTree.SubElement(term, "termNote", type="administrativeStatus")
            status.text = f"{'preferred' if row.kind == TERM else 'deprecated'}Term-admn-sts"
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _by_language(concept: Element) -> dict[str, list[tuple[str, str]]]:
    """Each term with its status."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for section in _named(concept, "langSec", "langSet"):
        terms = sections.setdefault(find_language(section.attributes.get("lang", "")) or "und", [])
        for group in _named(section, "termSec", "tig", "ntig"):
            status = " ".join(note.text() for note in group.descendants() if _is_status(note))
            terms += [
                (term.text().strip(), status)
                for term in _named(group, "term")
                if term.text().strip()
            ]
    return sections


def _is_status(element: Element) -> bool:
    kind = element.attributes.get("type", element.name)
    return kind in ("administrativeStatus", "normativeAuthorization", "usageStatus")


def _is_note(element: Element) -> bool:
    return element.attributes.get("type", element.name) in ("note", "definition")


def _named(parent: Element, *names: str) -> Iterator[Element]:
    return (element for element in parent.descendants() if element.name in names)


def _nested(parent: ElementTree.Element, *names: str) -> ElementTree.Element:
    for name in names:
        parent = ElementTree.SubElement(parent, name)
    return parent
