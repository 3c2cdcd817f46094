"""Corrects estimates by what finished takes really used, thinking included.

The figures are kept for the whole store, so that a new series gains by the others'.
"""

import sqlite3
from contextlib import closing, suppress

from msgspec.structs import astuple

from subtroupe.events.digest import digest
from subtroupe.projections.spend import Spend
from subtroupe.runners.plan import Plan
from subtroupe.runners.task import Task

_SCHEMA = """CREATE TABLE IF NOT EXISTS calibration
    (setup, language, weight, calls, input, cached, output, usd)"""
_RECENT = """SELECT weight, calls, input, cached, output, usd, language = ? FROM calibration
    WHERE setup = ? ORDER BY rowid DESC LIMIT 50"""
_LEAST_CALLS = 20  # In a take that is to say anything about others.


def calibrate(plan: Plan, task: Task, real: Spend) -> None:
    if task.expected.calls >= _LEAST_CALLS:
        pairs = zip(astuple(real), astuple(task.expected), strict=True)
        ratios = [used / expected if expected else 1 for used, expected in pairs]
        row = _setup(plan), task.report.language, task.expected.output_tokens, *ratios
        with closing(sqlite3.connect(plan.store.ledger, timeout=30)) as ledger, ledger:
            ledger.execute(_SCHEMA)
            ledger.execute("INSERT INTO calibration VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def calibrated(plan: Plan, task: Task) -> Spend:
    """By takes into the same language if there are any, and otherwise by all."""
    rows = []
    with (
        suppress(sqlite3.OperationalError),  # Nothing has been recorded yet.
        closing(
            sqlite3.connect(f"{plan.store.ledger.absolute().as_uri()}?mode=rw", uri=True)
        ) as ledger,
    ):
        rows = ledger.execute(_RECENT, [task.report.language, _setup(plan)]).fetchall()
    if not (rows := [row for row in rows if row[-1]] or rows):
        return task.expected
    weight = sum(row[0] for row in rows)
    *counts, usd = (
        expected * sum(row[0] * row[place] for row in rows) / weight
        for place, expected in enumerate(astuple(task.expected), 1)
    )
    calls, read, cached, written = map(round, counts)
    return Spend(max(calls, min(task.expected.calls, 1)), read, cached, written, usd)


def _setup(plan: Plan) -> str:
    return digest(plan.connection.model, plan.connection.price, plan.preset)
