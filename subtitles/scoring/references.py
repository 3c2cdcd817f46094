"""chrF and SubER against a person's translation, whose cues need not match."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import groupby

import regex
from sacrebleu.metrics.chrf import CHRF
from suber.data_types import LineBreak, Subtitle, TimedWord
from suber.metrics.suber import calculate_SubER
from suber.metrics.suber_statistics import SubERStatisticsCollector

from subtroupe.subtitles.corrections import shown_lines
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.languages import base_language
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.scoring.measure import Measure, Tally, percentage
from subtroupe.subtitles.scoring.rows import Placed, text_in
from subtroupe.subtitles.script import Sentence

_SEGMENT_MS = 30_000
_MOST_PART_CUES = 24  # SubER's search for shifts takes cubic time where there is never a gap.
_CHRF = CHRF()
_TOKEN = regex.compile(r"[\p{Latin}\d]+\p{P}*|[^\s\p{P}]\p{M}*\p{P}*")
CHRF_SIGNATURE = f"chrF2|nc:6|nw:0|case:mixed|segment:30s|sacrebleu:{version('sacrebleu')}"

Windows = Sequence[Sequence[Sentence]]


def chrf_tallies(windows: Windows, ours: Placed, theirs: Placed) -> Iterator[Tally]:
    """A segment is the rows of a window that start in the same half minute."""
    for window in windows:
        segments = [list(rows) for _, rows in groupby(window, lambda r: r.start_ms // _SEGMENT_MS)]
        hypotheses, references = (
            [text_in([cue for row in rows for cue in side[row.id]]) for rows in segments]
            for side in (ours, theirs)
        )
        # sacrebleu's own significance tests get their sums in this way.
        counts = _CHRF._extract_corpus_statistics(hypotheses, [references])
        yield [sum(column) for column in zip(*counts, strict=True)]


def chrf(tallies: Sequence[Tally]) -> Measure:
    def value_of(sums: Tally) -> float:
        return float(_CHRF._compute_score_from_stats(list(map(int, sums))).score)

    return Measure("chrF", CHRF_SIGNATURE, False, tallies, value_of)


def suber_tallies(windows: Windows, ours: Placed, theirs: Placed, norms: Norms) -> list[Tally]:
    """Edits and reference tokens. A stretch between two gaps counts where it starts."""
    tallies = [[0.0, 0.0] for _ in windows]
    entries = [
        (cue, side, place)
        for side, placed in enumerate((ours, theirs))
        for place, window in enumerate(windows)
        for row in window
        for cue in placed[row.id]
    ]
    for part in _stretches(sorted(entries, key=lambda entry: entry[0].start_ms)):
        hypothesis, reference = (
            [_subtitle(c, norms) for c, s, _ in part if s == n] for n in (0, 1)
        )
        collector = SubERStatisticsCollector()
        rate = calculate_SubER(hypothesis, reference, "SubER", collector, _tokenizer(norms))
        counts = collector.get_statistics()
        length = counts["num_reference_words"] + counts["num_reference_breaks"]
        inserted = counts["num_word_insertions"] + counts["num_break_insertions"]
        tallies[part[0][2]][0] += round(rate * length / 100) if length else inserted
        tallies[part[0][2]][1] += length
    return list(tallies)


def suber(tallies: Sequence[Tally], norms: Norms) -> Measure:
    tokens = _tokenizer(norms) or ("words" if norms.spaced else "characters")
    signature = f"SubER|case:lc|tok:{tokens}|suber:{version('subtitle-edit-rate')}"
    return Measure("SubER", signature, True, tallies, percentage)


def _stretches(entries: list[tuple[Cue, int, int]]) -> Iterator[list[tuple[Cue, int, int]]]:
    first = end_ms = 0
    for place, (cue, side, _) in enumerate(entries):
        is_long = place - first >= _MOST_PART_CUES and side != entries[place - 1][1]
        is_new_cue = place and cue.start_ms - entries[place - 1][0].start_ms > 500
        if place and (
            cue.start_ms >= end_ms
            or (is_long and is_new_cue)
            or place - first >= 2 * _MOST_PART_CUES
        ):
            yield entries[first:place]
            first = place
        end_ms = max(end_ms, cue.end_ms)
    if entries:
        yield entries[first:]


def _subtitle(cue: Cue, norms: Norms) -> Subtitle:
    start, end = cue.start_ms / 1000, max(cue.end_ms, cue.start_ms + 1) / 1000
    words: list[TimedWord] = []
    for line in shown_lines(cue):
        tokens = line.split() if norms.spaced or _tokenizer(norms) else _TOKEN.findall(line)
        words += [TimedWord(token, LineBreak.NONE, start, end) for token in tokens]
        if words:
            words[-1].line_break = LineBreak.END_OF_LINE
    if words:
        words[-1].line_break = LineBreak.END_OF_BLOCK
    return Subtitle(words, cue.number, start, end)


def _tokenizer(norms: Norms) -> str | None:
    """SubER's own for Japanese and Korean need MeCab and its dictionaries."""
    return "zh" if base_language(norms.language) == "zh" else None
