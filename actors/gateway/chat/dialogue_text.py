"""A question about dialogue as the JSON object that its prompt describes."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from subtroupe.actors.checks import OF_BUDGET
from subtroupe.actors.gateway.chat.fields import Entry, present
from subtroupe.actors.questions import (
    BriefQuestion,
    DraftQuestion,
    ExampleQuestion,
    JudgeQuestion,
    LinkQuestion,
    Question,
    RefineQuestion,
    ReviseQuestion,
    WeighQuestion,
)
from subtroupe.events.entries import TROUPE, Evidence
from subtroupe.events.values import Candidate, Finding
from subtroupe.projections.relevance import for_lines
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.scenes import starts_scene
from subtroupe.subtitles.script import Sentence

_MOST_LINKS = 3  # On one line, each way: a catchphrase may return in every episode.


def survey_fields(question: Question[Any]) -> Entry:
    beats = question.beats if isinstance(question, LinkQuestion) else {}
    return present(
        episode=question.work.episode,
        beats=[
            present(beat=label, episode=beat.episode, text=beat.source, summary=beat.summary)
            for label, beat in beats.items()
        ],
        dialogue=[present(id=s.id, who=s.speaker, text=s.text) for s in question.passage.sentences],
    )


def assessment_fields(question: Question[Any]) -> Entry:
    passage, reach = question.passage, question.job.preset.context_sentences

    def pair(sentence: Sentence) -> Entry:
        said = present(who=sentence.speaker, text=sentence.text)
        return said | {"translation": passage.translations.get(sentence.id, "")}

    return present(
        terms=[[term.source, term.target] for term in passage.memory.terms],
        before=list(map(pair, passage.before[-reach:])),
        dialogue=[{"id": sentence.id} | pair(sentence) for sentence in passage.sentences],
        after=list(map(pair, passage.after[:1])),
    )


def new_word_fields(question: ExampleQuestion | WeighQuestion) -> Entry:
    lines = (
        present(
            id=number,
            text=question.passage.sentence(number).text,
            new_words=[{"word": w.word, "sense": w.definition} for w in question.new_words[number]],
            translation=question.passage.translations.get(number),
            turned_down=question.turned_down.get(number),
        )
        for number in question.work.sentences
    )
    return {"dialogue": list(lines)}


def dialogue_fields(question: Question[Any]) -> Entry:
    memory, shown = question.passage.memory, _shown(question)
    if not isinstance(question, BriefQuestion):
        # A term in the line before may be what a pronoun stands for.
        near = {n - step for n in question.work.sentences for step in (0, 1)}
        memory = for_lines(memory, (sentence.text for sentence in shown if sentence.id in near))
    # Whoever only mends a line can see its style, and how the terms are used.
    is_mending = isinstance(question, RefineQuestion | ReviseQuestion)
    return present(
        profile=not is_mending and memory.profile,
        previously=memory.story,
        characters=list(_characters(question)),
        terms=[
            [t.source, t.target, *[t.note] * bool(t.note and not is_mending)] for t in memory.terms
        ],
        forbidden=[present(source=b.source, target=b.target, note=b.note) for b in memory.bans],
        address=[
            present(speaker=a.speaker, listener=a.listener, form=a.form)
            | _from_line(a.evidence, question)
            for a in memory.addresses
        ],
        facts=[
            present(subject=fact.subject, text=fact.text) | _from_line(fact.evidence, question)
            for fact in memory.facts
        ],
        idioms=[present(source=i.source, target=i.target, note=i.note) for i in memory.idioms],
        earlier_lines=[
            present(text=e.source, translation=e.text, approved=e.evidence.origin != TROUPE)
            for e in memory.examples
        ],
        recurring=tuple(memory.recurring),
        dialogue=list(_dialogue(question, shown)),
    )


def _characters(question: Question[Any]) -> Iterator[Entry]:
    seen = set()
    for c in question.passage.memory.characters:
        entry = present(name=c.name, aliases=c.aliases, gender=c.gender, voice=c.voice)
        yield entry | (_from_line(c.evidence, question) if c.name in seen else {})
        seen.add(c.name)


def _shown(question: Question[Any]) -> list[Sentence]:
    """The lines to work on, the one before each, and what other neighbours there is room for."""
    passage, preset = question.passage, question.job.preset
    sentences = {s.id: s for s in (*passage.before, *passage.sentences, *passage.after)}
    is_first = isinstance(question, BriefQuestion | DraftQuestion) and question.work.attempt == 1
    room = (preset.context_chars or inf) / (1 if is_first else 2)
    shown = set(question.work.sentences)
    for number in question.work.sentences:
        for step, chars in ((-1, room), (1, room / 2)):
            for other in range(number + step, number + step * (preset.context_sentences + 1), step):
                chars -= len(sentences[other].text) if other in sentences else 0
                if chars >= 0 or other == number - 1:
                    shown.add(other)
    return [sentence for number, sentence in sentences.items() if number in shown]


def _dialogue(question: Question[Any], shown: Sequence[Sentence]) -> Iterator[Entry]:
    passage, wanted = question.passage, set(question.work.sentences)
    scenes = [] if isinstance(question, RefineQuestion) else list(passage.scenes)
    for previous, sentence in zip([None, *shown], shown, strict=False):
        if previous and previous.id < sentence.id - 1:
            yield {"omitted": sentence.id - previous.id - 1}
        elif previous and starts_scene(previous, sentence):
            yield {"pause": (sentence.start_ms - previous.end_ms) // 1000}
        if begun := [scene for scene in scenes if scene.first <= sentence.id]:
            yield {"scene": begun[-1].note, "tone": begun[-1].tone}
            del scenes[: len(begun)]
        if sentence.id in wanted:
            yield _line(sentence, question)
        else:
            yield present(
                who=not isinstance(question, RefineQuestion) and passage.speakers.get(sentence.id),
                context=sentence.text,
                translation=passage.translations.get(sentence.id),
            )


def _line(sentence: Sentence, question: Question[Any]) -> Entry:
    number, passage = sentence.id, question.passage
    line = present(
        id=number,
        who=passage.speakers.get(number),
        text=sentence.text,
        italic=sentence.italic,
        sign=sentence.sign,
        new_speaker=sentence.new_speaker and number not in passage.speakers,
    ) | _links(number, question)
    if isinstance(question, BriefQuestion):
        return line
    line |= present(
        max=isinstance(question, DraftQuestion | RefineQuestion) and sentence.max_chars,
        cues=isinstance(question, DraftQuestion) and len(sentence.cues) > 1 and len(sentence.cues),
        note=" ".join(f"{p.kind}: {p.note}" for p in passage.pointers if p.id == number),
        turned_down=question.turned_down.get(number),
    )
    if wish := passage.wishes.get(number):
        line |= present(rejected=wish.turned_down, reviewer=wish.notes)
    if isinstance(question, DraftQuestion) and question.tools and not question.work.retry:
        line |= _flags(sentence, question)
    if isinstance(question, DraftQuestion) and number in question.to_beat:
        line |= _best_so_far(question.to_beat[number])
    elif isinstance(question, JudgeQuestion):
        options = question.options[number]
        line["options"] = {option.label: option.text for option in options}
        found = ". ".join(f"{o.label}: {_checks(o.findings)}" for o in options if o.findings)
        line |= present(max=found and sentence.max_chars, checks=found)
    elif isinstance(question, RefineQuestion):
        line |= _best_so_far(question.best[number])
    elif isinstance(question, ReviseQuestion):
        checks = _checks(question.findings[number])
        line |= present(translation=passage.translations[number], checks=checks)
    return line


def _flags(sentence: Sentence, question: DraftQuestion) -> Entry:
    if not (route := question.flagged.get(sentence.id)):
        return {}
    # A line that is flagged as a whole has a note that says why.
    is_whole = route.look_up == (untagged(sentence.text),) and len(sentence.text.split()) > 1
    searches = question.job.dictionary == "search" and not is_whole
    return present(look_up=searches and route.look_up, may_use=[*route.evidence])


def _best_so_far(best: Candidate) -> Entry:
    return present(best=best.text, critique=best.critique, checks=_checks(best.findings))


def _checks(findings: Sequence[Finding]) -> str:
    """The line gives its budget already."""
    return "; ".join(
        finding.detail.partition(OF_BUDGET)[0].replace("characters", "chars")
        for finding in findings
    )


def _links(number: int, question: Question[Any]) -> Entry:
    links, episode = question.passage.links, question.work.episode
    return present(
        sets_up=[
            present(kind=link.kind, keep=link.keep, later=link.pay_off.source)
            for link in links
            if link.set_up.is_at(episode, number)
        ][:_MOST_LINKS],
        pays_off=[
            present(kind=link.kind, earlier=link.set_up.source, translation=link.set_up.wording)
            for link in links
            if link.pay_off.is_at(episode, number)
        ][:_MOST_LINKS],
    )


def _from_line(evidence: Evidence, question: Question[Any]) -> Entry:
    """Marks an entry that takes over within the passage."""
    sentences = question.passage.sentences
    if evidence.episode != question.work.episode or evidence.cue <= sentences[0].cues[0]:
        return {}
    return present(first=next((s.id for s in sentences if s.cues[-1] >= evidence.cue), None))
