"""A video that Chromium can play."""

from fractions import Fraction

import av
import numpy as np


def write_video(path, seconds):
    """Dusk over water, a frame a second."""
    down = np.linspace(0, 1, 180)[:, None, None]
    sky = np.array([24, 30, 66]) + down * np.array([260, 150, 70])
    picture = np.where(down < 0.62, sky, np.array([16, 26, 48]) + (1 - down) * 90)
    frame = av.VideoFrame.from_ndarray(picture.repeat(320, axis=1).astype("uint8"), "rgb24")
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libvpx", rate=1, width=320, height=180, pix_fmt="yuv420p")
        for second in range(seconds):
            frame.pts, frame.time_base = second, Fraction(1)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path
