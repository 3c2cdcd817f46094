"""`dictionary compare`: a translator with no dictionary, with pasted entries, and with search."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

import msgspec
from msgspec.structs import replace

from subtroupe.actors.gateway.connection import NEOAMT, Connection
from subtroupe.actors.judge import JUDGE
from subtroupe.actors.together import together
from subtroupe.actors.tools.kit import SEARCH_DICTIONARY
from subtroupe.actors.translator import COLLOQUIAL
from subtroupe.actors.troupe import ROUTER
from subtroupe.errors import BadInput
from subtroupe.events.assignments import ChooseRoutes, Draft
from subtroupe.events.live import open_log
from subtroupe.events.reading import read_events
from subtroupe.events.stored import Called, Drafted, ModelCalled, ToolUsed
from subtroupe.events.values import DictionaryUse, Pointer
from subtroupe.projections.spend import Spend
from subtroupe.runners.choosing import role_models, with_role_models
from subtroupe.runners.dictionary.items import read_items
from subtroupe.runners.dictionary.volumes import open_dictionary
from subtroupe.runners.dictionary.word_take import (
    SERIES,
    passage_of,
    word_take,
)
from subtroupe.runners.errand import chat_connection, no_chat_model, run_errand
from subtroupe.runners.estimate import estimate_words
from subtroupe.runners.hosts.troupe import Troupe
from subtroupe.runners.presets import PRESETS
from subtroupe.runners.scoring.assessment import judge_named, marks_in, weigh_all
from subtroupe.runners.scoring.report import Difference, Score
from subtroupe.runners.scoring.score import difference_of
from subtroupe.runners.scoring.word_measures import Case, word_measures
from subtroupe.runners.settings import Settings, load_settings
from subtroupe.runners.store import Store
from subtroupe.runners.take import Take
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.scoring.measure import Measure
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.script import Sentence

_NOTE = "It has a new word."
# The tokens that each use of the dictionary is likely to send for a line, over all its rounds.
_PROMPT_TOKENS = {"off": 1700, "pasted": 2300, "search": 4800}


class Trial(msgspec.Struct):
    scores: dict[str, Score]
    differences: dict[str, Difference]  # This less the trial with no dictionary.
    untranslated: int
    searches: int
    used: Spend  # By the translator, whenever that was paid for.


class Comparison(msgspec.Struct):
    items: int
    translator: str
    judge: str
    estimate: Spend
    trials: dict[str, Trial] = {}
    spend: Spend = Spend()
    stopped: str = ""


def compare_dictionary(
    data: str | Path,
    *,
    limit: int | None = None,
    dry_run: bool = False,
    settings: Settings | None = None,
    on_plan: Callable[[Comparison], None] = lambda report: None,
) -> Comparison:
    """The colloquial translator drafts each item alone, and the judge is given its definition."""
    settings = settings or load_settings()
    items = read_items(Path(data), "text", "source_language", "language")[:limit]
    _require_dictionary(items, settings)
    if not (own := chat_connection(settings)):
        raise no_chat_model("a comparison")
    connection, models = with_role_models(own, settings), role_models(settings, own.model)
    translator, judge = (connection.for_model(models.get(role, "")) for role in (COLLOQUIAL, JUDGE))
    uses = _uses(translator)
    estimates = [estimate_words(items, 1, _PROMPT_TOKENS[use], translator.price) for use in uses]
    judging = estimate_words(items * len(uses), 10, 400, judge.price)
    report = Comparison(len(items), translator.model, judge.model, sum(estimates, judging))
    on_plan(report)
    preset, takes = (
        replace(PRESETS["standard"], only_translator=COLLOQUIAL, models=models),
        list[Take](),
    )

    async def work(troupe: Troupe) -> None:
        takes.extend(word_take(u, items, connection, preset, settings, troupe, u) for u in uses)
        await together(_try(take, items) for take in takes)

    if not dry_run:
        roles = [ROUTER, COLLOQUIAL, JUDGE]
        report.spend, report.stopped = run_errand(SERIES, connection, roles, settings, work)
    if not (dry_run or report.stopped):
        _fill(report, takes, items, Store(settings.store).folder(SERIES))
    return report


def _require_dictionary(items: Sequence[NewWord], settings: Settings) -> None:
    if len({(item.source_language, item.language) for item in items}) > 1:
        raise BadInput("a comparison is for one pair of languages, and the file has several")
    with open_dictionary(dense=False, settings=settings) as dictionary:
        if not any(volume.shelvings(items[0].source_language) for volume in dictionary.volumes):
            raise BadInput(f"the dictionary has no {language_name(items[0].source_language)}")


def _uses(translator: Connection) -> list[DictionaryUse]:
    """A trained model's format has no place for pasted entries."""
    return [u for u in get_args(DictionaryUse) if u != "pasted" or translator.provider != NEOAMT]


async def _try(take: Take, items: Sequence[NewWord]) -> None:
    async def translate(sentence: Sentence) -> None:
        passage = replace(passage_of([sentence]), pointers=(Pointer(sentence.id, "slang", _NOTE),))
        routed = await take.assign(ChooseRoutes, ROUTER, passage)
        [route] = routed.routes
        passage = replace(passage, to_look_up={sentence.id: route.look_up})
        details = {"to_beat": {}, "tools": route.tools, "flagged": {sentence.id: route}}
        drafted = await take.assign(Draft, COLLOQUIAL, passage, None, [routed], 1, **details)
        take.transcript.translations |= {each.sentence: each.text for each in drafted.candidates}

    await take.save()
    await together(map(translate, take.transcript.sentences))
    await weigh_all(take, {number: (item,) for number, item in enumerate(items, 1)})
    await take.save()


def _fill(
    report: Comparison, takes: Sequence[Take], items: Sequence[NewWord], folder: Path
) -> None:
    judge, without = judge_named(report.judge, "weigher"), dict[str, Measure]()
    for take in takes:
        texts, marks, use = (
            take.transcript.translations,
            marks_in(take.decisions),
            take.job.dictionary,
        )
        cases = [Case([i], texts.get(n, ""), marks.get(n)) for n, i in enumerate(items, 1)]
        found = word_measures(cases, items[0].language, judge)
        measures = {measure.name: measure for measure in found if measure.value is not None}
        without = measures if use == "off" else without
        cited = [cause for d in take.decisions if isinstance(d, Drafted) for cause in d.causes]
        with open_log(folder) as log:
            calls = [entry.event for entry in read_events(log, Called, id=cited)]
        report.trials[use] = Trial(
            scores={
                n: Score(round(m.value or 0, 3), m.signature, False) for n, m in measures.items()
            },
            differences={
                name: gap
                for name in measures
                if use != "off" and name in without
                if (gap := difference_of(measures[name], without[name], (use, "off")))
            },
            untranslated=len(items) - len(texts),
            searches=sum(
                isinstance(c, ToolUsed) and (c.tool, c.work.role) == (SEARCH_DICTIONARY, COLLOQUIAL)
                for c in calls
            ),
            used=Spend.of([call for call in calls if isinstance(call, ModelCalled)]),
        )
