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
    Question,
    RefineQuestion,
    ReviseQuestion,
)
from subtroupe.events.assignments import Passage
from subtroupe.events.values import Address, Candidate, Finding
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.scenes import starts_scene
from subtroupe.subtitles.script import Sentence

Entry = dict[str, Any]


def request_text(question: Question[Any]) -> str:
    job, passage, memory = question.job, question.passage, question.passage.memory
    fields = _present(
        title=job.title,
        **{"from": language_name(job.source_language)},
        into=f"{language_name(job.norms.language)} [{job.norms.language}]",
        profile=memory.profile,
        previously=memory.story,
        characters=[
            _present(name=c.name, gender=c.gender, voice=c.voice) for c in memory.characters
        ],
        terms=[_present(source=t.source, target=t.target, note=t.note) for t in memory.terms],
        address=[_address(a, passage, question.work.episode) for a in memory.addresses],
        dialogue=list(_dialogue(question)),
    )
    return "{" + ",\n".join(f'"{name}":{_json(value)}' for name, value in fields.items()) + "}"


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
    )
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


def _address(address: Address, passage: Passage, episode: str) -> Entry:
    first = next(
        (
            sentence.id
            for sentence in passage.sentences[1:]
            if (episode, sentence.cues[0]) == (address.evidence.episode, address.evidence.cue)
        ),
        None,
    )
    return _present(
        speaker=address.speaker, listener=address.listener, form=address.form, first=first
    )


def _present(**fields: object) -> Entry:
    return {name: value for name, value in fields.items() if value}


def _json(value: object) -> str:
    if isinstance(value, list):
        return "[\n" + ",\n".join(msgspec.json.encode(item).decode() for item in value) + "]"
    return msgspec.json.encode(value).decode()
