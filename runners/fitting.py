"""The last step of an episode: accepted sentences go back into their cues."""

from collections import defaultdict

from subtroupe.actors.checks import LENGTH, check
from subtroupe.events.digest import digest_text
from subtroupe.events.stored import EpisodeFinished
from subtroupe.events.values import Finding
from subtroupe.runners.take import WORKFLOW, Take
from subtroupe.subtitles.compliance import LINE, LINES, SPEED, breaches
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.writing import deliver


def finish(take: Take) -> EpisodeFinished:
    script, transcript, started = take.script, take.transcript, take.started
    contents = script.fit(transcript.translations, [t.target for t in transcript.memory.terms])
    delivered = deliver(script, contents, started.delivery)
    failures = [s for s in script.sentences if s.id not in transcript.translations]
    failed = {cue for sentence in failures for cue in sentence.all_cues}
    flags = _flags(take, delivered.translated)
    numbers = list(enumerate(delivered.origins or range(1, len(script.document.cues) + 1), 1))
    return EpisodeFinished(
        take.work(WORKFLOW, []),
        source_hash=digest_text(started.source),
        output=delivered.text,
        cues=len(numbers),
        untranslated=tuple(number for number, origin in numbers if origin in failed),
        flagged={number: tuple(flags[origin]) for number, origin in numbers if origin in flags},
        lines=transcript.accepted_lines(take.job.take),
        memory=transcript.memory,
        source_language=started.source_language,
        delivery=started.delivery,
        origins=delivered.origins,
        in_second_language=script.in_second_language,
        # A sign counts once, however many frames it takes.
        failed_share=len({cue for sentence in failures for cue in sentence.cues})
        / (len({cue for sentence in script.sentences for cue in sentence.cues}) or 1),
        causes=take.causes_of([sentence.id for sentence in script.sentences]),
    )


def _flags(take: Take, translated: list[Cue]) -> dict[int, list[Finding]]:
    transcript, norms = take.transcript, take.job.norms
    flags = defaultdict(list)
    for number, kind, detail in breaches(translated, norms):
        if kind in (LINE, LINES, SPEED):
            flags[number].append(Finding(kind, detail))
    for sentence in transcript.sentences:
        if text := transcript.translations.get(sentence.id):
            for finding in check(sentence, text, transcript.memory, norms):
                if finding.kind != LENGTH:
                    flags[sentence.cues[0]].append(finding)
    return flags
