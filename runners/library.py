"""From the paths that a user names to the tracks to translate."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from subtroupe.errors import BadInput
from subtroupe.runners.edited_outputs import restyled
from subtroupe.runners.embedded import embedded_tracks, has_track
from subtroupe.runners.preference import Preference
from subtroupe.runners.source import Source, is_text
from subtroupe.runners.source_language import language_in
from subtroupe.runners.store import Store
from subtroupe.subtitles.episodes import place_of
from subtroupe.subtitles.file_names import VIDEO_SUFFIXES, FileName, read_name
from subtroupe.subtitles.folders import SubtitleFile, Video, home_of, media_folders, videos_in
from subtroupe.subtitles.languages import language_name, serves
from subtroupe.subtitles.reading import MAX_BYTES, parse, read_text
from subtroupe.subtitles.video import READABLE_SUFFIXES


class Unusable(NamedTuple):
    path: Path
    reason: str
    is_refusal: bool  # Or else it is only passed over, as a folder is bound to hold such files.


class Library:
    """The user's folders, each read once."""

    def __init__(self, preference: Preference, series: str | None, store: Store) -> None:
        self._preference = preference
        self._series = series
        self._store = store
        self._videos_in = cache(videos_in)

    def find(self, paths: Sequence[Path]) -> list[Source | Unusable]:
        found: list[Source | Unusable] = []
        named: defaultdict[tuple[Path, str], list[tuple[Video, SubtitleFile]]] = defaultdict(list)
        for path in paths:
            if path.is_dir():
                found += self._in_folder(path)
            elif not path.is_file():
                found.append(Unusable(path, "no such file or folder", True))
            elif path.suffix.lower() in VIDEO_SUFFIXES:
                video = self._video_at(path.parent, path.stem)
                found += self._of_video(video, Path(), is_named=True)
            else:
                video, subtitle = self._listed(path)
                named[path.parent, video.stem].append((video, subtitle))
        for pairs in named.values():
            found += self._of_named(pairs[0][0], [subtitle for _, subtitle in pairs])
        return list(
            {
                (each.path.parent.resolve(), each.path.name, getattr(each, "name", "")): each
                for each in found
            }.values()
        )

    def supplier(
        self, source: Source, language: str, output: Path, *, is_beside: bool
    ) -> Path | None:
        """Where someone else has supplied this language for the same video."""
        video = source.video if is_beside else self._videos_in(output.parent).get(source.video.stem)
        if video is None:
            return None
        for other in video.subtitles:
            is_rival = other.path != source.path and other.name.is_forced == source.name.is_forced
            if (
                is_rival
                and self.is_theirs(other, language)
                and not restyled(other.path, self._store)
            ):
                return other.path
        forced = source.name.is_forced
        return video.file if video.file and has_track(video.file, language, forced=forced) else None

    def is_theirs(self, file: SubtitleFile, language: str) -> bool:
        """Whether it is in this language, and a person has had a hand in it."""
        theirs = self._language_of(file)
        return bool(theirs and serves(theirs, language) and not self._is_untouched(file.path))

    def _in_folder(self, top: Path) -> list[Source | Unusable]:
        found: list[Source | Unusable] = []

        def note(error: OSError) -> None:
            found.append(Unusable(Path(error.filename), str(error.strerror), True))

        for folder in media_folders(top, note):
            home = home_of(folder)
            if home == folder or folder == top:
                subfolder = folder.relative_to(top)
                for video in self._videos_in(home).values():
                    found += self._of_video(video, subfolder, is_named=False)
        return found or [Unusable(top, "this folder has no subtitles or videos", True)]

    def _of_named(self, video: Video, files: list[SubtitleFile]) -> Iterator[Source | Unusable]:
        """A wildcard names every language, but one file on its own is taken at the user's word."""
        theirs = [file for file in files if not self._is_ours(file.path)]
        for file in (self._choose(theirs) if len(theirs) > 1 else theirs) or theirs[:1]:
            yield Source(file.path, file.name, video, Path(), self._preference, is_named=True)
        if not theirs:
            yield Unusable(
                files[0].path, "it is a translation by subtroupe; name its source", False
            )

    def _of_video(
        self, video: Video, subfolder: Path, *, is_named: bool
    ) -> Iterator[Source | Unusable]:
        stated = self._preference.stated
        theirs = [file for file in video.subtitles if not self._is_ours(file.path)]
        chosen = self._choose([file for file in theirs if file.is_readable])
        sources = [
            Source(file.path, file.name, video, subfolder, self._preference) for file in chosen
        ]
        full = [file.name.language for file in theirs if not file.name.is_forced]
        is_served = all(
            any(language and serves(language, target) for language in full)
            for target in self._preference.targets
        )
        has_source = any(
            not (file.name.is_forced or self._preference.is_target(file.name.language))
            for file in chosen
        )
        reason = "it has no subtitles" + (f" in {language_name(stated)}" if stated else "")
        if any(not file.is_readable for file in theirs):
            reason += " as SRT, WebVTT, ASS/SSA or TTML"
        if is_served:
            reason, is_named = "it has subtitles in that language already", False
        elif not has_source and video.file and video.file.suffix.lower() in READABLE_SUFFIXES:
            try:
                sources = self._embedded(video, video.file, subfolder, is_named) or sources
            except BadInput as error:
                reason = str(error)
        yield from sources
        if not sources and (path := video.file or next((file.path for file in theirs), None)):
            yield Unusable(path, reason, is_named)

    def _embedded(self, video: Video, file: Path, subfolder: Path, is_named: bool) -> list[Source]:
        preference = self._preference
        tracks = embedded_tracks(file, self._series or video.place.series, preference, self._store)
        if tracks and not any(track.is_text for track in tracks):
            raise BadInput("its subtitles are pictures; turn them into text with an OCR tool first")
        texts = {FileName(video.stem, t.language, t.flags): t.text for t in tracks if t.text}
        return [Source(file, n, video, subfolder, preference, is_named, texts[n]) for n in texts]

    def _choose(self, files: list[SubtitleFile]) -> list[SubtitleFile]:
        chosen = self._preference.of(files, lambda file: (file.name.language, file.name.is_forced))
        if len(chosen) == len(files) or (chosen and chosen[0].name.language):
            return chosen
        # Before a file with no label wins over others, its text is looked at.
        return self._preference.of(
            files, lambda file: (self._language_of(file), file.name.is_forced)
        )

    def _video_at(self, folder: Path, stem: str) -> Video:
        return self._videos_in(folder).get(stem) or Video(stem, place_of(stem, folder))

    def _listed(self, path: Path) -> tuple[Video, SubtitleFile]:
        videos = self._videos_in(home_of(path.parent))
        name = read_name(path, videos)
        listed = ((v, file) for v in videos.values() for file in v.subtitles if file.path == path)
        return next(listed, (self._video_at(path.parent, name.stem), SubtitleFile(path, name)))

    def _language_of(self, file: SubtitleFile) -> str | None:
        if file.name.language or not file.is_readable:
            return file.name.language
        try:
            return language_in(parse(read_text(file.path)))
        except (BadInput, OSError):
            return None

    def _is_ours(self, path: Path) -> bool:
        return _is_plain_file(path) and self._store.is_translation(path)

    def _is_untouched(self, path: Path) -> bool:
        return _is_plain_file(path) and self._store.wrote(path.read_bytes())


def _is_plain_file(path: Path) -> bool:
    """One that subtroupe could have written."""
    is_small = os.access(path, os.R_OK) and path.stat().st_size <= MAX_BYTES
    return is_small and is_text(path)
