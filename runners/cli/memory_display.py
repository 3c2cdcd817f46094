"""A series' memory as text for a terminal."""

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from subtroupe.events.entries import Conflict
from subtroupe.runners.cli.terminal import count, printable

if TYPE_CHECKING:
    from subtroupe.runners.glossaries.rows import Row
    from subtroupe.runners.memory import MemoryView

_HEADINGS = {"address": "Forms of address", "forbidden": "Forbidden"}
_DEEPEST_INDENT = 12


def print_memory(view: "MemoryView") -> None:
    _section("Profile", filter(None, [view.profile]))
    _section("Instructions", filter(None, [view.instructions]))
    for kind, rows in groupby(view.entries, lambda row: row.kind):
        _section(_HEADINGS.get(kind, f"{kind.title()}s"), map(_with_evidence, rows))
    _section("Episodes", (f"{episode}  {summary}" for episode, summary in view.summaries.items()))
    _section("Conflicts", map(conflict_in_words, view.conflicts))
    print(count(view.accepted_lines, "accepted line"))


def print_plot(view: "MemoryView") -> None:
    if not view.plot:
        print("Nothing has been read ahead: that takes a chat model and two episodes.")
    for node in view.plot:
        beat, indent = node.beat, "  " * min(node.depth, _DEEPEST_INDENT)
        link, summary = (
            f"[{node.link}] " * bool(node.link),
            f" ({beat.summary})" * bool(beat.summary),
        )
        print(printable(f"{indent}{link}{beat.episode}:{beat.cue} {beat.source}{summary}"))


def in_words(row: "Row") -> str:
    named = " → ".join(filter(None, [row.source, row.target]))
    details = [row.gender, row.aliases and f"also {row.aliases}", row.note]
    return named + f": {'; '.join(filter(None, details))}" * any(details)


def conflict_in_words(conflict: Conflict) -> str:
    at, subject = conflict.evidence, conflict.key.partition(":")[2]
    choice = f'"{conflict.kept}", not "{conflict.other}"'
    return f"{at.episode}:{at.cue} {subject}: {choice}, as {conflict.ruling}"


def _with_evidence(row: "Row") -> str:
    evidence = filter(None, [row.since, row.origin, count(row.uses, "use")])
    return f"{in_words(row)}  [{', '.join(evidence)}]"


def _section(heading: str, lines: Iterable[str]) -> None:
    if shown := [f"  {printable(line)}" for line in lines]:
        print(heading, *shown, "", sep="\n")
