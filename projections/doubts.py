"""What has been learned since an episode was finished. It flags cues, and changes none."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from subtroupe.events.entries import Character, Memory, Term
from subtroupe.events.stored import CuesFlagged, EpisodeFinished
from subtroupe.events.values import AcceptedLine, Finding, Link
from subtroupe.projections.memory import filtered
from subtroupe.projections.relevance import terms_in
from subtroupe.projections.series import Series
from subtroupe.projections.story import story_order
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.languages import base_language
from subtroupe.subtitles.terms import mention_test, renders

DOUBT = "doubt"
# In these, what one says of oneself does not agree with one's gender.
_NO_AGREEMENT = ("da", "de", "en", "et", "fa", "fi", "hu", "id", "nb", "nl", "no", "sv", "tr", "zh")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]yself|[Ww]e|us)\b")
_FRAGILE = ("ambiguity", "gender", "pun")


def new_doubts(series: Series, language: str, only: str = "") -> Iterator[CuesFlagged]:
    """For every current take, or for one."""
    learned = filtered(series.memory_for(language), lambda entry: not entry.evidence.is_users)
    links = defaultdict(list)
    for link in series.plot.links():
        if link.kind in _FRAGILE and link.set_up.episode != link.pay_off.episode:
            links[link.set_up.episode].append(link)
    for take in (take for take in series.current_takes(language) if only in ("", take.id)):
        finished, known = take.finished, series.later_flags.get(take.id, {})
        flagged: dict[int, tuple[Finding, ...]] = {}
        for line, doubt in _doubts(finished, learned, links[finished.work.episode]):
            for cue in finished.output_cues(line.cues)[:1]:
                if (finding := Finding(DOUBT, doubt)) not in known.get(cue, ()):
                    flagged[cue] = (*flagged.get(cue, ()), finding)
        if flagged:
            yield CuesFlagged(take.id, flagged)


def _doubts(
    finished: EpisodeFinished, learned: Memory, links: Sequence[Link]
) -> Iterator[tuple[AcceptedLine, str]]:
    work, had = finished.work, {term.source: term.target for term in finished.memory.terms}
    is_said = mention_test("\n".join(untagged(line.source) for line in finished.lines))
    terms = [t for t in learned.terms if had.get(t.source) != t.target and is_said(t.source)]
    genders = {
        character.key: character
        for character in reversed(learned.characters)
        if character.gender != "unknown"
        and story_order(character.evidence.episode) > story_order(work.episode)
    }
    for line in (line for line in finished.lines if not line.corrected):
        found = [*_terms(line, terms, work.language), *_genders(line, genders, finished)]
        found += [
            f"{link.pay_off.episode} comes back to this line ({link.kind}): {link.keep}"
            for link in links
            if link.set_up.source == line.source and f"link:{link.kind}" not in line.basis
        ]
        yield from ((line, doubt) for doubt in dict.fromkeys(found))


def _terms(line: AcceptedLine, terms: Iterable[Term], language: str) -> Iterator[str]:
    for term in terms_in(line.source, terms):
        if not renders(untagged(line.text), term.target, language):
            yield f'{term.evidence.episode} renders "{term.source}" as "{term.target}"'


def _genders(
    line: AcceptedLine, genders: dict[str, Character], finished: EpisodeFinished
) -> Iterator[str]:
    for key in sorted(line.basis.keys() & genders.keys()):
        character, then = genders[key], line.basis[key]
        # Others may speak of someone without knowing, but a speaker's grammar must commit.
        is_guess = (
            then == "unknown"
            and line.people[:1] == (character.name,)
            and _shows_speaker(line, finished)
        )
        if is_guess or then not in ("unknown", character.gender):
            yield f"{character.evidence.episode} shows that {character.name} is {character.gender}"


def _shows_speaker(line: AcceptedLine, finished: EpisodeFinished) -> bool:
    is_about_self = base_language(finished.source_language) != "en" or _FIRST_PERSON.search(
        line.source
    )
    return bool(is_about_self) and base_language(finished.work.language) not in _NO_AGREEMENT
