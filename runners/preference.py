"""Which of a video's languages to translate from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from subtroupe.subtitles.languages import base_language, serves

Track = TypeVar("Track")


class Preference(NamedTuple):
    stated: str | None
    targets: tuple[str, ...]

    def of(
        self, tracks: Sequence[Track], describe: Callable[[Track], tuple[str | None, bool]]
    ) -> list[Track]:
        """Every track in one language. `describe` gives its language, and whether it is forced.

        Failing --from, that is English, then a track with no label, then any other, and last a
        target language. A language with only a forced track comes after all the rest.
        """
        described = [(track, *describe(track)) for track in tracks]
        if self.stated:
            described = [d for d in described if d[1] is None or self._is_preferred(d[1])]
        if not described:
            return []
        _, language, _ = min(described, key=lambda d: (d[2], self._rank(d[1])))
        return [track for track, its_language, _ in described if its_language == language]

    def is_target(self, language: str | None) -> bool:
        return language is not None and any(serves(language, target) for target in self.targets)

    def _is_preferred(self, language: str) -> bool:
        return base_language(language) == base_language(self.stated or "en")

    def _rank(self, language: str | None) -> tuple[bool, int]:
        return self.is_target(language), 1 if language is None else 0 if self._is_preferred(
            language
        ) else 2
