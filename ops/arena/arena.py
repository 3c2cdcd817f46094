"""Prices the benchmark, runs what has not been run, and writes the results."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import subtroupe
from ops.arena import discourse, results
from ops.arena.corpus import Show
from ops.arena.results import Outcome, Repeat
from ops.arena.systems import STANDARD, Entrant, is_offline
from subtroupe import ScoreReport, Settings, Stopped
from subtroupe.runners.choosing import choose_connection


class Arena:
    def __init__(
        self,
        shows: Sequence[Show],
        systems: Sequence[str],
        repeats: int,
        items: list[discourse.Item],
        translating: Settings,
        judging: Settings,
    ) -> None:
        self._shows, self._items = shows, items
        self._translating, self._judging = translating, judging
        self._entrants = {
            (show, name, repeat): Entrant(name, repeat, show, translating)
            for show in shows
            for repeat in range(1, repeats + 1)
            for name in systems
        }
        self._left_usd = 0.0

    def estimate_usd(self) -> float:
        """The price of judging a system is taken to be that of judging the references."""
        price = choose_connection(self._translating, None, False).price
        total = discourse.estimate_usd(self._items, price)
        for show in self._shows:
            entrants = [e for e in self._entrants.values() if e.show == show and not e.result]
            judging = self._score(show, show.references, None, dry_run=True).estimate.usd
            total += sum(entrant.estimate_usd() + judging for entrant in entrants)
        return total

    def run(self, budget_usd: float, out: Path) -> str:
        self._left_usd = budget_usd
        for (show, name, repeat), entrant in self._entrants.items():
            print(f"{show.name}, {show.language}: {name}, repeat {repeat}", file=sys.stderr)
            self._left_usd -= entrant.run(self._left_usd)
        outcomes: dict[Show, Outcome] = {show: {} for show in self._shows}
        for (show, name, repeat), entrant in self._entrants.items():
            standard = self._entrants.get((show, STANDARD, repeat), entrant)
            against = None if standard is entrant else standard.held_out
            assert entrant.result
            report = self._score(show, entrant.held_out, against)
            outcomes[show].setdefault(name, []).append(Repeat(entrant.result, report))
        text = "\n".join(self._page(outcomes)) + "\n"
        (out / "results.md").write_text(text, "utf-8")
        if outcomes:
            results.plot(outcomes, out / "quality-against-cost.png")
        return text

    def _score(
        self, show: Show, folder: Path, against: Path | None, *, dry_run: bool = False
    ) -> ScoreReport:
        """All systems share the judge's log, so that the same lines get the same verdict."""
        report = subtroupe.score(
            folder,
            show.sources,
            reference=show.references,
            against=against,
            to=show.language,
            series=show.name,
            dry_run=dry_run,
            settings=self._within_budget(self._judging),
        )
        self._left_usd -= report.spend.usd
        if report.stopped:
            raise Stopped(report.stopped)
        return report

    def _page(self, outcomes: dict[Show, Outcome]) -> Iterator[str]:
        model, judge = self._translating.model, self._judging.model
        if is_offline(self._judging):
            yield f"Translated by {model}. No chat model has judged, so there is no SubMQM.\n"
        else:
            own = ", which is the same model and may favour its own wording" * (model == judge)
            yield f"Translated by {model}, and judged by {judge}{own}.\n"
        for show, outcome in outcomes.items():
            yield from results.table(show, outcome)
        if self._items:
            found = discourse.accuracies(self._items, self._within_budget(self._translating))
            kinds = list(next(iter(found.values())))
            yield f"### The contrastive set: {len(self._items)} pairs, on which chance is 50%\n"
            yield (
                f"| The troupe's judge | {' | '.join(kinds)} |\n" + "|---" * (len(kinds) + 1) + "|"
            )
            for context, by_kind in found.items():
                yield f"| {context} | {' | '.join(f'{by_kind[k]:.1f}%' for k in kinds)} |"
            yield ""
        every = (s for outcome in outcomes.values() for s in results.signatures(outcome))
        yield from (f"    {signature}" for signature in dict.fromkeys(every))

    def _within_budget(self, settings: Settings) -> Settings:
        return settings.model_copy(update={"budget": max(self._left_usd, 0), "monthly_cap": 1e9})
