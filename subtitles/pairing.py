"""Joins a person's translation to its source by their timings, and finds how it puts the names."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from subtroupe.errors import BadInput
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.script import Script
from subtroupe.subtitles.styled import Styled
from subtroupe.subtitles.terms import mentions, renders

_SAME_START_MS = 400
_LEAST_SHARE_IN_STEP = 0.45
_LEAST_DICE = 0.6
_CANDIDATES = 12


def paired_sentences(script: Script, translation: Sequence[Cue]) -> dict[int, str]:
    """By sentence. A cue that straddles two of the source's is left out, and so are they."""
    cues = sorted(
        (cue for cue in script.document.cues if cue.content.text), key=lambda c: c.start_ms
    )
    starts = [cue.start_ms for cue in cues]
    shares: defaultdict[int, list[Styled]] = defaultdict(list)
    unsure, in_step = set(), 0
    for theirs in sorted(translation, key=lambda cue: cue.start_ms):
        first = bisect_left(starts, theirs.start_ms - _SAME_START_MS)
        in_step += first < len(starts) and starts[first] <= theirs.start_ms + _SAME_START_MS
        near = cues[max(first - 2, 0) : min(bisect_right(starts, theirs.end_ms), first + 8)]
        same = [c for c in near if (c.start_ms, c.end_ms) == (theirs.start_ms, theirs.end_ms)]
        met = [cue for cue in same or near if _overlap(cue, theirs) > 0.4]
        if len(met) == 1:
            shares[met[0].number].append(theirs.content)
        else:
            unsure |= {cue.number for cue in met}
    if in_step < _LEAST_SHARE_IN_STEP * len(translation):
        raise BadInput("its timings are not those of its source; sync the two first")
    return script.read_back(
        {n: Styled.join("\n", parts) for n, parts in shares.items() if n not in unsure}
    )


def rendering_of(name: str, pairs: Sequence[tuple[str, str]], norms: Norms) -> str | None:
    """The word that comes and goes with the name, in (source, translation) pairs."""
    with_name = [text for source, text in pairs if mentions(source, name)]
    counts: Counter[str] = Counter()
    for text in with_name:
        counts.update(_words(text, norms))
    scores: dict[str, float] = {}
    for word, count in counts.most_common(_CANDIDATES * (1 if norms.spaced else 5)):
        if count > 1:
            in_all = sum(word in text for _, text in pairs)
            scores[word] = 2 * count / (len(with_name) + in_all)
    best = _best(scores, norms)
    if best is None:
        return None
    # Grammar spreads a name over several forms, which all count for the commonest.
    has_it = [
        mentions(source, name) for source, text in pairs if renders(text, best, norms.language)
    ]
    dice = max(scores[best], 2 * sum(has_it) / (len(with_name) + len(has_it)))
    return best if dice >= _LEAST_DICE else None


def _best(scores: Mapping[str, float], norms: Norms) -> str | None:
    """Without spaces a part of a name scores as well as the whole, so the longest is taken."""
    top = max(scores.values(), default=0)
    near = [word for word, score in scores.items() if score >= top * (1 if norms.spaced else 0.9)]
    return max(near, key=lambda word: (word[:1].isupper(), len(word)), default=None)


def _words(text: str, norms: Norms) -> list[str]:
    runs = re.findall(r"[^\W\d_]{2,}", text)
    if not norms.spaced:
        runs = [
            run[n : n + size]
            for run in runs
            for size in range(2, 9)
            for n in range(len(run) - size + 1)
        ]
    return list(dict.fromkeys(runs))


def _overlap(one: Cue, other: Cue) -> float:
    """As a share of the shorter."""
    shared = min(one.end_ms, other.end_ms) - max(one.start_ms, other.start_ms)
    return shared / max(min(cue.end_ms - cue.start_ms for cue in (one, other)), 1)
