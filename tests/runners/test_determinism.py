"""The same replies give the same decisions, however they are delivered."""

import asyncio
import random

import pytest

from subtroupe import verify_log
from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.log_writer import LogWriter
from subtroupe.events.stored import Decision
from subtroupe.runners.hosts.in_process import InProcessTroupe
from tests.support import SERIES, bytes_of


def unreliably(method, dice, deliveries):
    """Delivers each message late, sometimes twice, and answers with either delivery's result."""

    async def late(*arguments):
        await asyncio.sleep(dice.expovariate(100))
        deliveries.append(arguments[-1])
        result = await method(*arguments)
        await asyncio.sleep(dice.expovariate(200))
        return result

    async def deliver(*arguments):
        copies = [late(*arguments) for _ in range(1 + (dice.random() < 0.3))]
        return dice.choice(await asyncio.gather(*copies))

    return deliver


def test_shuffled_delayed_and_duplicated_deliveries_give_the_same_output(studio):
    sources = [studio.episode(1), studio.episode(2)]
    calm = studio.translate(sources)
    written = [(studio.folder / file.output).read_bytes() for file in calm.files]
    decisions = sorted(decision.id for decision in studio.events(Decision))

    orders = set()
    for seed in range(6):
        studio.store.forget(SERIES)
        studio.simulator.totals.clear()
        dice, assignments = random.Random(seed), []
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                InProcessTroupe, "assign", unreliably(InProcessTroupe.assign, dice, assignments)
            )
            patch.setattr(Gateway, "ask", unreliably(Gateway.ask, dice, []))
            patch.setattr(LogWriter, "append", unreliably(LogWriter.append, dice, []))
            report = studio.translate(sources, out=f"seed{seed}")
        assert [(studio.folder / file.output).read_bytes() for file in report.files] == written
        assert sorted(decision.id for decision in studio.events(Decision)) == decisions
        assert studio.calls == calm.spend.calls, "a duplicate is not paid for"
        assert not verify_log(SERIES).faults
        names = [assignment.work.name for assignment in assignments]
        assert len(names) > len(set(names))
        orders.add(tuple(dict.fromkeys(names)))
    assert len(orders) == 6


def test_one_call_at_a_time_gives_the_same_output(studio):
    wide = studio.translate(studio.episode(), out="wide", store="wide")
    studio.simulator.totals.clear()
    narrow = studio.translate(studio.episode(), out="narrow", concurrency=1)
    assert bytes_of(wide) == bytes_of(narrow) and studio.simulator.totals["most_at_once"] == 1
