"""Which of an episode's sentences keep the translation that they have."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.events.stored import EpisodeStarted
from subtroupe.events.values import AcceptedLine
from subtroupe.subtitles.corrections import Correction, place_corrections
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.script import Script, Sentence
from subtroupe.subtitles.writing import corrected_contents


class Reuse(NamedTuple):
    """Both are by sentence."""

    standing: dict[int, AcceptedLine]
    outdated: dict[int, AcceptedLine]  # Each says why in `redone`.


def script_of(started: EpisodeStarted) -> Script:
    document, retime = parse(started.source), started.delivery.retime
    return Script(document, started.source_language, started.norms, retime=retime)


def reuse_in(
    script: Script,
    earlier: Sequence[AcceptedLine],
    outdated: Mapping[int, str],
    corrections: Sequence[Correction],
) -> Reuse:
    """`outdated` is by the place of the earlier line."""
    places = matching_lines(script.sentences, earlier)
    standing = {n: earlier[place] for n, place in places.items() if place not in outdated}
    contents = corrected_contents(script, place_corrections(corrections, script.document.cues))
    texts = script.read_back(contents)
    for sentence in script.sentences:
        if all(cue in contents for cue in sentence.cues):
            number = sentence.id
            # The user may have run two speakers' words together.
            text = texts.get(number) or " ".join(contents[sentence.cues[0]].text.split())
            had = earlier[places[number]] if number in places else None
            line = had or AcceptedLine(sentence.text, text, {}, "", number)
            # A correction also answers a request for a new translation.
            redone = outdated.get(places.get(number, -1), line.redone)
            standing[number] = replace(line, text=text, corrected=True, redone=redone)
    return Reuse(
        dict(sorted(standing.items())),
        {
            number: replace(earlier[place], redone=outdated[place])
            for number, place in places.items()
            if number not in standing
        },
    )


def lines_by_sentence(
    sentences: Sequence[Sentence], earlier: Sequence[AcceptedLine]
) -> dict[int, AcceptedLine]:
    return {number: earlier[place] for number, place in matching_lines(sentences, earlier).items()}


def matching_lines(
    sentences: Sequence[Sentence], earlier: Sequence[AcceptedLine]
) -> dict[int, int]:
    """By sentence, the place of the earlier line with the same source.

    They are matched in sequence, since two cues that both say "Fine." may need different words.
    One that a new cut has moved is still found, if it is said only once.
    """
    old, new = [line.source for line in earlier], [sentence.text for sentence in sentences]
    if old == new:
        return {sentence.id: place for place, sentence in enumerate(sentences)}
    counts = Counter(old)
    single = {source: place for place, source in enumerate(old) if counts[source] == 1}
    said_once = Counter(new)
    places = {
        s.id: single[s.text] for s in sentences if s.text in single and said_once[s.text] == 1
    }
    for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks():
        places |= {sentences[j + step].id: i + step for step in range(size)}
    return dict(sorted(places.items()))
