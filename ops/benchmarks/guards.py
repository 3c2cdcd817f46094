"""python -m ops.benchmarks.guards FOLDER [--show]

Gives the guards human translations as if they were replies: as they are, and with faults put in.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import typer

from ops.benchmarks.human_pairs import HumanTranslation, human_translations
from subtroupe.actors.gateway.gateway import Gateway
from subtroupe.actors.guards.replies import read_lines
from subtroupe.actors.log_writer import LogWriter
from subtroupe.actors.questions import Line
from subtroupe.actors.troupe import default_policy
from subtroupe.events.assignments import Job, Passage
from subtroupe.events.entries import Memory
from subtroupe.events.values import Rejection
from subtroupe.runners.presets import PRESETS
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.scenes import passages

UNTRANSLATED_SHARE = 0.6  # A file with more alarms than this is listed, and not counted.


def alarms(human: HumanTranslation, texts: Mapping[int, str]) -> list[Rejection]:
    preset, norms = PRESETS["standard"], norms_for(human.language)
    job = Job("", "", "", "en", "", preset, default_policy(), norms)
    gateway = Gateway(LogWriter({}), {}, None)

    async def read_all() -> list[Rejection]:
        rejections = []
        for part in passages(human.sentences, preset.passage_sentences):
            lines = [Line(s.id, texts[s.id]) for s in part if s.id in texts]
            first, last = part[0].id, part[-1].id
            before, after = (
                human.sentences[max(first - 2, 0) : first - 1],
                human.sentences[last : last + 1],
            )
            passage = Passage(before, tuple(part), after, {}, Memory())
            read = await read_lines(lines, [line.id for line in lines], passage, job, gateway)
            rejections += [item for item in read.values() if isinstance(item, Rejection)]
        return rejections

    return asyncio.run(read_all())


def _faults(
    human: HumanTranslation, other: HumanTranslation | None
) -> Iterator[tuple[str, dict[int, str]]]:
    texts = human.texts
    yield "the source echoed", {s.id: s.text for s in human.sentences if s.id in texts}
    yield "each line under the id before it", {n: texts[n + 1] for n in texts if n + 1 in texts}
    if other:
        yield "another language", other.texts


def main(folder: Path, show: bool = False) -> None:
    lines, caught, reasons = Counter[str](), Counter[str](), Counter[str]()
    humans = [human for human in human_translations(folder) if human.texts]
    for human, previous in zip(humans, [None, *humans], strict=False):
        raised = alarms(human, human.texts)
        if len(raised) > max(UNTRANSLATED_SHARE * len(human.texts), 10):
            print(f"{human.path.name}: alarms on {len(raised)} of {len(human.texts)} sentences")
            continue
        lines["none"] += len(human.texts)
        caught["none"] += len(raised)
        reasons.update(" ".join(alarm.reason.split()[:4]) for alarm in raised)
        for alarm in raised * show:
            print(
                human.path.name,
                alarm.reason,
                human.sentences[alarm.sentence - 1].text,
                alarm.text,
                sep=" | ",
            )
        other = (
            previous if previous and previous.sentences[0].text == human.sentences[0].text else None
        )
        for fault, texts in _faults(human, other):
            lines[fault] += len(texts)
            caught[fault] += len(alarms(human, texts))
    print("| Fault put in | Sentences | Turned down |\n|---|---|---|")
    for fault, count in lines.items():
        print(f"| {fault} | {count:,} | {caught[fault] / count:.2%} |")
    print("With none put in:", dict(reasons.most_common()))


if __name__ == "__main__":
    typer.run(main)
