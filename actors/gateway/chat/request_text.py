"""A question as the JSON object that prompts/house.md describes.

All text from a file or a model goes in as a JSON string, so none of it can pass for structure.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from subtroupe.actors.questions import (
    BriefQuestion,
    DraftQuestion,
    JudgeQuestion,
    LinkQuestion,
    Question,
    ReadQuestion,
    RefineQuestion,
    ReviseQuestion,
)
from subtroupe.events.entries import TROUPE, Evidence
from subtroupe.events.values import Candidate, Finding
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.scenes import starts_scene
from subtroupe.subtitles.script import Sentence

Entry = dict[str, Any]
_MOST_LINKS = 3  # On one line, each way: a catchphrase may return in every episode.


def request_text(question: Question[Any]) -> str:
    job = question.job
    fields = {"title": job.title, "from": language_name(job.source_language)}
    is_survey = isinstance(question, ReadQuestion | LinkQuestion)
    details = _survey(question) if is_survey else _translation(question)
    parts = (f'"{name}":{_json(value)}' for name, value in (fields | details).items())
    return "{" + ",\n".join(parts) + "}"


def _survey(question: Question[Any]) -> Entry:
    beats = question.beats if isinstance(question, LinkQuestion) else {}
    return _present(
        episode=question.work.episode,
        beats=[
            _present(beat=label, episode=beat.episode, text=beat.source, summary=beat.summary)
            for label, beat in beats.items()
        ],
        dialogue=[
            _present(id=s.id, speaker=s.speaker, text=s.text) for s in question.passage.sentences
        ],
    )


def _translation(question: Question[Any]) -> Entry:
    language, memory = question.work.language, question.passage.memory
    return _present(
        into=f"{language_name(language)} [{language}]",
        profile=memory.profile,
        previously=memory.story,
        characters=list(_characters(question)),
        terms=[_present(source=t.source, target=t.target, note=t.note) for t in memory.terms],
        forbidden=[_present(source=b.source, target=b.target, note=b.note) for b in memory.bans],
        address=[
            _present(speaker=a.speaker, listener=a.listener, form=a.form)
            | _from_line(a.evidence, question)
            for a in memory.addresses
        ],
        facts=[
            _present(subject=fact.subject, text=fact.text) | _from_line(fact.evidence, question)
            for fact in memory.facts
        ],
        idioms=[_present(source=i.source, target=i.target, note=i.note) for i in memory.idioms],
        earlier_lines=[
            _present(text=e.source, translation=e.text, approved=e.evidence.origin != TROUPE)
            for e in memory.examples
        ],
        recurring=tuple(memory.recurring),
        dialogue=list(_dialogue(question)),
    )


def _characters(question: Question[Any]) -> Iterator[Entry]:
    seen = set()
    for c in question.passage.memory.characters:
        entry = _present(name=c.name, aliases=c.aliases, gender=c.gender, voice=c.voice)
        yield entry | (_from_line(c.evidence, question) if c.name in seen else {})
        seen.add(c.name)


def _dialogue(question: Question[Any]) -> Iterator[Entry]:
    passage, wanted = question.passage, set(question.work.sentences)
    reach = question.job.preset.context_sentences
    shown = [
        sentence
        for sentence in (*passage.before, *passage.sentences, *passage.after)
        if any(abs(sentence.id - number) <= reach for number in wanted)
    ]
    scenes = list(passage.scenes)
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
            yield _present(
                speaker=passage.speakers.get(sentence.id),
                context=sentence.text,
                translation=passage.translations.get(sentence.id),
            )


def _line(sentence: Sentence, question: Question[Any]) -> Entry:
    number, passage = sentence.id, question.passage
    line = _present(
        id=number,
        speaker=passage.speakers.get(number),
        text=sentence.text,
        italic=sentence.italic,
        sign=sentence.sign,
        new_speaker=sentence.new_speaker and number not in passage.speakers,
    ) | _links(number, question)
    if isinstance(question, BriefQuestion):
        return line
    line |= {"seconds": sentence.seconds, "max_chars": sentence.max_chars}
    line |= _present(
        cues=len(sentence.cues) > 1 and len(sentence.cues),
        note=" ".join(f"{p.kind}: {p.note}" for p in passage.pointers if p.id == number),
        turned_down=question.turned_down.get(number),
    )
    if isinstance(question, DraftQuestion) and number in question.to_beat:
        line |= _best_so_far(question.to_beat[number])
    elif isinstance(question, JudgeQuestion):
        line["options"] = [
            _present(option=option.label, text=option.text, checks=_checks(option.findings))
            for option in question.options[number]
        ]
    elif isinstance(question, RefineQuestion):
        line |= _best_so_far(question.best[number])
    elif isinstance(question, ReviseQuestion):
        checks = _checks(question.findings[number])
        line |= _present(translation=passage.translations[number], checks=checks)
    return line


def _best_so_far(best: Candidate) -> Entry:
    return _present(best_so_far=best.text, critique=best.critique, checks=_checks(best.findings))


def _checks(findings: Sequence[Finding]) -> list[str]:
    return [finding.detail for finding in findings]


def _links(number: int, question: Question[Any]) -> Entry:
    links, episode = question.passage.links, question.work.episode
    return _present(
        sets_up=[
            _present(kind=link.kind, keep=link.keep, later=link.pay_off.source)
            for link in links
            if link.set_up.is_at(episode, number)
        ][:_MOST_LINKS],
        pays_off=[
            _present(kind=link.kind, earlier=link.set_up.source, translation=link.set_up.wording)
            for link in links
            if link.pay_off.is_at(episode, number)
        ][:_MOST_LINKS],
    )


def _from_line(evidence: Evidence, question: Question[Any]) -> Entry:
    """Marks an entry that takes over within the passage."""
    sentences = question.passage.sentences
    if evidence.episode != question.work.episode or evidence.cue <= sentences[0].cues[0]:
        return {}
    return _present(first=next((s.id for s in sentences if s.cues[-1] >= evidence.cue), None))


def _present(**fields: object) -> Entry:
    return {name: value for name, value in fields.items() if value}


def _json(value: object) -> str:
    if isinstance(value, list):
        return "[\n" + ",\n".join(msgspec.json.encode(item).decode() for item in value) + "]"
    return msgspec.json.encode(value).decode()
