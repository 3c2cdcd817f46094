"""What each run has spent and has in flight, shared by every run on a store.

It is SQLite because several processes write to it at once, which DuckDB does not allow. It lives
outside the series' logs so that forgetting a series does not lift the monthly cap.
"""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS spent (run, month, usd, tokens, PRIMARY KEY (run, month));
CREATE TABLE IF NOT EXISTS held (
    id INTEGER PRIMARY KEY, run, month, usd, tokens, likely_usd, likely_tokens, until);
"""
# A hold that its run never settled stands for a call that was cut off, and counts as likely billed.
_TOTALS = """
SELECT total(usd) FILTER (WHERE run = :run), total(tokens) FILTER (WHERE run = :run),
       total(usd) FILTER (WHERE month = :month)
FROM (SELECT run, month, usd, tokens FROM spent
      UNION ALL SELECT run, month, iif(until > :now, usd, likely_usd),
                       iif(until > :now, tokens, likely_tokens) FROM held)
"""


class Amount(NamedTuple):
    usd: float = 0
    tokens: int = 0


class Limits(NamedTuple):
    ledger: Path
    run: str
    budget_usd: float
    monthly_usd: float
    token_cap: int | None


class Ledger:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        limits.ledger.touch(0o600)
        self._db = sqlite3.connect(limits.ledger, timeout=30, isolation_level=None)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def obstacle(self, amount: Amount) -> str | None:
        """The limit that spending this much more would break, if any."""
        limits = self._limits
        now = {"run": limits.run, "month": _month(), "now": time.time()}
        with closing(self._db.execute(_TOTALS, now)) as totals:
            run_usd, run_tokens, month_usd = totals.fetchone()
        if amount.usd and run_usd + amount.usd > limits.budget_usd:
            return f"the budget of {limits.budget_usd:g} USD (--budget)"
        if amount.usd and month_usd + amount.usd > limits.monthly_usd:
            return f"the monthly cap of {limits.monthly_usd:g} USD (--monthly-cap)"
        if limits.token_cap is not None and run_tokens + amount.tokens > limits.token_cap:
            return f"the cap of {limits.token_cap:,} tokens (--token-cap)"
        return None

    def hold(self, most: Amount, likely: Amount, seconds: float) -> int | str:
        """Sets aside the most that a call can cost. Returns the hold, or the limit in its way."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if obstacle := self.obstacle(most):
                return obstacle
            row = (self._limits.run, _month(), *most, *likely, time.time() + seconds)
            inserted = self._db.execute("INSERT INTO held VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)
            return inserted.lastrowid or 0

    def settle(self, hold: int, spent: Amount) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute("DELETE FROM held WHERE id = ?", [hold])
            self._db.execute(
                "INSERT INTO spent VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE "
                "SET usd = usd + excluded.usd, tokens = tokens + excluded.tokens",
                (self._limits.run, _month(), *spent),
            )


def _month() -> str:
    return f"{datetime.now(UTC):%Y-%m}"
