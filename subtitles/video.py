"""The subtitle tracks inside a video, read with PyAV, which is an extra."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from subtroupe.errors import BadInput
from subtroupe.subtitles.conversion import convert
from subtroupe.subtitles.document import clock
from subtroupe.subtitles.formats import ass
from subtroupe.subtitles.languages import find_language

READABLE_SUFFIXES = frozenset({".m4v", ".mkv", ".mov", ".mp4", ".webm"})
FOOTAGE_SUFFIXES = READABLE_SUFFIXES | {".avi"}
_TEXT_CODECS = {
    "ass": "ass",
    "ssa": "ass",
    "mov_text": "mov_text",
    "webvtt": "vtt",
} | dict.fromkeys(("srt", "subrip", "text"), "srt")
# A playlist can be named like a video, and would otherwise be followed wherever it points.
_ONLY_THIS_FILE = {"format_whitelist": "avi,matroska,webm,mov,mp4", "protocol_whitelist": "file"}


class EmbeddedTrack(msgspec.Struct, frozen=True):
    stream: int
    language: str | None
    flags: tuple[str, ...]
    is_text: bool
    text: str = ""  # As a subtitle file, if it has been read.


def read_tracks(
    video: Path, choose: Callable[[Sequence[EmbeddedTrack]], Sequence[EmbeddedTrack]]
) -> list[EmbeddedTrack]:
    """Lists every track, and reads the chosen ones in one pass over the video."""
    with opened(video) as container:
        tracks = [_described(stream) for stream in container.streams.subtitles]
        chosen = [container.streams[track.stream] for track in choose(tracks)]
        events: dict[int, list[tuple[int, int, str]]] = {stream.index: [] for stream in chosen}
        for packet in container.demux(chosen) if chosen else ():
            if packet.pts is not None and (payload := _payload(packet)):
                start, end = packet.pts, packet.pts + (packet.duration or 0)
                start, end = (max(round(t * packet.time_base * 1000), 0) for t in (start, end))
                events[packet.stream.index].append((start, end, payload))
        texts = {s.index: _as_file(s, events[s.index]) for s in chosen if events[s.index]}
    return [msgspec.structs.replace(track, text=texts.get(track.stream, "")) for track in tracks]


@contextmanager
def opened(video: Path) -> Iterator[Any]:
    try:
        import av
    except ImportError:
        raise BadInput(
            "to read the subtitles inside a video, install the extra: pip install '.[video]'"
        ) from None
    try:
        with av.open(str(video.absolute()), container_options=_ONLY_THIS_FILE) as container:
            yield container
    except (av.FFmpegError, UnicodeDecodeError) as error:
        raise BadInput(f"cannot read this video: {getattr(error, 'strerror', error)}") from None


def _described(stream: Any) -> EmbeddedTrack:
    from av.stream import Disposition

    title = stream.metadata.get("title", "").lower()
    is_forced = stream.disposition & Disposition.forced or "forced" in title or "signs" in title
    is_sdh = stream.disposition & Disposition.hearing_impaired or "sdh" in title
    return EmbeddedTrack(
        stream.index,
        find_language(stream.language or ""),
        ("forced",) if is_forced else ("sdh",) if is_sdh else (),
        _kind(stream) is not None,
    )


def _kind(stream: Any) -> str | None:
    return _TEXT_CODECS.get(stream.codec_context.name) if stream.codec_context else None


def _payload(packet: Any) -> str:
    # MP4 keeps styles in a binary form, which the decoder turns into ASS.
    is_binary = _kind(packet.stream) == "mov_text"
    data = b"".join(part.ass for part in packet.decode()) if is_binary else bytes(packet)
    return data.decode().strip("\0\r\n")


def _as_file(stream: Any, events: Sequence[tuple[int, int, str]]) -> str:
    kind = _kind(stream)
    if kind in ("srt", "vtt"):
        point = "," if kind == "srt" else "."
        blocks = (
            f"{number}\n{clock(start, point)} --> {clock(end, point)}\n{text}\n"
            for number, (start, end, text) in enumerate(events, 1)
        )
        return "WEBVTT\n\n" * (kind == "vtt") + "\n".join(blocks).replace("\r\n", "\n")
    if kind == "mov_text":
        return convert(ass.parse(ass.from_packets("", events)), "srt", "")[0]
    return ass.from_packets((stream.codec_context.extradata or b"").decode(), events)
