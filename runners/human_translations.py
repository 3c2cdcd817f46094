"""People's translations of a series' episodes, as lines and terms for its memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from subtroupe.actors.guards.junk import ECHO, find_fault
from subtroupe.errors import BadInput, cause_of
from subtroupe.events.entries import HUMAN_TRANSLATION, Evidence, Memory, Term
from subtroupe.events.values import AcceptedLine
from subtroupe.projections.relevance import terms_in
from subtroupe.projections.story import story_order
from subtroupe.runners.library import Library
from subtroupe.runners.preference import Preference
from subtroupe.runners.source import Source
from subtroupe.runners.store import Store, series_key
from subtroupe.subtitles.inline_tags import untagged
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.pairing import paired_sentences
from subtroupe.subtitles.reading import parse, read_text
from subtroupe.subtitles.renderings import renderings_in
from subtroupe.subtitles.script import Script
from subtroupe.subtitles.terms import mention_test, mentions

_LEAST_SHARE_TRANSLATED = 0.75


class HumanTranslation(NamedTuple):
    episode: str
    lines: tuple[AcceptedLine, ...]
    memory: Memory


def human_translations(
    paths: Sequence[Path], language: str, stated: str | None, series: str, store: Store
) -> tuple[list[HumanTranslation], dict[str, str]]:
    """In story order; and, by file, why others were passed over."""
    library = Library(Preference(stated, (language,)), series, store)
    pairs = list(_pairs(library, paths, language))
    shows = {series_key(source.video.place.series) for source, _ in pairs}
    if len(shows) > 1:
        pairs = [
            pair for pair in pairs if series_key(pair[0].video.place.series) == series_key(series)
        ]
        if not pairs:
            raise BadInput(f"these are translations of {len(shows)} series; name the folder of one")
    lines: dict[str, list[AcceptedLine]] = {}
    named = {path.resolve() for path in paths if not path.is_dir()} - {
        p.resolve() for _, p in pairs
    }
    passed_over = {
        str(path): "it is not a person's translation beside its source" for path in sorted(named)
    }
    for source, path in sorted(pairs, key=lambda pair: story_order(pair[0].episode)):
        try:
            lines[source.episode] = _lines(source, path, language)
        except (BadInput, OSError) as error:
            passed_over[str(path)] = cause_of(error)
    if not lines:
        reasons = (f"{path}: {reason}" for path, reason in passed_over.items())
        raise BadInput(
            next(reasons, f"no translation into {language_name(language)} lies beside its source")
        )
    terms = _terms(lines, pairs[0][0].language, language)
    return [_with_terms(episode, lines[episode], terms) for episode in lines], passed_over


def _pairs(library: Library, paths: Sequence[Path], language: str) -> Iterator[tuple[Source, Path]]:
    """A translation is named, or found in a folder, and its source is looked for beside it."""
    seen = set()
    for path in paths:
        for source in library.find([path if path.is_dir() else path.parent]):
            if isinstance(source, Source) and not source.preference.is_target(source.name.language):
                for file in source.video.subtitles:
                    is_wanted = path.is_dir() or file.path.resolve() == path.resolve()
                    is_same_track = (
                        file.name.is_forced == source.name.is_forced and file.is_readable
                    )
                    if (
                        is_wanted
                        and is_same_track
                        and file.path not in seen
                        and library.is_theirs(file, language)
                    ):
                        seen.add(file.path)
                        yield source, file.path


def _lines(source: Source, path: Path, language: str) -> list[AcceptedLine]:
    script = Script(parse(source.text), source.language, norms_for(language))
    texts = paired_sentences(script, parse(read_text(path)).cues)
    paired = [sentence for sentence in script.sentences if sentence.id in texts]
    done = [s for s in paired if find_fault(s.text, texts[s.id], source.language, language) != ECHO]
    if len(done) < _LEAST_SHARE_TRANSLATED * len(paired):
        raise BadInput("much of it is not translated")
    return [
        AcceptedLine(s.text, texts[s.id], {}, "", s.id, s.all_cues, (s.speaker,) * bool(s.speaker))
        for s in done
    ]


def _terms(lines: dict[str, list[AcceptedLine]], source_language: str, language: str) -> list[Term]:
    placed = [(episode, line) for episode, some in lines.items() for line in some]
    pairs = [(untagged(line.source), untagged(line.text)) for _, line in placed]
    terms = []
    for name, rendering in renderings_in(pairs, source_language, language).items():
        episode, line = next(p for p in placed if mentions(untagged(p[1].source), name))
        terms.append(Term(name, rendering, "", Evidence(episode, line.cues[0], HUMAN_TRANSLATION)))
    return terms


def _with_terms(episode: str, lines: list[AcceptedLine], terms: list[Term]) -> HumanTranslation:
    is_said = mention_test("\n".join(untagged(line.source) for line in lines))
    said = [term for term in terms if is_said(term.source)]
    counted = (
        replace(line, terms={t.source: t.target for t in terms_in(line.source, said)})
        for line in lines
    )
    first_here = tuple(term for term in terms if term.evidence.episode == episode)
    return HumanTranslation(episode, tuple(counted), Memory(terms=first_here))
