"""A glossary on disk, whichever its format, as entries of memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from subtroupe.errors import BadInput, cause_of
from subtroupe.events.entries import GLOSSARY, Entry, Evidence, Memory
from subtroupe.projections.users_word import INSTRUCTIONS, memory_of
from subtroupe.runners.glossaries.glossary import Glossary
from subtroupe.runners.glossaries.rows import entries_of
from subtroupe.runners.glossaries.spreadsheet import Spreadsheet
from subtroupe.runners.glossaries.tbx import TermBase
from subtroupe.subtitles.reading import read_text

_WORKBOOKS = (".numbers", ".ods", ".xls", ".xlsx")


@dataclass(frozen=True)
class GlossaryFile:
    path: Path
    content: Glossary

    def memory(
        self, language: str, source_language: Callable[[], str], scope: str, *, is_only: bool
    ) -> Memory:
        """Rows that were exported from `scope`, and not edited since, say nothing new."""
        entries: dict[tuple[str, Evidence], tuple[int, Entry]] = {}
        instructions = []
        with _naming(str(self.path)):
            for line, row in self.content.rows(language, source_language, is_only=is_only):
                if row.seal == row.seal_for(scope):
                    continue
                if row.kind == INSTRUCTIONS:
                    instructions.append(row.note or row.target or row.source)
                else:
                    with _naming(f"line {line}"):
                        for entry in entries_of(row, GLOSSARY):
                            first_line, first = entries.setdefault(
                                (entry.key, entry.evidence), (line, entry)
                            )
                            if first.value != entry.value:
                                raise BadInput(
                                    f"line {first_line} has {first.value!r} for {row.source!r}"
                                )
        stated = memory_of([entry for _, entry in entries.values()])
        return replace(stated, instructions=" ".join(instructions))


def read_glossary(path: Path) -> GlossaryFile:
    with _naming(str(path)):
        if path.suffix.lower() in _WORKBOOKS:
            raise BadInput("save it as CSV first")
        text = read_text(path)
        is_xml = text.lstrip("\ufeff \t\r\n").startswith("<")
        return GlossaryFile(path, TermBase(text) if is_xml else Spreadsheet(text))


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except (BadInput, OSError) as error:
        raise BadInput(f"{place}: {cause_of(error)}") from None
