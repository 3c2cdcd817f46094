"""The episodes that a series can learn from: those that a run was given, and those in its log."""

from functools import cached_property

from subtroupe.errors import BadInput, cause_of
from subtroupe.events.entries import USER, Evidence, Example
from subtroupe.events.lessons import Excerpt
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import EpisodeStarted, SplitRecorded
from subtroupe.projections.reuse import reuse_in
from subtroupe.projections.story import story_order, video_of
from subtroupe.runners.learning.sampling import split_of
from subtroupe.runners.plan import Plan
from subtroupe.runners.task import Task
from subtroupe.subtitles.languages import base_language, language_name, serves
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.recurring import recurring_names
from subtroupe.subtitles.script import Script


class Syllabus:
    def __init__(self, plan: Plan, language: str) -> None:
        self._plan, self.language = plan, language
        self.norms = plan.settings.norms_for(language)
        found: dict[str, Task | str] = {
            e: takes[-1].id for (_, e), takes in plan.state.takes.items()
        }
        found |= {t.report.episode: t for t in plan.tasks if t.report.status != "refused"}
        # Of a video's tracks the plain one stands for them all, and a forced one for none.
        tracks = sorted((e for e in found if ".forced" not in e), key=story_order, reverse=True)
        self._tracks = {video_of(track): (track, found[track]) for track in tracks}
        self.source_language = ""
        self.problems: list[str] = []

    @property
    def episodes(self) -> list[str]:
        return sorted(self._tracks, key=story_order)

    @property
    def split(self) -> SplitRecorded:
        return self._plan.state.policies.split or split_of(self._tracks)

    @cached_property
    def training(self) -> list[Excerpt]:
        read = (self.whole(video) for video in self.split.training if video in self._tracks)
        return [episode for episode in read if episode]

    @property
    def corrections(self) -> tuple[Example, ...]:
        return tuple(
            Example(s.text, episode.corrected[s.id], Evidence(episode.name, s.cues[0], USER))
            for episode in self.training
            for s in episode.sentences
            if s.id in episode.corrected
        )

    @cached_property
    def recurring(self) -> dict[str, float]:
        texts = sorted({s.text for episode in self.training for s in episode.sentences})
        return recurring_names(texts, self.source_language)

    def whole(self, video: str) -> Excerpt | None:
        """None for one that cannot be read, or that is in another language than the first."""
        track, origin = self._tracks[video]
        try:
            text, language = self._source(origin)
        except (BadInput, OSError) as error:
            self.problems.append(f"{track}: {cause_of(error)}")
            return None
        first = self.source_language or language
        if serves(language, self.language):
            self.problems.append(f"{track} is in {language_name(language)} already")
            return None
        if base_language(language) != base_language(first):
            return None
        self.source_language = first
        script = Script(parse(text), language, self.norms, retime=self._plan.settings.retime)
        corrections = self._plan.state.users.steps[self.language, track].corrections
        corrected = {n: a.text for n, a in reuse_in(script, (), {}, corrections).standing.items()}
        return Excerpt(track, script.sentences, (track,), corrected) if script.sentences else None

    def _source(self, origin: Task | str) -> tuple[str, str]:
        if isinstance(origin, Task):
            return origin.source.text, origin.source.language
        with open_log(self._plan.folder) as log:
            [(_, _, _, started)] = read_events(log, EpisodeStarted, id=origin)
        return started.source, started.source_language
