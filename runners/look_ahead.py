"""Before an episode is translated, it and its neighbours are read, and their lines are linked.

This is done once for all target languages. A take is given only the links that it has an end of.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from subtroupe.actors.memory_keeper import MEMORY_KEEPER
from subtroupe.actors.together import together
from subtroupe.actors.troupe import default_policy
from subtroupe.events.assignments import FindLinks, Job, Passage, Read
from subtroupe.events.digest import digest
from subtroupe.events.entries import Memory
from subtroupe.events.records import to_record
from subtroupe.events.values import Work
from subtroupe.projections.series import EpisodeRecord
from subtroupe.projections.spend import Spend
from subtroupe.projections.story import story_order, video_of
from subtroupe.runners.estimate import estimate_survey
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.plan import Plan
from subtroupe.runners.task import Task
from subtroupe.subtitles.scenes import passages
from subtroupe.subtitles.script import Sentence

EPISODES_AHEAD = 12
EPISODES_BACK = 4  # That are read if they have not been. All that have are drawn on.
_EPISODES_AT_ONCE = 4
_PART_SENTENCES = 150


class _Text(NamedTuple):
    episode: str
    sentences: Sequence[Sentence]
    basis: str

    @property
    def parts(self) -> list[Sequence[Sentence]]:
        return list(passages(self.sentences, _PART_SENTENCES))


class LookAhead:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        state = plan.state
        records = (record for language in state.languages for record in state.records(language))
        self._at_hand: dict[str, Callable[[], Sequence[Sentence]]] = {
            **{record.episode: partial(_sentences_of, record) for record in records},
            **{
                task.report.episode: partial(getattr, task, "sentences")
                for task in plan.tasks
                if task.report.status != "refused" and not state.locked_take(*task.key)
            },
        }
        # Of a video's tracks the plain one sorts first, and stands for them all.
        in_order = sorted(self._at_hand, key=story_order)
        self._story = sorted({video_of(e): e for e in reversed(in_order)}.values(), key=story_order)
        self._places = {video_of(episode): place for place, episode in enumerate(self._story)}

    def estimate(self) -> Spend:
        tasks = [task for task in self._plan.to_translate if self.is_due(task)]
        texts = [*self._unread(tasks), *self._unlinked(tasks)]
        parts = [part for text in texts for part in text.parts]
        return estimate_survey(parts, self._plan.connection.price)

    def is_due(self, task: Task) -> bool:
        plan = self._plan
        if not (plan.preset.look_ahead and len(self._story) > 1 and task.report.estimate.calls):
            return False
        [text] = self._unlinked([task])
        is_linked = plan.state.plot.linkings.has(text.episode, text.basis)
        return not is_linked and not plan.takes_of_source(task)

    async def survey(self, first: Task, troupe: Troupe, take: str) -> None:
        """For this task and the next few. It is committed whole, so a stop leaves no half of it."""
        plan, plot = self._plan, self._plan.state.plot
        tasks: list[Task] = []
        for task in plan.to_translate[plan.to_translate.index(first) :]:
            if len({each.report.episode for each in tasks}) < _EPISODES_AT_ONCE and self.is_due(
                task
            ):
                tasks.append(task)
        job = Job(
            plan.name,
            take,
            plan.title,
            first.source.language,
            plan.connection.model,
            plan.preset,
            default_policy(),
            first.norms,
        )
        readings = await together(
            troupe.assign(Read(job, *_assigned(text, part), (), text.basis))
            for text in self._unread(tasks)
            for part in text.parts
        )
        for reading in readings:
            plan.state.apply(take, reading)
        linkings = await together(
            troupe.assign(FindLinks(job, *_assigned(text, part), (), text.basis, beats))
            for text in self._unlinked(tasks)
            for part in text.parts
            for said in ["\n".join(sentence.text for sentence in part)]
            for beats in [plot.beats_for(text.episode, said, self._around(text.episode)[1])]
        )
        await troupe.log.append(plan.name, [to_record(e, take) for e in (*readings, *linkings)])
        for linking in linkings:
            plan.state.apply(take, linking)

    def _around(self, episode: str) -> tuple[list[str], list[str]]:
        place = self._places[video_of(episode)]
        before = self._story[max(place - EPISODES_BACK, 0) : place]
        return before, self._story[place + 1 : place + 1 + EPISODES_AHEAD]

    def _unread(self, tasks: Sequence[Task]) -> Iterator[_Text]:
        wanted = {task.report.episode for task in tasks}
        wanted |= {other for episode in wanted for side in self._around(episode) for other in side}
        for text in map(self._text, sorted(wanted)):
            if not self._plan.state.plot.readings.has(text.episode, text.basis):
                yield text

    def _unlinked(self, tasks: Sequence[Task]) -> Iterator[_Text]:
        for text in map(self._text, sorted({task.report.episode for task in tasks})):
            yield text._replace(basis=digest(text.basis, self._around(text.episode)[1]))

    def _text(self, episode: str) -> _Text:
        sentences = self._at_hand[episode]()
        return _Text(episode, sentences, digest([sentence.text for sentence in sentences]))


def _assigned(text: _Text, part: Sequence[Sentence]) -> tuple[Work, Passage]:
    work = Work(text.episode, "", 0, MEMORY_KEEPER, tuple(sentence.id for sentence in part))
    return work, Passage((), tuple(part), (), {}, Memory())


def _sentences_of(record: EpisodeRecord) -> list[Sentence]:
    """For an episode whose source the run was not given."""
    return [
        Sentence(
            number, line.source, line.cues or (0,), 0, 0, 0, 0, speaker="".join(line.people[:1])
        )
        for number, line in enumerate(record.lines, 1)
    ]
