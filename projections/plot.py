"""The beats of a series, the links between them, and the dependency tree that those make."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from subtroupe.events.stored import EpisodeRead, Linked, Surveyed
from subtroupe.events.values import Beat, Link
from subtroupe.projections.accepted_lines import words_in
from subtroupe.projections.story import StoryOrder, place_of_beat, story_order, video_of
from subtroupe.projections.tree import Tree, most_important

S = TypeVar("S", bound=Surveyed)
Place = tuple[StoryOrder, int]

_EARLIER_BEATS, _OWN_BEATS, _LATER_BEATS = 16, 12, 24
_FROM_A_SUBTREE = 2
_FROM_ALL_SUBTREES = 10


class Survey(Generic[S]):
    """For each episode, the parts of its latest survey."""

    def __init__(self) -> None:
        self._parts: dict[str, dict[int, S]] = {}

    def add(self, part: S) -> None:
        known = self._parts.get(part.work.episode, {})
        same = {first: other for first, other in known.items() if other.basis == part.basis}
        self._parts[part.work.episode] = same | {part.work.sentences[0]: part}

    def has(self, episode: str, basis: str) -> bool:
        return any(part.basis == basis for part in self._parts.get(episode, {}).values())

    def parts(self) -> Iterator[S]:
        for _, parts in sorted(self._parts.items()):
            yield from (parts[first] for first in sorted(parts))


@dataclass
class Plot:
    readings: Survey[EpisodeRead] = field(default_factory=Survey)
    linkings: Survey[Linked] = field(default_factory=Survey)
    written: Sequence[Link] = ()  # By the writers' room.

    def beats(self) -> list[Beat]:
        found = (beat for part in self.readings.parts() for beat in part.beats)
        return sorted(found, key=place_of_beat)

    def links(self) -> list[Link]:
        """In story order. Two episodes may each have found the one between them."""
        by_ends: dict[tuple[Place, Place], Link] = {}
        for link in (*self.written, *(a for part in self.linkings.parts() for a in part.links)):
            ends = place_of_beat(link.set_up), place_of_beat(link.pay_off)
            if ends not in by_ends or not by_ends[ends].keep:
                by_ends[ends] = link
        return [by_ends[ends] for ends in sorted(by_ends)]

    def beats_for(self, episode: str, text: str, later: Container[str]) -> tuple[Beat, ...]:
        """A bounded choice of those that a part of an episode may set up or pay off."""
        here, words, beats = story_order(episode), words_in(text), self.beats()

        def best(among: Iterable[Beat], count: int) -> list[Beat]:
            return sorted(among, key=lambda beat: -beat.importance - 3 * _echo(beat, words))[:count]

        others = [beat for beat in beats if video_of(beat.episode) != video_of(episode)]
        chosen = [
            # Among equals the nearest go first.
            *best((b for b in reversed(others) if story_order(b.episode) < here), _EARLIER_BEATS),
            *best((beat for beat in beats if beat.episode == episode), _OWN_BEATS),
            *best((beat for beat in others if beat.episode in later), _LATER_BEATS),
        ]
        return tuple(sorted(chosen, key=place_of_beat))

    def tree(self) -> "BeatTree | None":
        beats, links = self.beats(), self.links()
        return BeatTree(beats, links) if beats or links else None

    def links_of(self, episode: str) -> list[Link]:
        """Its direct links, and for its pay-offs the most important beats further down the tree."""
        links = self.links()
        direct = [a for a in links if episode in (a.set_up.episode, a.pay_off.episode)]
        if not direct:
            return []
        tree = BeatTree(self.beats(), links)
        known = {(place_of_beat(a.set_up), place_of_beat(a.pay_off)) for a in direct}
        indirect = {
            (place_of_beat(beat), place_of_beat(link.pay_off)): Link(
                beat, link.pay_off, "cause", ""
            )
            for link in direct
            if link.pay_off.episode == episode
            for beat in most_important(tree.beats_below(link.set_up), _FROM_A_SUBTREE)
        }
        further = [link for ends, link in indirect.items() if ends not in known]
        further.sort(key=lambda link: -link.set_up.importance)
        return direct + further[:_FROM_ALL_SUBTREES]


class BeatTree(Tree[Place]):
    """A beat hangs below the first that it leads to. One that leads nowhere serves the ending."""

    def __init__(self, beats: Iterable[Beat], links: Iterable[Link]) -> None:
        """`links` are in story order."""
        self.beats = {place_of_beat(beat): beat for beat in beats}
        self.links: dict[Place, Link] = {}
        for link in links:
            self.links.setdefault(place_of_beat(link.set_up), link)
            for beat in (link.set_up, link.pay_off):
                self.beats.setdefault(place_of_beat(beat), beat)
        ending, *others = sorted(self.beats, reverse=True)
        leads_to = {place: place_of_beat(link.pay_off) for place, link in self.links.items()}
        super().__init__(ending, {place: leads_to.get(place, ending) for place in others})

    def beats_below(self, top: Beat) -> list[Beat]:
        return [self.beats[place] for place in self.below(place_of_beat(top))]


def _echo(beat: Beat, words: frozenset[str]) -> float:
    """The share of its longer words that a text has too. Without spaces every word counts."""
    telling = {
        word for word in words_in(beat.source) if len(word.encode()) > 4 or not word.isascii()
    }
    return len(telling & words) / (len(telling) + 1)
