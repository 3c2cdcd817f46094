"""Which episodes are for training, and which of their scenes are studied or kept for the gate."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.events.lessons import Excerpt
from subtroupe.events.stored import SplitRecorded
from subtroupe.projections.story import story_order
from subtroupe.subtitles.scenes import passages
from subtroupe.subtitles.script import Sentence

TRAINING_PERCENT = 30
STUDY, GATE, LEARNING = "study", "gate", "learning"  # In the log, in place of an episode.
_SCENE_SENTENCES = 8
_LEAST_STUDIED = 2  # Scenes.
_PAUSE_MS = 60_000


class _Scene(NamedTuple):
    episode: Excerpt
    sentences: Sequence[Sentence]

    @property
    def is_corrected(self) -> bool:
        return any(sentence.id in self.episode.corrected for sentence in self.sentences)


def split_of(episodes: Iterable[str]) -> SplitRecorded:
    in_order = tuple(sorted(episodes, key=story_order))
    training = max(len(in_order) * TRAINING_PERCENT // 100, 1)
    return SplitRecorded(in_order[:training], in_order[training:])


def sample(episodes: Sequence[Excerpt], to_study: int, for_gate: int) -> tuple[Excerpt, Excerpt]:
    """About so many sentences, or all that there are, in scenes spread evenly over the episodes.

    A scene that the user has corrected is never the gate's, since the optimizer is shown it.
    """
    scenes = [_Scene(e, part) for e in episodes for part in passages(e.sentences, _SCENE_SENTENCES)]
    length = sum(len(scene.sentences) for scene in scenes) / len(scenes)
    corrected = [place for place, scene in enumerate(scenes) if scene.is_corrected]
    studied = _evenly(corrected, round(to_study / 2 / length))
    others = [place for place, scene in enumerate(scenes) if not scene.is_corrected]
    wanted = (to_study + for_gate) / length - len(studied)
    picked = _evenly(others, round(wanted))
    gate_scenes = round(len(picked) * for_gate / length / wanted)
    gated = _evenly(picked, min(gate_scenes, len(picked) - max(_LEAST_STUDIED - len(studied), 0)))
    studied += [place for place in picked if place not in gated]
    return (
        _joined(STUDY, [scenes[place] for place in sorted(studied)]),
        _joined(GATE, [scenes[place] for place in gated]),
    )


def _evenly(places: list[int], most: int) -> list[int]:
    count = max(min(most, len(places)), 0)
    return [places[(2 * n + 1) * len(places) // (2 * count)] for n in range(count)]


def _joined(name: str, scenes: Sequence[_Scene]) -> Excerpt:
    """Renumbered, with a long pause between scenes, so that one brief serves them all."""
    sentences: list[Sentence] = []
    corrected: dict[int, str] = {}
    origins = []
    for episode, part in scenes:
        last = sentences[-1] if sentences else None
        shift_ms = (last.end_ms + _PAUSE_MS if last else 0) - part[0].start_ms
        cues = sorted({cue for sentence in part for cue in sentence.cues})
        numbers = {cue: n for n, cue in enumerate(cues, max(last.cues) + 1 if last else 1)}
        origins.append(f"{episode.name} cues {cues[0]}-{cues[-1]}")
        for s in part:
            number = len(sentences) + 1
            corrected |= {number: episode.corrected[s.id]} if s.id in episode.corrected else {}
            sentences.append(
                replace(
                    s,
                    id=number,
                    cues=tuple(numbers[cue] for cue in s.cues),
                    repeats=(),
                    start_ms=s.start_ms + shift_ms,
                    end_ms=s.end_ms + shift_ms,
                )
            )
    return Excerpt(name, tuple(sentences), tuple(origins), corrected)
