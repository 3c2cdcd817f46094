"""The last step of an episode: accepted sentences go back into their cues."""

from collections.abc import Mapping

from subtroupe.actors.checks import LENGTH, check
from subtroupe.events.digest import digest_text
from subtroupe.events.stored import EpisodeFinished
from subtroupe.events.values import Finding
from subtroupe.runners.take import WORKFLOW, Take
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.norms import Norms
from subtroupe.subtitles.styled import Styled


def finish(take: Take) -> EpisodeFinished:
    script, transcript = take.script, take.transcript
    contents = script.fit(transcript.translations, [t.target for t in transcript.memory.terms])
    failed = [s for s in script.sentences if s.id not in transcript.translations]
    return EpisodeFinished(
        take.work(WORKFLOW, []),
        source_hash=digest_text(take.started.source),
        output=script.document.with_contents(contents),
        cues=len(script.document.cues),
        untranslated=tuple(sorted({cue for sentence in failed for cue in sentence.cues})),
        flagged=_flags(take, contents),
        lines=transcript.accepted_lines(take.job.take),
        memory=transcript.memory,
        causes=take.causes_of([sentence.id for sentence in script.sentences]),
    )


def _flags(take: Take, contents: Mapping[int, Styled]) -> dict[int, tuple[Finding, ...]]:
    transcript, norms = take.transcript, take.job.norms
    flags = {
        cue.number: _display_findings(cue, contents[cue.number].text, norms)
        for cue in take.script.document.cues
        if cue.number in contents
    }
    for sentence in transcript.sentences:
        if text := transcript.translations.get(sentence.id):
            findings = check(sentence, text, transcript.memory, norms)
            flags[sentence.cues[0]] += tuple(f for f in findings if f.kind != LENGTH)
    return {number: findings for number, findings in flags.items() if findings}


def _display_findings(cue: Cue, text: str, norms: Norms) -> tuple[Finding, ...]:
    widths = [norms.width(line) for line in text.split("\n")]
    speed = sum(widths) / max(cue.end_ms - cue.start_ms, 1) * 1000
    findings = []
    if max(widths) > norms.line_chars:
        findings.append(
            Finding("line", f"a line of {max(widths):g} characters, over {norms.line_chars}")
        )
    if round(speed, 1) > norms.chars_per_second:
        findings.append(
            Finding("speed", f"{speed:.1f} characters a second, over {norms.chars_per_second:g}")
        )
    return tuple(findings)
