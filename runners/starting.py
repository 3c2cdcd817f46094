"""Gathers everything that a take of an episode depends on."""

from collections.abc import Sequence

from msgspec.structs import replace

from subtroupe.actors.troupe import default_policy
from subtroupe.events.entries import Memory
from subtroupe.events.stored import EpisodeStarted
from subtroupe.events.values import Beat, Edition, Link, Notes
from subtroupe.projections.policy import taught
from subtroupe.projections.relevance import for_episode
from subtroupe.projections.series import Series
from subtroupe.projections.story import place_of_beat
from subtroupe.runners.code_version import code_version
from subtroupe.runners.episode_take import News
from subtroupe.runners.plan import Plan
from subtroupe.runners.task import Task
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.script import Sentence


def start_of(plan: Plan, task: Task, seen: Series, overlapped: Sequence[Edition]) -> EpisodeStarted:
    """`seen` is the series as this take is to know it."""
    language, episode = task.key
    version = plan.state.policies.of[language].in_use(plan.connection.model)
    steps = plan.state.users.steps[task.key]
    # The writers' own cost nothing to find, so every preset has them.
    is_wanted = plan.settings.look_ahead and plan.settings.memory
    has_links = plan.preset.look_ahead or (is_wanted and plan.state.plot.written)
    return EpisodeStarted(
        title=plan.title,
        episode=episode,
        edition=plan.state.next_edition(language, episode),
        source_language=task.source.language,
        language=language,
        source=task.source.text,
        model=plan.connection.model,
        preset=plan.preset,
        policy=taught(default_policy(), version.lessons),
        norms=task.norms,
        memory=_memory(plan, task, seen),
        overlapped=tuple(overlapped),
        earlier_lines=plan.earlier_lines(task),
        code_version=code_version(),
        delivery=task.delivery,
        outdated=plan.outdated(task),
        corrections=plan.corrections(task),
        notes=_notes(plan, task),
        links=_worded(_links(plan, task), task, seen) if has_links else (),
        web=plan.web,
        dictionary=plan.dictionary(task.source.language),
        video=plan.video(task),
        speakers=_speakers(plan, task),
        only_refit=plan.state.locked_take(language, episode) is not None,
        wishes=steps.wishes(parse(task.source.text).cues, task.sentences) if steps.standing else {},
    )


def news_for(plan: Plan, task: Task, started: EpisodeStarted) -> News | None:
    """Renderings only, once the takes that it overlapped have finished."""
    now, then = _memory(plan, task, plan.state), started.memory
    known = {(term.source, term.target) for term in then.terms}
    memory = Memory(
        terms=tuple(term for term in now.terms if (term.source, term.target) not in known),
        examples=tuple(example for example in now.examples if example not in then.examples),
    )
    links = _worded(started.links, task, plan.state)
    return (memory, links) if memory.terms or memory.examples or links != started.links else None


def _memory(plan: Plan, task: Task, state: Series) -> Memory:
    texts = [sentence.text for sentence in task.sentences]
    if plan.preset.memory:
        examples = state.examples_for(*task.key, texts)
        recurring = plan.recurring | dict.fromkeys(state.written.names, 0.0)
        memory = replace(state.memory_for(*task.key), examples=examples, recurring=recurring)
    else:
        memory = state.users.laid_over(Memory(), *task.key)
    people = {name for line in plan.earlier_lines(task) for name in line.people}
    people |= set(_speakers(plan, task).values())
    return for_episode(memory, [*texts, *people, *{s.speaker for s in task.sentences}])


def _speakers(plan: Plan, task: Task) -> dict[int, str]:
    """An SRT cannot say who speaks. They go by the words, so they outlast a new timing or cut."""
    said = plan.state.written.speakers.get(task.report.episode, {})
    return {s.id: said[s.text] for s in task.sentences if s.text in said}


def _notes(plan: Plan, task: Task) -> Notes | None:
    """They go by the sentences' numbers, so they outlast new timings but not a new cut."""
    if not (earlier := plan.earlier_take(task)):
        return None
    same = [line.source for line in earlier.finished.lines] == [s.text for s in task.sentences]
    return earlier.finished.notes if same or earlier in plan.takes_of_source(task) else None


def _links(plan: Plan, task: Task) -> tuple[Link, ...]:
    episode = task.report.episode

    def found(beat: Beat) -> Beat | None:
        return _in_this_cut(beat, task.sentences) if beat.episode == episode else beat

    by_ends: dict[object, Link] = {}
    for link in plan.state.plot.links_of(episode):
        if (set_up := found(link.set_up)) and (pay_off := found(link.pay_off)):
            ends = place_of_beat(set_up), place_of_beat(pay_off)
            by_ends.setdefault(ends, replace(link, set_up=set_up, pay_off=pay_off))
    return tuple(by_ends.values())


def _worded(links: Sequence[Link], task: Task, state: Series) -> tuple[Link, ...]:
    language, episode = task.key
    # Where an episode has both, a person's translation is the one that viewers have seen.
    records = {record.episode: record for record in reversed(state.records(language))}

    def worded(beat: Beat) -> Beat:
        lines = records[beat.episode].lines if beat.episode in records.keys() - {episode} else ()
        same = [line for line in lines if line.source == beat.source]
        nearest = min(same, key=lambda line: abs(line.cue - beat.cue), default=None)
        return replace(beat, wording=nearest.text) if nearest else beat

    return tuple(replace(link, set_up=worded(link.set_up)) for link in links)


def _in_this_cut(beat: Beat, sentences: Sequence[Sentence]) -> Beat | None:
    same = [sentence for sentence in sentences if sentence.text == beat.source]
    nearest = min(same, key=lambda sentence: abs(sentence.id - beat.sentence), default=None)
    return replace(beat, sentence=nearest.id, cue=nearest.cues[0]) if nearest else None
