"""The last step of an episode: accepted sentences go back into their cues."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet

from msgspec.structs import replace

from subtroupe.actors.checks import broken_terms, with_terms_put_in
from subtroupe.events.digest import digest, digest_text
from subtroupe.events.stored import EpisodeFinished
from subtroupe.events.values import AcceptedLine, Finding
from subtroupe.runners.episode_take import EpisodeTake
from subtroupe.runners.minutes import WORKFLOW
from subtroupe.subtitles.compliance import LINE, LINES, SPEED, breaches
from subtroupe.subtitles.corrections import Correction, place_corrections
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.script import Script
from subtroupe.subtitles.styled import Styled
from subtroupe.subtitles.writing import corrected_contents, deliver


def finish(take: EpisodeTake) -> EpisodeFinished:
    script, transcript, started = take.script, take.transcript, take.started
    lines = dict(sorted((_stopgaps(take) | transcript.accepted_lines(take.job.take)).items()))
    delivered = deliver(script, contents_of(script, lines, started.corrections), started.delivery)
    corrected = place_corrections(started.corrections, script.document.cues)
    failures = [s for s in script.sentences if s.id not in lines]
    failed = {cue for sentence in failures for cue in sentence.all_cues} - corrected.keys()
    flags = _flags(take, lines, delivered.translated)
    numbers = list(enumerate(delivered.origins or range(1, len(script.document.cues) + 1), 1))
    notes = transcript.notes
    return EpisodeFinished(
        take.work(WORKFLOW, []),
        source_hash=digest_text(started.source),
        output=delivered.text,
        cues=len(numbers),
        untranslated=tuple(number for number, origin in numbers if origin in failed),
        flagged={number: tuple(flags[origin]) for number, origin in numbers if origin in flags},
        lines=tuple(lines.values()),
        memory=replace(
            transcript.memory, story=notes.summary if notes else "", examples=(), recurring={}
        ),
        source_language=started.source_language,
        delivery=started.delivery,
        origins=delivered.origins,
        in_second_language=script.in_second_language,
        # A sign counts once, however many frames it takes.
        failed_share=len({cue for sentence in failures for cue in sentence.cues} & failed)
        / (len({cue for sentence in script.sentences for cue in sentence.cues}) or 1),
        corrections=name_of(started.corrections),
        notes=notes,
        causes=take.causes_of([sentence.id for sentence in script.sentences]),
    )


def contents_of(
    script: Script,
    lines: Mapping[int, AcceptedLine],
    corrections: Sequence[Correction],
    only: AbstractSet[int] | None = None,
) -> dict[int, Styled]:
    """Of all cues, or of these."""
    # Only the terms that the lines were written with, so that new ones move no old line break.
    names = sorted({name for line in lines.values() for name in line.terms.values()})
    wanted = (
        n for n in lines if only is None or not only.isdisjoint(script.sentences[n - 1].all_cues)
    )
    contents = script.fit({number: lines[number].text for number in wanted}, names)
    contents |= corrected_contents(script, place_corrections(corrections, script.document.cues))
    return {cue: content for cue, content in contents.items() if only is None or cue in only}


def name_of(corrections: Sequence[Correction]) -> str:
    return digest(corrections)[:16] if corrections else ""


def _stopgaps(take: EpisodeTake) -> dict[int, AcceptedLine]:
    """If an outdated line could not be translated again, it is better mended than lost."""
    memory, language = take.transcript.memory, take.started.language
    return {
        number: replace(
            line,
            text=with_terms_put_in(line.source, line.text, memory, language, line.terms),
            cues=take.script.sentences[number - 1].all_cues,
        )
        for number, line in take.outdated.items()
    }


def _flags(
    take: EpisodeTake, lines: Mapping[int, AcceptedLine], translated: list[Cue]
) -> dict[int, list[Finding]]:
    norms, memory = take.job.norms, take.transcript.memory
    flags = defaultdict(list)
    for number, kind, detail in breaches(translated, norms):
        if kind in (LINE, LINES, SPEED):
            flags[number].append(Finding(kind, detail))
    for number, line in lines.items():
        sentence = take.script.sentences[number - 1]
        for finding in broken_terms(sentence.text, line.text, memory, norms.language):
            flags[sentence.cues[0]].append(finding)
    return flags
