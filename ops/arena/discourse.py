"""Bawden et al.'s contrastive set: can the judge tell the French line that fits the one before?"""

import asyncio
import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from msgspec.structs import replace

from subtroupe.actors.gateway.connection import Price
from subtroupe.actors.judge import JUDGE
from subtroupe.actors.together import together
from subtroupe.actors.troupe import default_policy
from subtroupe.errors import BadInput
from subtroupe.events.assignments import Job, Judge
from subtroupe.events.entries import Memory
from subtroupe.events.values import Candidate, Usage
from subtroupe.runners.choosing import choose_connection, made_ready, new_limits
from subtroupe.runners.hosts.troupe import Cast, Troupe, hosted
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.settings import Settings
from subtroupe.runners.store import Store
from subtroupe.runners.take import Take
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.script import Sentence

_SERIES = "A film"
_CONTEXTS = {"With the line before": PRESETS["standard"].context_sentences, "Without": 0}
_A_CALL = Usage(150, 70, cache_read_tokens=2000)


class Item(NamedTuple):
    kind: str
    source: list[str]  # Each is the line before, and the line itself.
    right: list[str]
    wrong: list[str]


def read_items(folder: Path) -> Iterator[Item]:
    def blocks(name: str) -> list[dict[str, Any]]:
        if not (path := next(folder.rglob(name), None)):
            raise BadInput(f"{folder} has no {name}")
        return list(json.loads(path.read_bytes()).values())

    for block in blocks("anaphora.json"):
        for pair in block["trg"]:
            right = pair.get("correct") or pair["semi-correct"]
            yield Item("Anaphora", block["src"], right, pair["incorrect"])
    for block in blocks("lexical-choice.json"):
        for each in block["examples"]:
            yield Item(
                "Lexical choice", each["src"], each["trg"]["correct"], each["trg"]["incorrect"]
            )


def estimate_usd(items: list[Item], price: Price) -> float:
    return len(items) * len(_CONTEXTS) * price.of(_A_CALL)


def accuracies(items: list[Item], settings: Settings) -> dict[str, dict[str, float]]:
    """By context and kind, in percent. Equal marks count half, so that chance is 50."""
    connection = made_ready(choose_connection(settings, None, False), settings)
    folders = {_SERIES: Store(settings.store).make_folder(_SERIES)}

    async def judge_all(troupe: Troupe) -> dict[str, dict[str, float]]:
        found = {}
        try:
            for name, context in _CONTEXTS.items():
                preset = replace(PRESETS["standard"], context_sentences=context)
                policy, norms = default_policy(), norms_for("fr")
                job = Job(_SERIES, name, _SERIES, "en", connection.model, preset, policy, norms)
                hits = await together(_hit(n, item, job, troupe) for n, item in enumerate(items))
                found[name] = {
                    kind: 100 * fmean(h for h, i in zip(hits, items, strict=True) if i.kind == kind)
                    for kind in dict.fromkeys(item.kind for item in items)
                }
        finally:
            await troupe.gateway.drain()
            await troupe.gateway.close()
            await troupe.log.close()
        return found

    with hosted("none", Cast(folders, {_SERIES: connection}, new_limits(settings), [])) as troupe:
        return asyncio.run(judge_all(troupe))


async def _hit(number: int, item: Item, job: Job, troupe: Troupe) -> float:
    """The set has no timings, so each line has time to spare."""
    sentences = tuple(
        Sentence(n, text, (n,), 10_000 * n, 10_000 * n + 9900, 9.9, 200)
        for n, text in enumerate(item.source, 1)
    )
    take = Take.over(job, f"item {number}", sentences, Memory(), troupe)
    take.transcript.translations[1] = item.right[0]
    rivals = tuple(Candidate(2, "", 1, lines[1]) for lines in (item.right, item.wrong))
    judged = await take.assign(Judge, JUDGE, take.passage(sentences[1:]), candidates=rivals)
    marks = {candidate.text: candidate.score or 0 for candidate in judged.verdicts[0].candidates}
    right, wrong = marks[item.right[1]], marks[item.wrong[1]]
    return 0.5 if right == wrong else float(right > wrong)
