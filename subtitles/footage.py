"""A few frames of a video, and its sound, for the time that a line is on screen."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subtroupe.errors import BadInput
from subtroupe.subtitles.languages import base_language, find_language
from subtroupe.subtitles.video import opened

FRAMES, LONGEST_SIDE = 3, 640
SAMPLES_A_SECOND = 16_000
_MARGIN_S = 0.25  # Subtitles often start a little after the voice.
_MOST_SOUND_S = 30  # What Whisper takes at once.
_FARTHEST_FRAME_S = 5
_JPEG_SCALE = "5"  # From 2, the finest, to 31.


def frames_of(video: Path, start_ms: int, end_ms: int) -> list[tuple[int, bytes]]:
    """Each with its time, as JPEG: those that show in the middle of each third."""
    from av.stream import Disposition

    times = [start_ms + (end_ms - start_ms) * (2 * n + 1) // (2 * FRAMES) for n in range(FRAMES)]
    with opened(video) as container:
        moving = (
            s for s in container.streams.video if not s.disposition & Disposition.attached_pic
        )
        if not (stream := next(moving, None)):
            raise BadInput("the video has no picture")
        stream.codec_context.thread_type, showing = "AUTO", dict[int, Any]()
        for seconds, frame in _decoded(container, stream, times[0] / 1000):
            if seconds * 1000 > times[-1]:
                break
            showing |= {t: frame for t in times if 0 <= t / 1000 - seconds < _FARTHEST_FRAME_S}
        if not showing:
            raise BadInput("the video has no picture at that time")
        distinct = {frame.pts: (at_ms, frame) for at_ms, frame in sorted(showing.items())}
        shape = stream.sample_aspect_ratio or 1
        return [(at_ms, _jpeg(frame, shape)) for at_ms, frame in distinct.values()]


def sound_of(video: Path, start_ms: int, end_ms: int, language: str) -> NDArray[np.float32]:
    """In mono. From the track in that language, if there is one."""
    import av

    start = max(start_ms / 1000 - _MARGIN_S, 0)
    end = min(end_ms / 1000 + _MARGIN_S, start + _MOST_SOUND_S)
    with opened(video) as container:
        tracks = container.streams.audio
        own = (s for s in tracks if find_language(s.language or "") == base_language(language))
        if not (stream := next(own, next(iter(tracks), None))):
            raise BadInput("the video has no sound")
        resampler, pieces, first = av.AudioResampler("flt", "mono", SAMPLES_A_SECOND), [], None
        for seconds, frame in _decoded(container, stream, start):
            if seconds > end:
                break
            first = seconds if first is None else first
            pieces += [each.to_ndarray()[0] for each in resampler.resample(frame)]
    skipped, last = (round(max(t - (first or 0), 0) * SAMPLES_A_SECOND) for t in (start, end))
    sound: NDArray[np.float32] = np.concatenate([np.zeros(0, np.float32), *pieces])[skipped:last]
    if not len(sound):
        raise BadInput("the video has no sound at that time")
    return sound


def _decoded(container: Any, stream: Any, from_s: float) -> Iterator[tuple[float, Any]]:
    """From the key frame before it. A player takes the video's first moment for zero."""
    import av

    zero = (container.start_time or 0) / av.time_base
    container.seek(int((zero + from_s) / stream.time_base), stream=stream)
    return ((f.time - zero, f) for f in container.decode(stream) if f.time is not None)


def _jpeg(frame: Any, pixel_shape: Fraction | int) -> bytes:
    import av

    sides = frame.width * pixel_shape, frame.height
    width, height = (
        max(round(side * min(LONGEST_SIDE / max(sides), 1) / 2), 1) * 2 for side in sides
    )
    encoder: Any = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuvj420p"
    encoder.time_base, encoder.options = Fraction(1), {"qmin": _JPEG_SCALE, "qmax": _JPEG_SCALE}
    # By way of RGB, since JPEG has a colour matrix of its own.
    pixels = frame.reformat(width, height, "rgb24", interpolation="AREA").to_ndarray()
    packets = [*encoder.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")), *encoder.encode()]
    return b"".join(map(bytes, packets))
