"""Scores as a table, with their evidence and signatures below it."""

import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from subtroupe.runners.cli.terminal import count, printable, usage
from subtroupe.runners.scoring.report import Difference, Score, ScoreReport, SystemReport
from subtroupe.subtitles.document import clock
from subtroupe.subtitles.scoring.measure import LEAST_WINDOWS
from subtroupe.subtitles.scoring.submqm import COUNTED_TYPES, DIMENSIONS, OVERALL

_FIRST_FEW = 10
_NO_JUDGE = (
    "There is no chat model to judge, so only the 5 of SubMQM's 19 types that code can count are "
    "shown, and no Overall. Set ANTHROPIC_API_KEY or name a --model for the rest."
)


def print_plan(report: ScoreReport) -> None:
    if report.estimate.calls:
        print(printable(f"{report.judge} judges: about {usage(report.estimate)}"), file=sys.stderr)


def print_scores(report: ScoreReport, *, every_error: bool) -> None:
    for line in _lines(report, None if every_error else _FIRST_FEW):
        print(printable(line).rstrip())


def _lines(report: ScoreReport, most: int | None) -> Iterator[str]:
    systems = report.systems
    if not systems:
        yield from [f"Estimate: {usage(report.estimate)}"] * (not report.stopped)
        return
    labels = ["A", "B"] if len(systems) > 1 else [""]
    for label, system in zip(labels, systems, strict=True):
        yield f"{label}{': ' * bool(label)}{system.path} ({count(system.windows, 'window')})"
        yield from (f"  {note}" for note in _notes(system, report.judge))
    yield f"Judge: {report.judge}" if report.judge else _NO_JUDGE
    yield from _table(report, labels)
    for label, system in zip(labels, systems, strict=True):
        yield from _evidence(system, f" in {label}" * bool(label), most)
    yield from ("", "Signatures")
    signatures = (score.signature for system in systems for score in system.scores.values())
    yield from (f"  {signature}" for signature in dict.fromkeys(signatures))
    if report.spend.calls:
        yield from ("", f"Spent {usage(report.spend)}")


def _notes(system: SystemReport, judge: str) -> Iterator[str]:
    if system.is_judged_by_itself:
        yield "The judge is the model that translated it, and may favour its own wording."
    elif judge and not system.translated_by:
        yield "The log does not say who translated it. If the judge did, it may favour it."
    for reason, windows in system.unjudged.items():
        yield f"The judge's answer for {count(windows, 'window')} is left out: {reason}."
    if judge and OVERALL not in system.scores:
        yield "That is over a tenth, so only what code counts is shown."
    if system.unfounded:
        yield f"Left out for quoting words that are not there: {count(system.unfounded, 'error')}."


def _table(report: ScoreReport, labels: list[str]) -> Iterator[str]:
    systems = report.systems
    shown = {name: score for system in systems for name, score in system.scores.items()}
    nested = {kind for name, d in DIMENSIONS.items() if name in shown for kind in d.types}
    has_intervals = any(difference.interval for difference in report.differences.values())
    columns = "".join(f"{label:>8}" for label in labels)
    columns += "   A - B" * (len(labels) > 1) + " (95% interval)" * has_intervals
    for title, group in groupby(shown.items(), lambda item: _title(item[1])):
        yield from ("", f"{title:<32}{columns}")
        for name, score in group:
            family = score.signature.partition("|")[0]
            digits = 2 if family == "SubMQM" else 1
            unit = " (%)" * (family in ("coverage", "terms", "norms", "hits")) + " (code)" * (
                name in COUNTED_TYPES
            )
            own = (system.scores.get(name) for system in systems)
            cells = "".join(f"{s.value:>8.{digits}f}" if s else f"{'–':>8}" for s in own)
            gap = _gap(report.differences.get(name), systems[0].path, digits)
            yield f"{'  ' * (1 + (name in nested)) + name + unit:<32}{cells}{gap}"
    if report.differences and systems[0].windows < LEAST_WINDOWS:
        yield f"An interval needs {LEAST_WINDOWS} windows."


def _title(score: Score) -> str:
    if score.signature.startswith("SubMQM"):
        return "SubMQM: lower is better"
    return "Lower is better" if score.lower_is_better else "Higher is better"


def _gap(difference: Difference | None, first: str, digits: int) -> str:
    if difference is None:
        return ""
    text = f"{difference.value:>+8.{digits}f}"
    if difference.interval:
        text += " ({:+.{n}f} to {:+.{n}f})".format(*difference.interval, n=digits)
    return text + f" {'A' if difference.better == first else 'B'} is better" * bool(
        difference.better
    )


def _evidence(system: SystemReport, where: str, most: int | None) -> Iterator[str]:
    worst = sorted(system.errors, key=lambda error: -error.penalty)[:most]
    if worst:
        part = f"the worst {most} of " * (len(worst) < len(system.errors))
        yield from (
            "",
            f"Errors{where}: {part}{len(system.errors):,}" + "; --errors lists all" * bool(part),
        )
    for e in system.errors if most is None else worst:
        place = f"cue {e.cue}" if e.cue else clock(e.start_ms)
        file = f"{Path(e.file).name} " * (e.file != system.path)
        yield f'  {file}{place}: {e.type} ({e.penalty}) "{e.quote}": {e.note}'
    if system.unsteady_terms:
        yield from ("", f"Terms{where} that vary")
    by_misses = sorted(system.unsteady_terms.items(), key=lambda item: item[1][1] - item[1][2])
    for term, (rendering, same, mentions) in by_misses[:most]:
        yield f'  {term} is "{rendering}" in {same} of {count(mentions, "line")}'
