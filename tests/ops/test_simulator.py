"""The simulator, as the real SDKs see it."""

import json
import threading
import time

import anthropic
import openai
import pytest

from ops.simulator import server
from ops.simulator.answers import answer
from ops.simulator.pseudo import translate
from ops.simulator.request import Request
from subtroupe.subtitles.reading import parse
from tests.support import KEY, SAMPLE

HELLO = [{"role": "user", "content": "Hello"}]
CACHED = [{"type": "text", "text": "word " * 500, "cache_control": {"type": "ephemeral"}}]


@pytest.fixture
def claude(studio):
    with anthropic.Anthropic(max_retries=0) as client:
        yield client.messages


def ask(claude, **fields):
    return claude.create(
        model="claude-sonnet-5-6", max_tokens=99, messages=HELLO, extra_body=fields
    )


def formatted(**schema):
    return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


@pytest.mark.parametrize(
    "fields",
    [
        {"temperature": 0},
        {"messages": [*HELLO, {"role": "assistant", "content": "{"}]},
        {"thinking": {"type": "enabled", "budget_tokens": 2000}},
        {"tool_choice": {"type": "any"}},
        {"system": CACHED * 5},
        formatted(type="object", properties={}),
        formatted(type="array", items={"type": "integer", "maximum": 10}),
        formatted(type="array", items={"$ref": "#"}),
    ],
)
def test_it_refuses_what_anthropic_refuses(claude, fields):
    with pytest.raises(anthropic.BadRequestError):
        ask(claude, **fields)


def test_both_sdks_get_the_same_reply_streamed_or_not(studio, claude):
    text = ask(claude).content[0].text
    with claude.stream(model="claude-sonnet-5-6", max_tokens=99, messages=HELLO) as stream:
        assert stream.get_final_text() == text
    with openai.OpenAI(base_url=f"{studio.address}/v1", api_key=KEY) as client:
        create = client.chat.completions.create
        assert create(model="m", messages=HELLO).choices[0].message.content == text
        chunks = create(model="m", messages=HELLO, stream=True)
        assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == text


def test_the_cache_is_readable_only_once_a_reply_has_begun(studio, claude, monkeypatch):
    monkeypatch.setattr(server, "TOKENS_A_SECOND", 10**6)
    studio.simulator.instant = False
    usages = []
    calls = [
        threading.Thread(target=lambda: usages.append(ask(claude, system=CACHED).usage))
        for _ in "ab"
    ]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, calls))
    assert [usage.cache_creation_input_tokens for usage in usages] == [625, 625]
    studio.simulator.instant = True
    assert ask(claude, system=CACHED).usage.cache_read_input_tokens == 625
    assert ask(claude, system=CACHED, **formatted(type="string")).usage.cache_read_input_tokens == 0


def test_a_call_over_the_limit_is_told_to_wait(claude, studio):
    studio.simulator.max_calls = 0
    with pytest.raises(anthropic.RateLimitError) as refusal:
        ask(claude)
    assert refusal.value.response.headers["retry-after"] == "1"


def test_a_tenth_of_calls_with_tools_use_one_first(claude):
    tools = [{"name": "look_up", "input_schema": {"type": "object", "properties": {}}}]
    stops = [
        ask(claude, tools=tools, messages=[{"role": "user", "content": str(n)}]).stop_reason
        for n in range(150)
    ]
    assert 7 <= stops.count("tool_use") <= 24


def test_translations_have_the_stated_size_and_keep_what_they_should():
    texts = [
        cue.content.text for path in SAMPLE.glob("*.srt") for cue in parse(path.read_text()).cues
    ]
    ratio = sum(len(translate(text, "de", "a", {})) for text in texts) / sum(map(len, texts))
    assert ratio == pytest.approx(1.15, abs=0.02)
    source = "Give <i>Barnaby</i> and old Pim 48 tidepennies."
    one, other = (translate(source, "de", role, {"tidepennies": "Flutgroschen"}) for role in "ab")
    assert one != other and all(
        part in one for part in ("<i>", "</i>", "Pim", "48", "Flutgroschen")
    )


def test_scores_fall_in_the_stated_shares():
    lines = [{"id": n, "text": f"Line {n}", "options": {"A": "x"}} for n in range(3000)]
    user = json.dumps({"into": "German [de]", "dialogue": lines})
    judged = json.loads(answer(Request("m", '"marks"', user, {}, None, 0, False)))["lines"]
    scores = [line["marks"][0]["score"] for line in judged]
    assert sum(score < 8 for score in scores) / 3000 == pytest.approx(0.15, abs=0.02)
    assert sum(8 <= score < 8.5 for score in scores) / 3000 == pytest.approx(0.35, abs=0.02)


def test_the_peer_gets_its_blocks_back_filled_in():
    user = "Translate into German\n\n#7\nOriginal>\nGood night\nTranslation>\n"
    reply = answer(Request("m", "", user, {}, None, 0, False))
    assert reply.startswith(
        f"#7\nOriginal>\nGood night\nTranslation>\n{translate('Good night', 'de', 'peer', {})}\n"
    )
    assert "<summary>" in reply and reply.endswith("</scene>")


def test_the_relay_answers_with_the_file_that_appears(studio, claude, tmp_path):
    studio.simulator.relay = tmp_path / "relay"

    def play_the_model():
        while not (requests := list(tmp_path.glob("relay/*.request.txt"))):
            time.sleep(0.01)
        heard = "Hello" in requests[0].read_text()
        requests[0].with_name(requests[0].name.replace("request", "reply")).write_text(f"{heard}\n")

    threading.Thread(target=play_the_model, daemon=True).start()
    assert ask(claude).content[0].text == "True"
