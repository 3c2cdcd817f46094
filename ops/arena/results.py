"""The table and the plot."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from matplotlib.figure import Figure

from ops.arena.corpus import Show
from ops.arena.systems import STANDARD, SYSTEMS, Result
from subtroupe import ScoreReport
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.scoring.submqm import OVERALL

_COLUMNS = {
    OVERALL: "SubMQM ↓",
    "MuSC accuracy": "Accuracy",
    "MuSC naturalness": "Naturalness",
    "MuSC vividness": "Vividness",
    "chrF": "chrF",
    "SubER": "SubER ↓",
    "term consistency": "Terms, %",
    "within all norms": "Norms, %",
}


class Repeat(NamedTuple):
    result: Result
    report: ScoreReport  # Against the same repeat of `standard`, if that was run.


Outcome = dict[str, list[Repeat]]  # By system.


def table(show: Show, outcome: Outcome) -> Iterator[str]:
    first = next(iter(outcome.values()))[0].report
    columns = [name for name in _COLUMNS if name in first.systems[0].scores]
    quality = _quality(outcome)
    episodes = f"{len(show.held_out)} of {len(show.held_out + show.training)} episodes held out"
    yield f"### {show.name} into {language_name(show.language)}: {episodes}\n"
    heads = [
        *(_COLUMNS[name] for name in columns),
        f"{_COLUMNS[quality].rstrip(' ↓')} less `standard`'s (95%)",
    ]
    yield f"| System | {' | '.join(heads)} | Policy changed | USD | Seconds |"
    yield "|---" * (len(heads) + 4) + "|"
    for name, repeats in outcome.items():
        cells = [_spread(_values(repeats, column), 1 + (column == OVERALL)) for column in columns]
        cells.append("" if name == STANDARD else _gap(repeats, quality))
        results = [repeat.result for repeat in repeats]
        learned = sum(result.policy_version > 0 for result in results)
        tried = any(result.epochs for result in results)
        cells.append(f"{learned} of {len(results)}" if tried else "not tried")
        cells += [_spread([r.usd for r in results], 2), _spread([r.seconds for r in results], 0)]
        yield f"| {SYSTEMS[name].title} | {' | '.join(cells)} |"
    yield ""


def signatures(outcome: Outcome) -> Iterator[str]:
    scores = next(iter(outcome.values()))[0].report.systems[0].scores
    return (scores[name].signature for name in _COLUMNS if name in scores)


def plot(outcomes: dict[Show, Outcome], path: Path) -> None:
    """Cost is money, or time where the model is free. The bars are the spread over repeats."""
    figure = Figure(figsize=(8.5, 3.6 * len(outcomes) + 0.4), layout="constrained")
    grid = figure.subplots(len(outcomes), squeeze=False)[:, 0]
    for axes, (show, outcome) in zip(grid, outcomes.items(), strict=True):
        quality = _quality(outcome)
        is_paid = any(r.result.usd for repeats in outcome.values() for r in repeats)
        for name, repeats in outcome.items():
            costs = [r.result.usd if is_paid else r.result.seconds for r in repeats]
            values, place = _values(repeats, quality), list(SYSTEMS).index(name)
            axes.errorbar(
                fmean(costs),
                fmean(values),
                xerr=_deviation(costs),
                yerr=_deviation(values),
                marker="sDo*^vP<X>hd"[place],
                markersize=12 if name == STANDARD else 7,
                linestyle="",
                color=f"C{place}",
                label=SYSTEMS[name].title.replace("`", ""),
            )
        axes.set_title(f"{show.name} into {language_name(show.language)}", parse_math=False)
        axes.set_xlabel("USD for the series" if is_paid else "Seconds (offline, of the processor)")
        axes.set_ylabel("SubMQM (lower is better)" if quality == OVERALL else "chrF")
        axes.set_xlim(left=0)
        axes.grid(alpha=0.25)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)


def _quality(outcome: Outcome) -> str:
    is_judged = all(len(_values(some, OVERALL)) == len(some) for some in outcome.values())
    return OVERALL if is_judged else "chrF"


def _values(repeats: Sequence[Repeat], name: str) -> list[float]:
    scores = (repeat.report.systems[0].scores for repeat in repeats)
    return [each[name].value for each in scores if name in each]


def _gap(repeats: Sequence[Repeat], name: str) -> str:
    """Each repeat's own interval, since each is paired with a different run."""
    gaps = (d for repeat in repeats if (d := repeat.report.differences.get(name)))
    told = (
        f"{gap.value:+.2f}"
        + (" ({:+.2f} to {:+.2f})".format(*gap.interval) if gap.interval else "")
        for gap in gaps
    )
    return "; ".join(dict.fromkeys(told))


def _spread(values: Sequence[float], digits: int) -> str:
    if not values:
        return "–"
    return f"{fmean(values):.{digits}f}" + f" ± {_deviation(values):.{digits}f}" * (len(values) > 1)


def _deviation(values: Sequence[float]) -> float:
    return stdev(values) if len(values) > 1 else 0
