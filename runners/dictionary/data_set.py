"""`dictionary dataset`: new words with examples, for testing and training, as Neko is made."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from subtroupe.actors.dictionary.entry import NEOLOGISM, Entry, Register, Usage
from subtroupe.actors.dictionary.search import Dictionary
from subtroupe.actors.gateway.connection import Connection
from subtroupe.actors.together import together
from subtroupe.actors.translator import COLLOQUIAL
from subtroupe.errors import BadInput
from subtroupe.events.assignments import Exemplify
from subtroupe.events.atomic import write_atomically
from subtroupe.events.digest import digest
from subtroupe.projections.spend import Spend
from subtroupe.runners.dictionary.items import MOST_ITEMS, as_lines
from subtroupe.runners.dictionary.volumes import open_dictionary
from subtroupe.runners.dictionary.word_take import (
    SERIES,
    passage_of,
    sentences_of,
    word_take,
)
from subtroupe.runners.errand import chat_connection, run_errand
from subtroupe.runners.estimate import estimate_words
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.outputs import require_writable
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.subtitles.detection import best_rival
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.formats import srt
from subtroupe.subtitles.languages import base_language, language_name, language_tag
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.styled import Styled
from subtroupe.subtitles.words import has_form_of

TEST, TRAIN = "test", "train"
_A_CALL, _PROMPT_TOKENS = 10, 300


class DataSetReport(msgspec.Struct):
    files: dict[str, int] = {}  # With the count of items in each.
    tested: int = 0  # Examples that have a translation.
    to_translate: int = 0  # Examples that have none.
    model: str = ""  # Empty if there is no chat model, and so no training set.
    estimate: Spend = Spend()
    spend: Spend = Spend()
    stopped: str = ""


def build_data_set(
    out: str | Path,
    source_language: str,
    to: str,
    *,
    tags: Collection[str] = (NEOLOGISM,),
    limit: int | None = None,
    dry_run: bool = False,
    force: bool = False,
    settings: Settings | None = None,
    on_plan: Callable[[DataSetReport], None] = lambda report: None,
) -> DataSetReport:
    """`limit` bounds the examples that a model translates."""
    settings, out = settings or load_settings(), Path(out)
    source, target = language_tag(source_language), language_tag(to)
    if base_language(source) == base_language(target):
        raise BadInput("--from and --to name the same language")
    require_writable(out / f"{TEST}.jsonl")
    with open_dictionary(dense=False, settings=settings) as dictionary:
        items = _items(dictionary, source, target, {tag.strip().lower() for tag in tags})
    tested = _in_language([item for item in items if item.translation], target)
    words = {item.word for item in tested}
    others = [replace(i, translation="", spans=()) for i in items if i.word not in words]
    others = others[: min(limit or MOST_ITEMS, MOST_ITEMS)]
    if not items:
        raise BadInput(
            f"the dictionary has no {language_name(source)} example of a sense that is tagged "
            f"{' or '.join(tags)}; name other --tags, such as slang"
        )
    report, trained = DataSetReport(tested=len(tested), to_translate=len(others)), list[NewWord]()
    if connection := chat_connection(settings):
        report.model = connection.model
        report.estimate = estimate_words(others, _A_CALL, _PROMPT_TOKENS, connection.price)
    on_plan(report)
    if dry_run:
        return report
    if connection and others:
        report.spend, report.stopped = _translate(others, trained, connection, settings)
    if not report.stopped:
        report.files = _write({TEST: tested, TRAIN: trained}, out, force=force)
    return report


def _items(dictionary: Dictionary, source: str, target: str, tags: set[str]) -> list[NewWord]:
    """Shuffled, and the same way each time, so that a limit takes a fair sample."""
    entries = (
        entry
        for volume in dictionary.volumes
        for span in volume.spans(source)
        for _, entry in volume.entries(span, Register.PLAIN, holding=tags)
    )
    by_text = {i.text: i for entry in entries for i in _examples(entry, source, target, tags)}
    return sorted(by_text.values(), key=lambda item: digest(item.text))


def _examples(entry: Entry, source: str, target: str, tags: set[str]) -> Iterator[NewWord]:
    def has_word(usage: Usage) -> bool:
        return bool(usage.spelled) or has_form_of(usage.text, entry.word, source)

    for sense in (sense for sense in entry.senses if not tags.isdisjoint(sense.tags)):
        for usage in filter(has_word, sense.examples):
            text, translation = (" ".join(t.split()) for t in (usage.text, usage.translation))
            fields = usage.spans, text, usage.spelled, translation, source, target
            yield NewWord(entry.word, sense.gloss, *fields, entry.source, entry.licence)


def _in_language(items: Sequence[NewWord], language: str) -> list[NewWord]:
    """A Wiktionary translates its examples into its own language, and does not say which."""
    by_source: dict[str, list[str]] = {}
    for item in items:
        by_source.setdefault(item.source, []).append(item.translation)
    leads = {
        name: best_rival(" ".join(some[:50]), language).lead for name, some in by_source.items()
    }
    return [item for item in items if leads[item.source] <= 0]


def _translate(
    items: Sequence[NewWord], done: list[NewWord], connection: Connection, settings: Settings
) -> tuple[Spend, str]:
    async def work(troupe: Troupe) -> None:
        take = word_take(TRAIN, items, connection, PRESETS["standard"], settings, troupe)
        await take.save()
        sentences = take.transcript.sentences
        groups = (sentences[first : first + _A_CALL] for first in range(0, len(items), _A_CALL))
        told = await together(
            take.assign(
                Exemplify, COLLOQUIAL, passage_of(g), items={s.id: items[s.id - 1] for s in g}
            )
            for g in groups
        )
        await take.save()
        done.extend(item for each in told for item in each.items.values())

    return run_errand(SERIES, connection, [COLLOQUIAL], settings, work)


def _write(sets: dict[str, list[NewWord]], out: Path, *, force: bool) -> dict[str, int]:
    """The test set is also a pair of subtitle files, for `translate` and `score`."""
    contents = {
        out / f"{name}.jsonl": (as_lines(some), len(some)) for name, some in sets.items() if some
    }
    if tested := sets[TEST]:
        for language, texts in (
            (tested[0].source_language, [item.text for item in tested]),
            (tested[0].language, [item.translation for item in tested]),
        ):
            folder = "source" if language == tested[0].source_language else "reference"
            cues = [
                Cue(s.id, s.start_ms, s.end_ms, Styled.plain(text), (0, 0))
                for s, text in zip(sentences_of(tested), texts, strict=True)
            ]
            contents[out / folder / f"{TEST}.{language}.srt"] = (
                srt.compose(cues, language).encode(),
                len(cues),
            )
    for path, (content, _) in contents.items():
        if path.exists() and not force and path.read_bytes() != content:
            raise BadInput(f"{path} exists and differs; --force replaces it, at no further cost")
    for path, (content, _) in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    return {str(path): count for path, (_, count) in contents.items()}
