"""A video's own tracks. Reading them takes a pass over the whole video, so they are kept."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from subtroupe.errors import BadInput
from subtroupe.events.atomic import write_atomically
from subtroupe.events.digest import digest
from subtroupe.runners.preference import Preference
from subtroupe.runners.store import Store
from subtroupe.subtitles.languages import serves
from subtroupe.subtitles.video import READABLE_SUFFIXES, EmbeddedTrack, read_tracks


def embedded_tracks(
    video: Path, series: str, preference: Preference, store: Store
) -> list[EmbeddedTrack]:
    """Those to translate from have their text."""
    status = video.stat()
    name = digest(str(video.resolve()), status.st_size, status.st_mtime_ns, preference)
    # In the series' folder, so that `forget` takes it too.
    kept = store.folder(series) / f"tracks-{name}.json"
    if kept.exists():
        return msgspec.json.decode(kept.read_bytes(), type=list[EmbeddedTrack])
    tracks = read_tracks(video, lambda tracks: _chosen(tracks, preference))
    if any(track.text for track in tracks):
        store.make_folder(series)
        write_atomically(kept, msgspec.json.encode(tracks), 0o600)
    return tracks


def has_track(video: Path, language: str, *, forced: bool) -> bool:
    """Of text or of pictures. A video that cannot be looked into is taken to have none."""
    try:
        tracks = (
            read_tracks(video, lambda _: ()) if video.suffix.lower() in READABLE_SUFFIXES else []
        )
    except BadInput:
        return False
    return any(
        track.language and serves(track.language, language) and forced == ("forced" in track.flags)
        for track in tracks
    )


def _chosen(tracks: Sequence[EmbeddedTrack], preference: Preference) -> list[EmbeddedTrack]:
    texts = [track for track in tracks if track.is_text]
    chosen = preference.of(texts, lambda track: (track.language, "forced" in track.flags))
    return list({track.flags: track for track in reversed(chosen)}.values())
