"""Where an episode, or a line of it, stands in the story."""

import re
from functools import lru_cache

from subtroupe.events.values import Beat
from subtroupe.subtitles.file_names import FLAGS

StoryOrder = tuple[tuple[int, str], ...]

_TRACK = re.compile(rf"(?:\.(?:{'|'.join(sorted(FLAGS))}))+$")


@lru_cache(maxsize=4096)
def story_order(episode: str) -> StoryOrder:
    """Sorts S01E09 before S01E10 before S01E100, and no episode before them all."""
    parts = re.findall(r"(?=.)(\d*)(\D*)", episode)
    return tuple((int(number or -1), rest.casefold()) for number, rest in parts)


def place_of_beat(beat: Beat) -> tuple[StoryOrder, int]:
    return story_order(beat.episode), beat.sentence


def video_of(episode: str) -> str:
    """The same for S01E02 and S01E02.sdh, which tell one part of the story twice."""
    return _TRACK.sub("", episode)
