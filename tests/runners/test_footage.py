"""Picture and sound as evidence, on a video that the test makes and a real Whisper hears."""

import io
import json
import shutil

import pytest
from PIL import Image

from subtroupe import replay, why
from tests.support import KEY, calling, run, statuses
from tests.videos import write_film

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
POINTING = (4000, 7000, "What is that?")
UNHEARD = (8000, 12000, "The boat goes (inaudible) today.")
PLAIN = (0, 3000, "The ferry leaves the old harbour every single night.")
VIDEO = {"video": True, "speech_model": "openai/whisper-tiny"}


@pytest.fixture
def film(studio):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    colours = [BLACK] * 4 + [RED, GREEN, BLUE] + [BLACK] * 6
    speech = {0: "Thank you very much.", 8: "The ferry leaves the harbour at midnight."}
    return write_film(studio.folder / "The.Night.Ferry.S01E01.mkv", colours, speech)


def colour_of(jpeg):
    image = Image.open(io.BytesIO(jpeg))
    assert image.size == (640, 360)
    return tuple(255 * (channel > 127) for channel in image.getpixel((9, 9)))


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_the_cues_frames_reach_the_request_and_stay_in_the_log(studio, film, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model = (
        {"model": "openai:m", "base_url": f"{studio.address}/v1"} if provider == "openai" else {}
    )
    requests = studio.spy()
    studio.translate(studio.write(PLAIN, POINTING), **VIDEO, **model)
    shown = [request.images for request in requests if request.images]
    assert shown and all(list(map(colour_of, each)) == [RED, GREEN, BLUE] for each in shown)
    film.unlink()
    told = run("why", studio.output(), 2, "--frames=frames").stdout
    assert "00:00:04.500, 00:00:05.500, 00:00:06.500" in told and "points at something" in told
    assert [path.read_bytes() for path in sorted(studio.folder.glob("frames/*"))] == shown[0]
    assert not why(studio.output(), 1).sentences[0].frames
    assert replay(studio.output()).exit_code == 0


def test_the_cues_words_reach_the_request_and_only_a_line_in_need_has_them(studio, film):
    results = calling(studio, ("hear_line", {"id": 2}), ("hear_line", {"id": 1}))
    studio.translate(studio.write(PLAIN, UNHEARD), **VIDEO)
    heard = results[0]["heard"]
    assert "at midnight" in heard.lower() and "thank" not in heard.lower()
    assert "may_use" in results[1]["error"]
    film.unlink()
    assert heard in " ".join(run("why", studio.output(), 2).stdout.split())
    assert replay(studio.output()).exit_code == 0


def test_a_cue_past_the_videos_end_is_translated_all_the_same(studio, film):
    requests = studio.spy()
    report = studio.translate(studio.write((60_000, 63_000, POINTING[2])), **VIDEO)
    results = [json.loads(text) for request in requests for text in request.tool_results]
    assert statuses(report) == ["translated"] and "at that time" in results[0]["error"]


def test_an_episode_without_a_video_is_announced_and_translated_from_its_text(studio):
    studio.save("The.Night.Ferry.S01E01.mkv", "junk")
    requests, done = (
        studio.spy(),
        run("translate", studio.write(POINTING), "--to=de", "--video", "--ray=none"),
    )
    assert done.returncode == 0 and "1 file with no readable video" in done.stderr
    assert not any("may_use" in request.user for request in requests)
