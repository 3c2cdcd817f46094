"""What the writers' room has to tell: a run's result, a line's explanation, a script's scores."""

from collections.abc import Iterable, Iterator

from msgspec.structs import astuple
from rich.table import Table

from subtroupe.events.story import Branch
from subtroupe.events.values import ranges
from subtroupe.projections.tree import most_important
from subtroupe.runners.cli.notes import Row, grid, print_rows, styled
from subtroupe.runners.cli.terminal import count, usage
from subtroupe.runners.outputs import NOT_OURS
from subtroupe.runners.room.bible import BIBLE_FILE
from subtroupe.runners.room.outline_file import OUTLINE_FILE
from subtroupe.runners.room.score import ScriptScores
from subtroupe.runners.room.why import Choice, ScriptExplanation
from subtroupe.runners.room.write import WritingReport

_MOST_LISTED = 8
_GRADES = "S", "A", "B"


def writing_lines(report: WritingReport) -> Iterator[str]:
    if report.written:
        done = f"{report.written} of {count(report.episodes, 'episode')}"
        yield f"{report.title}: {done} in {report.out}; {count(len(report.files), 'file')} written"
    elif report.title and not report.stopped:
        outline = f"{report.out}/{OUTLINE_FILE}"
        yield f"{report.title}: edit {outline} if you like, then run again without --until"
    if report.set_aside:
        yield f"The earlier files are in {report.set_aside}"
    yield from (f"Rewrote episode {number}: {why}" for number, why in report.rewritten.items())
    if report.kept:
        yield f"Left as written: episode {ranges(report.kept)}"
    if report.repairs:
        yield f"The plan was repaired after episode {ranges(list(report.repairs))}"
    yield from (f"{path}: {NOT_OURS}" for path in report.left)
    weightiest = most_important(report.unpaid, _MOST_LISTED)
    unpaid = sorted(report.unpaid, key=lambda memo: memo not in weightiest)
    yield from _listed(
        "Set up and never paid off", [f"episode {m.episode}: {m.text}" for m in unpaid]
    )
    yield from _listed("Goals that no script meets", report.unmet_goals)
    if report.spend.calls:
        yield f"Spent {usage(report.spend)}"


def _listed(heading: str, items: list[str]) -> Iterator[str]:
    yield from [f"{heading}:"] * bool(items)
    yield from (f"  {item}" for item in items[:_MOST_LISTED])
    if len(items) > _MOST_LISTED:
        yield f"  and {len(items) - _MOST_LISTED} more, in {BIBLE_FILE}"


def print_script_note(told: ScriptExplanation) -> None:
    heading = [f"{told.series}, episode {told.episode}", told.title, told.scene]
    print_rows(" · ".join(filter(None, heading)), _rows(told))


def _rows(told: ScriptExplanation) -> Iterator[Row]:
    yield "Line", styled(told.line.spoken, "bold")
    if told.note or told.cause:
        yield (
            "Rewritten",
            styled(f"on your note: {told.note}" if told.note else f"since {told.cause}"),
        )
    goals = [
        (label, f"{g.text} (due in episode {g.completed_in})") for label, g in told.goals.items()
    ]
    if goals:
        duty = f"; this episode {told.duty} it" if told.duty else ""
        yield "Serves", _table([(goals[0][0], goals[0][1] + duty)])
    groups = {
        "And so": goals[1:],
        "Pays off": [(m.label, f'{m.text} "{m.quote.text}"') for m in told.pays_off],
        "Establishes": [(m.label, f"{m.text} ({m.kind})") for m in told.establishes],
        "Retrieved": [
            (
                r.memo.label,
                f"{r.memo.text} ({'linked to' if r.is_direct else 'from below'} {r.goal})",
            )
            for r in told.memories
        ],
        "World": [(state.subject, f"{state.aspect}: {state.value}") for state in told.world],
    }
    yield from ((label, _table(rows)) for label, rows in groups.items() if rows)
    for choice in told.choices:
        yield "", styled("")
        yield ("Branches", _branches(choice)) if choice.won else ("Anchor", styled(choice.event))


def _table(rows: Iterable[tuple[str, str]]) -> Table:
    table = grid("dim", padding=1)
    for label, text in rows:
        table.add_row(styled(label), styled(text))
    return table


def _branches(choice: Choice) -> Table:
    table = grid("", padding=1)
    for branch in filter(None, (choice.won, *choice.lost)):
        mark = "✓" if branch == choice.won else " "
        table.add_row(f"{mark} {branch.score:.2f}", styled(branch.event))
        table.add_row("", styled(_marks(branch, choice), "dim"))
    return table


def _marks(b: Branch, choice: Choice) -> str:
    chains = (
        c for c in (choice.chain, *choice.rival_chains) if c and c.path[: len(b.path)] == b.path
    )
    marks = f"logic {b.logic:g}, drive {b.drive:g}, novelty {b.novelty:g}, appeal {b.appeal:g}"
    more = [
        *(f"its best chain {chain.score:.2f}" for chain in chains),
        *["a mutation"] * b.is_mutant,
    ]
    return "; ".join([" → ".join(astuple(b.trope)), marks, *more])


def score_lines(report: ScriptScores, *, every_entry: bool) -> Iterator[str]:
    for name, score in report.scores.items():
        scale = (
            "% (lower is better)"
            if score.lower_is_better
            else f" of {1 if 'entropy' in name else 100}"
        )
        yield f"{name:<22}{score.value:>8g}{scale}"
    standing = [remark for remark in report.ledger if remark.grade in _GRADES]
    standing.sort(key=lambda r: (r.kind, _GRADES.index(r.grade), r.episode))
    shown = standing if every_entry else standing[:_MOST_LISTED]
    yield from [""] * bool(shown)
    yield from (
        f'[{r.grade}] {r.aspect} {r.kind}, episode {r.episode}: {r.text} "{r.quote}"' for r in shown
    )
    if len(standing) > len(shown):
        yield f"and {len(standing) - len(shown)} more, which --errors lists"
    if report.scores:
        yield from ("", "Signatures")
    yield from dict.fromkeys(f"  {score.signature}" for score in report.scores.values())
    if report.spend.calls:
        yield f"Spent {usage(report.spend)}"
