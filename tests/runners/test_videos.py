"""Real MKV and MP4 files, written with the library that reads them."""

import sys
from fractions import Fraction
from pathlib import Path

import av
import pytest
from av.stream import Disposition

from subtroupe import forget, replay
from subtroupe.runners import embedded
from tests.support import asked_of, ass, lines_of, srt, statuses, texts_of, timings_of, vtt

CUES = [(1000, 4000, "We leave in the morning."), (5000, 8000, "Bring the <i>lantern</i>.")]


def video(name, *tracks):
    """Each track is (subtitle file's text, language), and then "forced" if it is."""
    with av.open(name, "w") as output:
        packets = []
        for place, (text, language, *flags) in enumerate(tracks):
            Path(f".track{place}").write_text(text)
            with av.open(f".track{place}") as source:
                stream = output.add_stream_from_template(source.streams[0])
                stream.metadata["language"] = language
                stream.disposition = Disposition.forced if flags else Disposition.default
                packets += [(stream, packet) for packet in source.demux() if packet.size]
        for stream, packet in packets:
            packet.stream = stream
            output.mux(packet)
    return Path(name)


def coded_video(name, codec, *payloads):
    with av.open(name, "w") as output:
        stream = output.add_mux_stream(codec)
        stream.time_base, stream.metadata["language"] = Fraction(1, 1000), "eng"
        for place, payload in enumerate(payloads):
            packet = av.Packet(payload)
            packet.stream, packet.time_base = stream, Fraction(1, 1000)
            packet.pts = packet.dts = 3000 * place
            packet.duration = 3000
            output.mux(packet)
    return Path(name)


def test_the_english_tracks_of_an_mkv_are_translated(studio):
    tracks = [(srt("Bonjour."), "fre"), (srt("Exit"), "eng", "forced"), (srt(*CUES), "eng")]
    requests = studio.spy()
    report = studio.translate(video("E1.mkv", *tracks), quality="draft")
    assert [Path(file.output).name for file in report.files] == ["E1.de.srt", "E1.de.forced.srt"]
    assert [line["text"] for line in lines_of(requests[0])] == [text for _, _, text in CUES]
    assert timings_of("E1.de.srt") == [cue[:2] for cue in CUES]
    Path("E1.mkv").unlink()
    assert not replay("E1.de.srt").difference


def test_an_ass_track_keeps_its_styles_and_actors(studio):
    text = ass({"text": r"{\an8}Go, now.", "name": "Vera", "layer": 2}, styles=["Default", "Sign"])
    studio.translate(video("E1.mkv", (text, "eng")), quality="draft")
    written = Path("E1.de.ass").read_text()
    assert written.startswith(text.partition("Go, now.")[0]) and "Go, now." not in written


def test_a_webvtt_track_comes_out_as_webvtt(studio):
    studio.translate(video("E1.webm", (vtt(*CUES), "eng")), quality="draft")
    assert timings_of("E1.de.vtt") == [cue[:2] for cue in CUES]


def test_an_mp4s_text_track_is_translated(studio):
    lines = [b"", b"We leave\nin the morning.", b"Bring the lantern."]
    path = coded_video("E1.mp4", "mov_text", *(len(line).to_bytes(2) + line for line in lines))
    requests = studio.spy()
    studio.translate(path, quality="draft")
    assert lines_of(requests[0])[0]["text"] == "We leave in the morning."
    assert timings_of("E1.de.srt") == [(3000, 6000), (6000, 9000)]


def test_a_video_is_read_once_and_its_text_goes_when_the_series_is_forgotten(studio, monkeypatch):
    video("Show.E1.mkv", (srt(*CUES), "eng"))
    studio.translate(".", quality="draft")
    monkeypatch.setattr(embedded, "read_tracks", None)
    assert statuses(studio.translate(".")) == ["unchanged"]
    forget("Show")
    assert not list(Path("store").rglob("*.json"))


def test_a_subtitle_file_beside_it_is_preferred(studio):
    video("E1.mkv", (srt(*CUES), "eng"))
    studio.write("Only one cue.", name="E1.en.srt")
    studio.translate(".", quality="draft")
    assert len(texts_of("E1.de.srt")) == 1


def test_a_video_with_the_language_inside_it_is_skipped(studio):
    video("E1.mkv", (srt("Hallo."), "ger"))
    studio.write("Hello there.", name="E1.en.srt")
    requests = studio.spy()
    [file] = studio.translate(".").files
    assert file.status == "skipped" and "E1.mkv has German" in file.message
    assert not asked_of(requests, "")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: coded_video("E1.mkv", "hdmv_pgs_subtitle", b"\x80\0\0"), "pictures"),
        (lambda: Path("E1.mkv").write_text("not a video"), "cannot read this video"),
        (lambda: Path("E1.mkv").write_text("ffconcat version 1.0\nfile b.mov\n"), "cannot read"),
    ],
)
def test_a_video_without_text_is_refused_if_named_and_passed_over_in_a_folder(studio, make, cause):
    make()
    named, in_folder = studio.translate("E1.mkv"), studio.translate(".")
    assert (named.exit_code, in_folder.exit_code) == (2, 0)
    assert cause in named.files[0].message and cause in in_folder.files[0].message


def test_without_the_extra_the_message_names_it(studio, monkeypatch):
    path = video("E1.mkv", (srt(*CUES), "eng"))
    monkeypatch.setitem(sys.modules, "av", None)
    assert "[video]" in studio.translate(path).files[0].message
