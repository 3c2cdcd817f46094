"""Videos that the tests make."""

import subprocess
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


def write_film(path, colours, speech):
    """A colour for each second. `speech` has what is said, by the second at which it begins."""
    rate = 22050  # espeak's.
    sound = np.zeros(len(colours) * rate, np.int16)
    for second, words in speech.items():
        command = ["espeak-ng", "-s", "140", "--stdout", words]
        voice = np.frombuffer(subprocess.check_output(command)[44:], np.int16)
        sound[second * rate : second * rate + len(voice)] = voice
    with av.open(str(path), "w") as output:
        picture = output.add_stream("mpeg4", rate=1, width=1280, height=720)
        track = output.add_stream("flac", rate=rate, layout="mono")
        for second, colour in enumerate(colours):
            pixels = np.full((720, 1280, 3), colour, np.uint8)
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame.pts, frame.time_base = second, Fraction(1)
            output.mux(picture.encode(frame))
            samples = sound[None, second * rate : (second + 1) * rate]
            heard = av.AudioFrame.from_ndarray(samples, "s16", "mono")
            heard.rate, heard.pts, heard.time_base = rate, second * rate, Fraction(1, rate)
            output.mux(track.encode(heard))
        output.mux([*picture.encode(), *track.encode()])
    return path
