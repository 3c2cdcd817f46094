"""The grid on which files are scored: the source's sentences, in windows of about twenty cues."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median

from msgspec.structs import replace

from subtroupe.errors import BadInput
from subtroupe.subtitles.compliance import is_dialogue
from subtroupe.subtitles.corrections import words_of
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.repeats import find_repeats
from subtroupe.subtitles.script import Script, Sentence

WINDOW_CUES = 20
_TOGETHER_MS = 300
_WRONG_OFFSETS_MS = (2300, 4100, 7300, 11_300)
_LEAST_GAIN_ON_CHANCE = 0.25

Placed = dict[int, list[Cue]]  # Another file's cues, by row.


def rows_of(script: Script) -> tuple[Sentence, ...]:
    """Sentences that share a cue are one row, since a translation may divide it otherwise."""
    groups: list[list[Sentence]] = []
    for sentence in (s for s in script.sentences if not s.sign):
        if groups and sentence.cues[0] in groups[-1][-1].cues:
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    rows = []
    for number, (first, *rest) in enumerate(groups, 1):
        cues = tuple(dict.fromkeys(cue for s in (first, *rest) for cue in s.cues))
        text = " ".join(words_of(script.document.cues[cue - 1]) for cue in cues)
        end_ms = max(s.end_ms for s in (first, *rest))
        rows.append(replace(first, id=number, text=text, cues=cues, end_ms=end_ms, repeats=()))
    return tuple(rows)


def windows_of(rows: Sequence[Sentence]) -> list[list[Sentence]]:
    """A short last window joins the one before, or its errors would weigh too little."""
    windows: list[list[Sentence]] = [[]]
    for row in rows:
        if _cues_in(windows[-1]) >= WINDOW_CUES:
            windows.append([])
        windows[-1].append(row)
    if len(windows) > 1 and _cues_in(windows[-1]) < WINDOW_CUES / 2:
        windows[-2:] = [windows[-2] + windows[-1]]
    return windows


def spoken(cues: Sequence[Cue]) -> list[Cue]:
    """In order of time, less signs, cues without words, and layers that repeat a cue."""
    said = (cue for cue in cues if is_dialogue(cue) and any(map(str.isalnum, cue.content.text)))
    by_time = sorted(said, key=lambda cue: cue.start_ms)
    repeated = {c.number for later in find_repeats(by_time, words_of).values() for c in later}
    return [cue for cue in by_time if cue.number not in repeated]


def place(cues: Sequence[Cue], rows: Sequence[Sentence], source: Sequence[Cue]) -> Placed:
    """Each goes to the row that it overlaps most, or is nearest to. None is left out."""
    placed: Placed = defaultdict(list)
    if [cue.start_ms for cue in cues] == [cue.start_ms for cue in source]:
        dialogue = {cue.number: cue for cue in cues if is_dialogue(cue)}
        return {row.id: [dialogue[n] for n in row.cues if n in dialogue] for row in rows}
    starts, said = [row.start_ms for row in rows], spoken(cues)
    if not _is_in_step([cue.start_ms for cue in said], [cue.start_ms for cue in spoken(source)]):
        raise BadInput("its timings do not follow the source's; sync the two first")
    for cue in said:
        after = bisect_right(starts, cue.end_ms)
        near = rows[max(bisect_right(starts, cue.start_ms) - 3, 0) : after + 1]
        placed[max(near, key=lambda row: _shared_ms(cue, row)).id].append(cue)
    return {row.id: placed[row.id] for row in rows}


def covered(rows: Sequence[Sentence], placed: Placed) -> set[int]:
    """The rows during which the other file shows anything."""
    return {
        row.id
        for row in rows
        if placed[row.id]
        or any(
            _shared_ms(c, row) > 0 for n in range(row.id - 2, row.id + 3) for c in placed.get(n, ())
        )
    }


def _is_in_step(ours: list[int], theirs: list[int]) -> bool:
    """Whether cues start together more often than they would by chance, as at a wrong offset."""
    fewer, more = sorted((ours, theirs), key=len)

    def share_at(offset_ms: int) -> float:
        shifted = (ms + offset_ms for ms in fewer)
        return fmean(
            bisect_left(more, ms - _TOGETHER_MS) < bisect_right(more, ms + _TOGETHER_MS)
            for ms in shifted
        )

    if not fewer:
        return True
    chance = median(share_at(sign * ms) for ms in _WRONG_OFFSETS_MS for sign in (1, -1))
    best = max(map(share_at, range(-900, 901, 300)))
    return best >= chance + _LEAST_GAIN_ON_CHANCE * (1 - chance)


def text_in(cues: Sequence[Cue]) -> str:
    return " ".join(map(words_of, cues))


def _shared_ms(cue: Cue, row: Sentence) -> int:
    """Less than nothing if there is a gap between them."""
    return min(cue.end_ms, row.end_ms) - max(cue.start_ms, row.start_ms)


def _cues_in(window: Sequence[Sentence]) -> int:
    return sum(len(row.cues) for row in window)
