"""A file of terms that has been read, but not yet for any one pair of languages."""

from collections.abc import Callable, Iterable
from typing import Protocol

from subtroupe.runners.glossaries.rows import Row
from subtroupe.subtitles.languages import base_language, serves

MOST_ROWS = 50_000


class Glossary(Protocol):
    def rows(
        self, language: str, source_language: Callable[[], str], *, is_only: bool
    ) -> Iterable[tuple[int, Row]]:
        """Each with its line. `is_only` says that no other target language is wanted."""


def nearest_language(wanted: str, available: Iterable[str]) -> str | None:
    """The language itself, one that serves for it, or one that names no region: pt, for pt-PT."""
    tags = list(available)
    near = [tag for tag in tags if serves(tag, wanted) or tag == base_language(wanted)]
    return wanted if wanted in tags else next(iter(near), None)
