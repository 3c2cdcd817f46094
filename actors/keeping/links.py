"""Keeps the beats and links that point at real lines. What they quote comes from the script."""

from collections.abc import Sequence

from subtroupe.actors.keeping.limits import as_note
from subtroupe.actors.questions import LinkAnswer, ReadAnswer
from subtroupe.events.assignments import FindLinks, Read
from subtroupe.events.values import Beat, Link
from subtroupe.projections.story import place_of_beat

MOST_BEATS = 8
MOST_LINKS = 24
_MOST_IMPORTANT = 5


def labelled(beats: Sequence[Beat]) -> dict[str, Beat]:
    return {f"B{number}": beat for number, beat in enumerate(beats, 1)}


def read_beats(answer: ReadAnswer, request: Read) -> tuple[Beat, ...]:
    by_id = {beat.id: beat for beat in answer.beats if beat.id in request.work.sentences}
    kept = sorted(by_id.values(), key=lambda beat: -beat.importance)[:MOST_BEATS]
    return tuple(
        _beat(request, b.id, as_note(b.summary), min(max(b.importance, 1), _MOST_IMPORTANT))
        for b in sorted(kept, key=lambda beat: beat.id)
    )


def read_links(answer: LinkAnswer, request: FindLinks) -> tuple[Link, ...]:
    """Whichever end comes first in the story is the set-up."""
    beats, links = labelled(request.beats), []
    for link in answer.links:
        other = beats.get(link.beat.strip().upper())
        if other and link.id in request.work.sentences:
            line = _beat(request, link.id)
            if place_of_beat(line) != place_of_beat(other):
                set_up, pay_off = sorted([line, other], key=place_of_beat)
                links.append(Link(set_up, pay_off, link.kind, as_note(link.keep)))
    return tuple(links[:MOST_LINKS])


def _beat(request: Read | FindLinks, number: int, summary: str = "", importance: int = 1) -> Beat:
    sentence = request.passage.sentence(number)
    return Beat(request.work.episode, number, sentence.cues[0], sentence.text, summary, importance)
