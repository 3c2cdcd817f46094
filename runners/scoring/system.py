"""One system's files, and every measure of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from subtroupe.actors.assessing import MARKS
from subtroupe.events.digest import digest
from subtroupe.events.stored import Assessed
from subtroupe.runners.scoring.counting import counted_errors
from subtroupe.runners.scoring.report import Evidence
from subtroupe.runners.scoring.sheets import Sheet
from subtroupe.runners.scoring.word_measures import (
    LEAST_SHARE_JUDGED,
    Case,
    word_measures,
    words_by_row,
)
from subtroupe.subtitles.compliance import LINE, LINES, SPEED, breaches
from subtroupe.subtitles.corrections import letters_of
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.scoring import references
from subtroupe.subtitles.scoring.consistency import Use, uses_of
from subtroupe.subtitles.scoring.measure import Measure, percentage, ratio
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.scoring.rows import WINDOW_CUES, covered, text_in
from subtroupe.subtitles.scoring.submqm import (
    COUNTED_TYPES,
    DIMENSIONS,
    JUDGED_TYPES,
    OVERALL,
    Error,
    penalties_in,
    with_totals,
)

_METHOD = 1  # In the signatures. Raise it when a change to the code moves a figure.
_NORMS = {
    "within all norms": (SPEED, LINE, LINES),
    "within reading speed": (SPEED,),
    "within line length": (LINE,),
    "within line count": (LINES,),
}


class System:
    def __init__(
        self,
        sheets: Sequence[Sheet],
        terms: Mapping[str, str],
        norms: Norms,
        words: Sequence[NewWord] = (),
    ) -> None:
        self.new_words = [
            words_by_row(sheet.rows, words, sheet.source_language) for sheet in sheets
        ]
        self.marks: list[dict[int, int]] = [{} for _ in sheets]  # For those, by sheet and row.
        self.sheets = sheets
        self.assessed: list[Assessed] = []  # A window each, once a judge has read them.
        self._terms, self._norms = terms, norms
        self.windows = [(sheet, window) for sheet in sheets for window in sheet.windows]
        self._rows = [(n, sheet, row) for n, (sheet, w) in enumerate(self.windows) for row in w]

    @cached_property
    def uses(self) -> list[Use]:
        pairs = [(row.text, text_in(sheet.placed[row.id])) for _, sheet, row in self._rows]
        return list(uses_of(self._terms, pairs, self._norms.language))

    def measures(self, judge: str, weigher: str = "") -> dict[str, Measure]:
        """`judge` and `weigher` name the model, each with its prompt."""
        found = [*self._submqm(judge), *self._musc(judge), self._coverage(), self._consistency()]
        found += [*self._compliance(), *self._against_reference()]
        cases = [
            Case(words, text_in(sheet.placed[row]), marks.get(row))
            for sheet, by_row, marks in zip(self.sheets, self.new_words, self.marks, strict=True)
            for row, words in by_row.items()
        ]
        found += word_measures(cases, self._norms.language, weigher)
        return {measure.name: measure for measure in found if measure.value is not None}

    def evidence(self) -> Iterator[Evidence]:
        for place, (sheet, _) in enumerate(self.windows):
            judged = self.assessed[place].errors if self.assessed else ()
            for error in sorted([*judged, *self._counted[place]], key=lambda error: error.row):
                row, cues = sheet.rows[error.row - 1], sheet.placed[error.row]
                quoted = (c for c in cues if letters_of(error.quote) in letters_of(c.content.text))
                cue = next(quoted, next(iter(cues), None))
                yield Evidence(
                    file=str(sheet.track.path),
                    cue=cue.number if cue else 0,
                    start_ms=(cue or row).start_ms,
                    type=error.type,
                    penalty=error.penalty,
                    quote=error.quote,
                    note=error.note,
                    source=row.text,
                    by_code=error.type in COUNTED_TYPES,
                )

    @cached_property
    def _counted(self) -> defaultdict[int, list[Error]]:
        places = {(id(sheet), row.id): place for place, sheet, row in self._rows}
        by_window = defaultdict(list)
        for sheet in self.sheets:
            for error in counted_errors(sheet, self._norms):
                by_window[places[id(sheet), error.row]].append(error)
        return by_window

    @property
    def _judged(self) -> list[Assessed | None]:
        """All None if the judge failed too often, since it would have failed on the hard parts."""
        usable = [None if each.failure else each for each in self.assessed]
        is_enough = usable.count(None) <= (1 - LEAST_SHARE_JUDGED) * len(usable) + 1e-9
        return usable if usable and is_enough else [None] * len(self.windows)

    def _submqm(self, judge: str) -> Iterator[Measure]:
        by_window = [
            with_totals(
                penalties_in(self._counted[place], COUNTED_TYPES)
                | (penalties_in(judged.errors, JUDGED_TYPES) if judged else {})
            )
            for place, judged in enumerate(self._judged)
        ]
        weights = ",".join(f"{name[:4]}={d.weight:.2f}" for name, d in DIMENSIONS.items())
        signature = (
            f"SubMQM|weights:{weights}|window:{WINDOW_CUES}|{self._limits}|judge:{judge or 'none'}"
        )
        for name in (OVERALL, *(n for top, d in DIMENSIONS.items() for n in (top, *d.types))):
            tallies = [(window[name], 1) if name in window else None for window in by_window]
            yield Measure(name, f"{signature}|v:{_METHOD}", True, tallies, ratio)

    def _musc(self, judge: str) -> Iterator[Measure]:
        signature = f"MuSC|window:{WINDOW_CUES}|judge:{judge}|v:{_METHOD}"
        for name in MARKS:
            tallies = [(judged.marks[name], 1) if judged else None for judged in self._judged]
            yield Measure(f"MuSC {name}", signature, False, tallies, ratio)

    def _coverage(self) -> Measure:
        shown = {id(sheet): covered(sheet.rows, sheet.placed) for sheet in self.sheets}
        tallies = [(sum(r.id in shown[id(s)] for r in rows), len(rows)) for s, rows in self.windows]
        return Measure("coverage", f"coverage|v:{_METHOD}", False, tallies, percentage)

    def _consistency(self) -> Measure:
        mentions = Counter(
            (self._rows[n][0], same) for u in self.uses for n, same in u.pairs.items()
        )
        tallies = [
            (mentions[place, True], mentions[place, True] + mentions[place, False])
            for place in range(len(self.windows))
        ]
        terms = digest([use.term for use in self.uses])[:8]
        signature = f"terms|count:{len(self.uses)}|list:{terms}|v:{_METHOD}"
        return Measure("term consistency", signature, False, tallies, percentage)

    def _compliance(self) -> Iterator[Measure]:
        broken = {
            (id(s), n, kind) for s in self.sheets for n, kind, _ in breaches(s.cues, self._norms)
        }
        signature = f"norms|{self._limits}|cps:{self._norms.chars_per_second:g}|v:{_METHOD}"
        for name, kinds in _NORMS.items():
            tallies = []
            for sheet, window in self.windows:
                cues = [cue.number for row in window for cue in sheet.placed[row.id]]
                faulty = sum(any((id(sheet), n, kind) in broken for kind in kinds) for n in cues)
                tallies.append((len(cues) - faulty, len(cues)))
            yield Measure(name, signature, False, tallies, percentage)

    def _against_reference(self) -> Iterator[Measure]:
        trios = [(s.windows, s.placed, s.reference) for s in self.sheets if s.reference is not None]
        yield references.chrf([t for trio in trios for t in references.chrf_tallies(*trio)])
        tallies = [t for trio in trios for t in references.suber_tallies(*trio, self._norms)]
        yield references.suber(tallies, self._norms)

    @property
    def _limits(self) -> str:
        return f"lang:{self._norms.language}|cpl:{self._norms.line_chars}|lines:{self._norms.lines}"
