"""The systems that are compared, and one repeat of one of them."""

import asyncio
import shutil
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

import subtroupe
from ops.arena import baselines
from ops.arena.corpus import Show
from ops.benchmarks.peer_command import PEER
from subtroupe import BadInput, Settings, Stopped
from subtroupe.actors.gateway.connection import OFFLINE

STANDARD = "standard"


class System(NamedTuple):
    title: str
    settings: dict[str, Any]
    baseline: Callable[[Show, Path, Settings], Coroutine[Any, Any, float]] | None = None


# A baseline's price is taken to be that of a draft.
SYSTEMS = {
    "single": System("A single call per batch", {"quality": "draft"}, baselines.single_call),
    "peer": System(PEER, {"quality": "draft"}, baselines.peer),
    "draft": System("`draft`", {"quality": "draft"}),
    STANDARD: System("`standard`", {}),
    "paper": System("`paper`", {"quality": "paper"}),
    "no-memory": System("Without memory", {"memory": False}),
    "one-translator": System("With one translator", {"translators": "one"}),
    "no-retrieval": System("Without retrieval and idioms", {"retrieval": False}),
    "no-revision": System("Without the reviser", {"revision": False}),
    "no-learning": System("Without learning", {"learn": False}),
    "no-routing": System("Without routing", {"routing": False}),
    "merged-prompt": System("With one merged prompt", {"translators": "merged"}),
}


class Result(msgspec.Struct):
    usd: float
    seconds: float
    policy_version: int
    epochs: int


class Entrant:
    """It has a store of its own, and so its own memory, policy and replies."""

    def __init__(self, name: str, repeat: int, show: Show, common: Settings) -> None:
        self.name, self.system, self.show = name, SYSTEMS[name], show
        self._folder = show.folder / "runs" / f"{name}-{repeat}"
        self.held_out = self._folder / "held-out"
        self._out = self._folder / "out"
        own = {"store": self._folder / "store", "quality": STANDARD} | self.system.settings
        self._settings = common.model_copy(update=own)

    @property
    def result(self) -> Result | None:
        path = self._folder / "result.json"
        return msgspec.json.decode(path.read_bytes(), type=Result) if path.exists() else None

    def estimate_usd(self) -> float:
        if self.result:
            return 0
        return sum(plan.estimate.usd for plan in self._translate(self._settings, True).plans)

    def run(self, budget_usd: float) -> float:
        """Returns what it spent now. A run of subtroupe that was stopped goes on where it was."""
        if self.result:
            return 0
        # Offline, all the work is this process's, so other load need not blur its cost.
        clock = time.process_time if is_offline(self._settings) else time.monotonic
        show, began = self.show, clock()
        settings = self._settings.model_copy(update={"budget": budget_usd, "monthly_cap": 1e9})
        if self.system.baseline:
            spent = usd = asyncio.run(self.system.baseline(show, self._out, settings))
            version = epochs = 0
        else:
            spent = self._troupe(settings)
            paid = "SELECT sum(body.usd::DOUBLE) FROM events WHERE type = 'model_called'"
            usd = subtroupe.query_log(show.name, paid, settings=settings).rows[0][0] or 0
            policy = subtroupe.show_policy(show.name, show.language, settings=settings)
            version, epochs = policy.version, len(policy.epochs)
        result = Result(usd, round(clock() - began, 1), version, epochs)
        self.held_out.mkdir(exist_ok=True)
        for name in (show.file(episode, show.language) for episode in show.held_out):
            written = self._out / name
            shutil.copy(written if written.exists() else f"{written}.partial", self.held_out / name)
        (self._folder / "result.json").write_bytes(msgspec.json.encode(result))
        return spent

    def _troupe(self, settings: Settings) -> float:
        show = self.show
        # Offline, `translate` does not learn by itself, and the ablation would take nothing away.
        if settings.learn and settings.quality == STANDARD and is_offline(settings):
            with suppress(BadInput):  # Too short to learn from.
                subtroupe.learn(show.sources, show.language, series=show.name, settings=settings)
        report = self._translate(settings, False)
        unfinished = (
            file.message for file in report.files if file.status in ("skipped", "refused")
        )
        if problem := report.stopped or next(unfinished, ""):
            raise Stopped(f"{self.name} on {show.name}: {problem}")
        return report.spend.usd

    def _translate(self, settings: Settings, dry_run: bool) -> subtroupe.Report:
        show = self.show
        return subtroupe.translate(
            show.sources,
            show.language,
            series=show.name,
            out=self._out,
            dry_run=dry_run,
            settings=settings,
        )


def is_offline(settings: Settings) -> bool:
    return (settings.model or "").startswith(OFFLINE)
