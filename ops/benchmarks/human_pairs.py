"""Human translations, joined to their English sentences by their timings."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from subtroupe.subtitles.file_names import read_name
from subtroupe.subtitles.inline_tags import to_tagged
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.reading import parse, read_text
from subtroupe.subtitles.script import Script, Sentence
from subtroupe.subtitles.styled import Styled
from subtroupe.subtitles.turns import turns_of


class HumanTranslation(NamedTuple):
    path: Path
    language: str
    sentences: tuple[Sentence, ...]
    texts: dict[int, str]  # For each sentence whose cues it has, with the same times and speakers.


def subtitle_files(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each with the language that its name gives."""
    for path in sorted([*folder.rglob("*.srt"), *folder.rglob("*.vtt")]):
        if language := read_name(path).language:
            yield path, language


def human_translations(folder: Path) -> Iterator[HumanTranslation]:
    for path, language in subtitle_files(folder):
        english = path.with_name(read_name(path).translated("en", path.suffix))
        if language != "en" and english.exists():
            yield _joined(english, path, language)


def _joined(english: Path, path: Path, language: str) -> HumanTranslation:
    norms = norms_for(language)
    script = Script(parse(read_text(english)), "en", norms)
    theirs = {(cue.start_ms, cue.end_ms): cue for cue in parse(read_text(path)).cues}
    texts = {}
    for sentence in script.sentences:
        cues = [script.document.cues[number - 1] for number in sentence.cues]
        matched = [theirs[c.start_ms, c.end_ms] for c in cues if (c.start_ms, c.end_ms) in theirs]
        turns = [turns_of(cue, norms.spaced, lambda _: False) for cue in matched]
        is_one_speaker = all(len(turns_of(cue, True, lambda _: False)) == 1 for cue in cues)
        if len(matched) == len(cues) and is_one_speaker and all(turns):
            words = (turn.words for some in turns for turn in some)
            texts[sentence.id] = to_tagged(Styled.join(" " * norms.spaced, words))[0]
    return HumanTranslation(path, language, script.sentences, texts)
