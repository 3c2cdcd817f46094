"""Runs finish through whatever a provider does, and no wait is without a bound."""

import asyncio
import resource
import subprocess
import time
from itertools import count

import pytest

from ops.simulator.faults import KINDS, TRANSIENT, failing
from ops.simulator.request import HANG, Refused
from subtroupe import BadInput, verify_log
from subtroupe.actors.gateway.connection import DEFAULT_CLAUDE, listed_prices
from subtroupe.actors.gateway.throttle import Throttle
from subtroupe.events.stored import BatchSubmitted, Briefed, ModelCalled
from tests.support import COMMAND, KEY, SERIES, bytes_of, made_up, started, wait_until


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("subtroupe.actors.gateway.dispatcher._FIRST_WAIT_S", 0.02)
    monkeypatch.setattr("subtroupe.actors.gateway.chat.batches.QUIET_S", 0.1)


@pytest.fixture
def source(studio):
    return studio.write(*made_up(1, 60))


@pytest.fixture
def calm(studio, source):
    output = bytes_of(studio.translate(source, store="calm", out="calm"))
    studio.simulator.totals.clear()
    return output


def test_a_fifth_of_calls_failing_in_passing_changes_nothing(studio, source, calm):
    studio.simulator.tamper = failing(0.2, [*TRANSIENT, HANG])
    assert bytes_of(studio.translate(source, timeout=1)) == calm
    assert studio.simulator.totals["refused"] > 0


@pytest.mark.slow
def test_with_a_fifth_of_calls_failing_in_every_way_the_benchmark_is_whole(studio, shared_data):
    studio.simulator.tamper = failing(0.2, KINDS[:-1])
    report = studio.translate(shared_data / "benchmark", out="out")
    assert report.exit_code == 0 and report.files[0].cues == 700
    failures = {call.reply.failure for call in studio.events(ModelCalled, series="Benchmark")}
    assert {"the model refused", "the reply ran out of tokens"} < failures


@pytest.mark.parametrize("status", [429, 529])
def test_a_storm_is_waited_out_without_hammering(studio, source, calm, status):
    calls, until = count(), []

    def storm(request, reply):
        if next(calls) == 3:
            until.append(time.monotonic() + 1.5)
        if until and time.monotonic() < until[0]:
            raise Refused(status, "overloaded", 0.3)
        return reply

    studio.simulator.tamper = storm
    assert bytes_of(studio.translate(source)) == calm
    assert studio.simulator.totals["refused"] < 40


def test_a_spend_cap_stops_the_run_and_nothing_is_paid_for_twice(studio, source, calm):
    studio.simulator.spend_cap_calls = 9
    report = studio.translate(source)
    assert report.exit_code == 4 and report.spend.calls == 9
    studio.simulator.spend_cap_calls = None
    assert bytes_of(studio.translate(source)) == calm
    assert studio.calls == len(studio.events(ModelCalled))


def test_a_server_that_only_hangs_ends_the_run(studio, source):
    studio.simulator.tamper = failing(1, [HANG])
    assert "no reply in 0.2 s" in studio.translate(source, timeout=0.2, patience=0.5).stopped


def test_a_full_disk_stops_the_run_and_loses_nothing_that_was_recorded(studio, source, calm):
    def fill_up(request, reply):
        if studio.calls == 12:
            resource.prlimit(command.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        return reply

    studio.simulator.tamper = fill_up
    arguments = [*COMMAND, "translate", source, "--to", "de", "--ray", "none"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as command:
        errors = command.communicate(timeout=120)[1]
    assert command.returncode == 4 and "the disk takes no more" in errors.splitlines()[-1], errors
    studio.mend()
    assert "Traceback" not in errors
    assert not studio.output().exists() and not verify_log(SERIES).faults
    recorded, bought = len(studio.events(ModelCalled)), studio.calls
    assert bytes_of(studio.translate(source)) == calm
    assert recorded and studio.calls - bought == len(studio.events(ModelCalled)) - recorded


@pytest.fixture
def local(studio, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return {"model": "openai:any", "base_url": f"{studio.address}/v1"}


def test_a_server_that_takes_one_request_at_a_time_is_not_timed_out(studio, source, local):
    simulator = studio.simulator
    simulator.instant, simulator.speed, simulator.slots = False, 40, 1
    report = studio.translate(source, timeout=1, **local)
    assert report.exit_code == 0 and simulator.totals["calls"] == report.spend.calls
    assert report.seconds > 2 and simulator.totals["most_at_once"] <= 16


def test_a_context_of_4k_still_gets_a_brief_and_every_line(studio, local):
    studio.simulator.context_tokens = 4000
    long_lines = [
        f"{a[:-1]}, {b[:-1].lower()}, {a.lower()}"
        for a, b in zip(made_up(1, 70), made_up(2, 70), strict=True)
    ]
    report = studio.translate(studio.write(*long_lines, seconds=6), **local)
    assert report.exit_code == 0 and not any(briefed.failure for briefed in studio.events(Briefed))
    assert any("too long" in call.reply.failure for call in studio.events(ModelCalled))


def settle(first, ceiling, fails=lambda turn: False, slots=10**6):
    """The limit after many calls, and the share refused, at a provider with this ceiling."""
    throttle, turns, refused = Throttle(first, 512), count(), []

    async def caller():
        while (turn := next(turns)) < 4000:
            level = await throttle.enter(())
            refused.append(level > ceiling)
            for _ in range(1 if refused[-1] or fails(turn) else 8 + turn * 7 % 23):
                await asyncio.sleep(0)
            if level > ceiling or fails(turn):
                throttle.failed(level, is_rate_limit=level > ceiling)
            else:
                throttle.succeeded(level, min(throttle.in_flight, slots))
            throttle.leave(())
            limits.append(throttle.limit)

    async def crowd():
        await asyncio.gather(*(caller() for _ in range(400)))

    limits = []
    asyncio.run(crowd())
    return sum(limits[2000:3500]) / 1500, sum(refused[1000:]) / len(refused[1000:])


@pytest.mark.parametrize(("first", "ceiling"), [(96, 10), (96, 100), (16, 200), (2, 1)])
def test_concurrency_finds_the_providers_limit_from_above_and_below(first, ceiling):
    limit, refused = settle(first, ceiling)
    assert 0.8 * ceiling <= limit <= 1.1 * ceiling + 2 and refused < 0.25


def test_stray_failures_do_not_shrink_it_and_a_silent_queue_does_not_grow_it():
    assert settle(96, 10**6, fails=lambda turn: turn * 7919 % 100 < 20)[0] >= 90
    assert settle(16, 10**6, slots=1)[0] == 16


class TestBatches:
    def test_they_give_the_same_file_at_half_the_price(self, studio, source):
        studio.translate(source, store="warm", out="warm")
        plain = studio.translate(source, store="plain", out="plain")
        studio.simulator.totals.clear()
        batched = studio.translate(source, batch=True)
        assert bytes_of(batched) == bytes_of(plain)
        assert batched.spend.usd == pytest.approx(plain.spend.usd / 2)
        assert (
            studio.simulator.totals["batched"]
            == studio.calls
            > 2 * len(studio.events(BatchSubmitted))
        )

    def test_requests_that_fail_or_expire_are_sent_again(self, studio, source, calm):
        studio.simulator.tamper = failing(0.2, TRANSIENT)
        assert bytes_of(studio.translate(source, batch=True)) == calm

    @pytest.fixture
    def left_waiting(self, studio, source, calm):
        studio.simulator.batches.seconds = 3600
        with started("translate", source, "--to", "de", "--batch", "--ray", "none") as command:
            wait_until(
                lambda: studio.store.has(SERIES) and studio.calls and studio.events(BatchSubmitted)
            )
            command.kill()

    @pytest.mark.parametrize("batch", [True, False])
    def test_a_killed_run_collects_its_batch(self, studio, source, calm, left_waiting, batch):
        studio.simulator.batches.seconds = 0
        assert bytes_of(studio.translate(source, batch=batch)) == calm
        assert studio.calls == len(studio.events(ModelCalled))

    def test_a_run_without_batches_cancels_one_and_keeps_what_it_has_answered(
        self, studio, source, calm, left_waiting
    ):
        [submitted] = studio.events(BatchSubmitted)
        assert bytes_of(studio.translate(source)) == calm
        price = listed_prices()[DEFAULT_CLAUDE]
        calls = studio.events(ModelCalled)
        halved = [call.id for call in calls if call.usd == price.of(call.reply.usage) / 2]
        assert len(halved) == (len(submitted.calls) + 1) // 2
        assert set(halved) <= set(submitted.calls)

    def test_only_claude_has_them(self, studio, source):
        with pytest.raises(BadInput, match="needs Claude"):
            studio.translate(source, batch=True, model="offline")
