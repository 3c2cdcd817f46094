"""The chat engines against the simulator and small stand-in servers, faults included."""

import threading
import time
from itertools import count

import pytest

from ops.simulator import openai_api
from ops.simulator.answers import answer
from ops.simulator.request import Refused
from subtroupe import BadInput, Stopped, SubtroupeError, export_log
from subtroupe.events.stored import ModelCalled
from tests.support import KEY, SERIES, bytes_of, kind_of, server

LINE = "We leave in the morning."


def fail_calls(studio, numbers, fault):
    calls = count(1)
    studio.simulator.tamper = lambda request, reply: (
        fault(reply) if next(calls) in numbers else reply
    )


def raising(*refusal):
    def fault(reply):
        raise Refused(*refusal)

    return fault


def simulated(body):
    return answer(openai_api.read({"model": "m", "messages": body["messages"]}))


def test_claude_gets_a_schema_and_each_kind_of_prompt_is_cached_once(studio):
    report = studio.translate(studio.episode())
    calls = studio.events(ModelCalled)
    assert all(call.request["output_config"]["format"]["type"] == "json_schema" for call in calls)
    kinds = {str([call.request["output_config"], call.request.get("tools")]) for call in calls}
    assert sum(not call.reply.usage.cache_read_tokens for call in calls) == len(kinds) < 10
    totals = studio.simulator.totals
    assert (report.spend.calls, report.spend.input_tokens) == (
        totals["calls"],
        totals["input_tokens"],
    )
    uncached = (
        totals["input_tokens"] - totals["cache_read_tokens"] + totals["cache_write_tokens"] / 4
    )
    price = 2 * uncached + 0.1 * totals["cache_read_tokens"] + 10 * totals["output_tokens"]
    assert report.spend.usd == pytest.approx(price / 1e6)


def test_a_reply_that_opens_with_thinking_is_read(studio):
    studio.simulator.thinking_tokens = 300
    report = studio.translate(studio.write(LINE))
    assert report.exit_code == 0 and report.spend.output_tokens > 300 * report.spend.calls


def test_a_reply_that_runs_out_of_tokens_is_asked_for_with_more_room(studio):
    studio.simulator.thinking_tokens = 4000
    assert studio.translate(studio.write(LINE), quality="draft").exit_code == 0
    drafts = [call for call in studio.events(ModelCalled) if call.work.role == "natural"]
    assert [call.reply.failure for call in drafts] == ["the reply ran out of tokens", ""]


def test_an_openai_compatible_server_translates(studio, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    report = studio.translate(studio.episode(), model="openai:any", base_url=f"{studio.address}/v1")
    assert (report.exit_code, report.spend.usd, studio.simulator.totals["refused"]) == (0, 0, 0)
    assert report.spend.output_tokens == studio.simulator.totals["output_tokens"]


def test_a_server_that_takes_no_schema_or_max_tokens_is_asked_in_its_own_way(studio):
    def respond(path, body):
        if "max_tokens" in body:
            return 400, {"error": {"message": "Unsupported: use max_completion_tokens"}}
        if body["response_format"]["type"] != "json_object":
            return 400, {"error": {"message": "This response_format type is unavailable"}}
        content = f"<think>{{hm}}</think>\n```json\n{simulated(body)}\n```"
        return 200, {"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}

    with server(respond) as address:
        report = studio.translate(studio.write(LINE), model="openai:any", base_url=address)
    assert report.exit_code == 0
    assert report.spend.input_tokens > 0, "a server that counts nothing is counted for"


def test_ollama_is_told_not_to_truncate_and_a_long_request_is_split(studio):
    def respond(path, body):
        assert (path, body["truncate"], body["options"]["num_ctx"]) == ("/api/chat", False, 8192)
        if body["messages"][1]["content"].count('"id"') > 4:
            return 400, {"error": "the input length exceeds the context length"}
        return 200, {
            "message": {"content": simulated(body)},
            "done_reason": "stop",
            "eval_count": 9,
        }

    with server(respond) as address:
        source = studio.write(*(f"Line {c} is here." for c in "abcdefgh"))
        report = studio.translate(source, model="ollama:any", base_url=address, quality="draft")
    assert (report.exit_code, report.files[0].status) == (0, "translated")


def test_a_429_is_waited_out_as_told_and_is_no_attempt(studio):
    times = []

    def limited(request, reply):
        times.append(time.monotonic())
        if len(times) == 1:
            raise Refused(429, "slow down", 0.4)
        return reply

    studio.simulator.tamper = limited
    assert studio.translate(studio.write(LINE)).exit_code == 0
    assert times[1] - times[0] >= 0.4
    assert {call.work.retry for call in studio.events(ModelCalled)} == {0}


def cut_short(reply):
    reply.stop = ""
    return reply


@pytest.mark.parametrize("fault", [raising(529, "overloaded"), raising(500, "oops"), cut_short])
def test_a_passing_fault_changes_nothing_but_the_time(studio, fault):
    source = studio.episode()
    calm = studio.translate(source, out="calm", store=studio.folder / "other")
    fail_calls(studio, {2, 5, 9}, fault)
    stormy = studio.translate(source, out="stormy")
    assert (stormy.exit_code, stormy.spend.calls) == (0, calm.spend.calls)
    assert bytes_of(calm) == bytes_of(stormy)


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        ((429, "slow down", 0.05), "keeps failing"),
        ((429, "enforced_spend_limit_reached"), "used up"),
    ],
)
def test_a_lasting_fault_stops_the_run_and_the_same_command_resumes(studio, refusal, said):
    source = studio.episode()
    calm = studio.translate(source, out="calm", store=studio.folder / "other")
    studio.simulator.totals.clear()
    fail_calls(studio, range(10, 10_000), raising(*refusal))
    stopped = studio.translate(source, patience=0.3)
    assert (stopped.exit_code, stopped.spend.calls) == (4, 9) and said in stopped.stopped

    studio.mend()
    resumed = studio.translate(source)
    assert bytes_of(resumed) == bytes_of(calm)
    assert studio.calls == calm.spend.calls, "nothing was paid for twice"


def test_a_server_that_never_answers_stops_the_run(studio):
    release = threading.Event()
    with server(lambda path, body: (release.wait(20), (500, {}))[1]) as address:
        options = {"model": "openai:any", "base_url": address, "timeout": 0.2, "patience": 0}
        report = studio.translate(studio.write(LINE), **options)
        release.set()
    assert report.exit_code == 4 and "no reply in 0.2 s" in report.stopped


def test_a_server_that_is_not_there_is_found_before_anything_starts(studio):
    with server(None) as address:
        pass
    with pytest.raises(Stopped, match="cannot reach"):
        studio.translate(studio.write(LINE), base_url=address)


def test_an_unknown_model_is_named(studio):
    with pytest.raises(BadInput, match="does not serve 'claude-typo'"):
        studio.translate(studio.write(LINE), model="anthropic:claude-typo")


def test_a_key_that_a_server_echoes_reaches_neither_the_log_nor_the_error(studio):
    def echo(request, reply):
        if "keeper" in kind_of(request):
            raise Refused(400, f"prompt is too long for {KEY}")
        raise Refused(400, f"no good: {KEY}")

    studio.simulator.tamper = echo
    with pytest.raises(SubtroupeError, match=r"no good: \[key\]"):
        studio.translate(studio.write(LINE))
    exported = b"".join(export_log(SERIES))
    assert b"too long for [key]" in exported and KEY.encode() not in exported


@pytest.mark.parametrize("junk", ['{"source":"a","target":"b"},', " ", "0123456789" * 70])
def test_a_reply_that_runs_away_is_dropped_in_mid_stream(studio, junk):
    def run_away(request, reply):
        if "keeper" in kind_of(request):
            reply.text = '{"terms":[' + junk * (9000 // len(junk))
        return reply

    studio.simulator.tamper = run_away
    options = {"model": "openai:any", "base_url": f"{studio.address}/v1", "quality": "draft"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", KEY)
        assert studio.translate(studio.write(LINE), **options).exit_code == 0
    reply = studio.events(ModelCalled)[0].reply
    assert reply.failure == "the reply went on and on" and len(reply.text) < 4000
