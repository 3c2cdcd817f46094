"""What an episode is likely to use, worked out without a call."""

from collections.abc import Sequence
from typing import NamedTuple

from subtroupe.actors.gateway.connection import Price
from subtroupe.events.stored import LearningStarted, ScoringStarted
from subtroupe.events.values import Usage
from subtroupe.projections.spend import Spend
from subtroupe.subtitles.scoring.new_words import NewWord
from subtroupe.subtitles.scoring.rows import windows_of
from subtroupe.subtitles.script import Sentence


class _Rates(NamedTuple):
    """Fitted to the simulator, which does not think."""

    kinds_of_prompt: int  # Each is written to the cache once.
    calls_a_sentence: float
    input_a_sentence: float
    input_a_token: float  # Of the source.
    output_a_sentence: float
    output_a_token: float


_RATES = {
    "draft": _Rates(3, 0.1, 32, 3.1, 14, 1.4),
    "standard": _Rates(7, 0.48, 190, 18.7, 62, 6.4),
    "paper": _Rates(7, 5.2, 780, 219, 86, 7),
    "study": _Rates(4, 0.4, 130, 9.5, 55, 4.4),
    "gate": _Rates(1, 0.8, 250, 30, 125, 10.2),
}
ROLE_SHARES = {
    "faithful": 0.17,
    "natural": 0.17,
    "length-aware": 0.07,
    "expressive": 0.04,
    "colloquial": 0.02,
    "judge": 0.32,
    "refiner": 0.11,
    "reviser": 0.05,
    "memory-keeper": 0.05,
}
_PROMPT_TOKENS = 1600
_PROPOSAL = Usage(4000, 300, cache_write_tokens=900)
# The last call of a take must still find room for the most that it could cost.
LARGEST_CALL = Usage(cache_write_tokens=8000, output_tokens=8000)


def estimate(sentences: Sequence[Sentence], preset: str, price: Price) -> Spend:
    if not sentences:
        return Spend()
    rates, count = _RATES[preset], len(sentences)
    tokens = sum(len(sentence.text.encode()) for sentence in sentences) / 4
    calls = max(round(rates.calls_a_sentence * count), rates.kinds_of_prompt)
    usage = Usage(
        input_tokens=round(rates.input_a_sentence * count + rates.input_a_token * tokens),
        output_tokens=round(rates.output_a_sentence * count + rates.output_a_token * tokens),
        cache_read_tokens=(calls - rates.kinds_of_prompt) * _PROMPT_TOKENS,
        cache_write_tokens=rates.kinds_of_prompt * _PROMPT_TOKENS,
    )
    return spend_on(calls, usage, price)


def estimate_survey(parts: Sequence[Sequence[Sentence]], price: Price) -> Spend:
    """For reading or linking these parts of episodes."""
    size = sum(len(sentence.text.encode()) + 22 for part in parts for sentence in part)
    return spend_on(len(parts), Usage(size // 4 + 1100 * len(parts), 140 * len(parts)), price)


def estimate_learning(started: LearningStarted, price: Price) -> Spend:
    """As if every epoch changed every translator, so that nothing could be reused."""
    epoch = spend_on(1, _PROPOSAL, price)
    if started.gate is None:
        epoch = sum(
            (estimate(e.sentences, started.preset.name, price) for e in started.study), epoch
        )
    else:
        epoch += estimate(started.study[0].sentences, "study", price)
        epoch += estimate(started.gate.sentences, "gate", price)
    return epoch.scaled(len(started.epochs))


def estimate_scoring(files: Sequence[ScoringStarted], price: Price) -> Spend:
    calls = sum(len(windows_of(file.rows)) for file in files)
    texts = [t for f in files for t in (*(row.text for row in f.rows), *f.translations.values())]
    tokens = sum(len(text.encode()) + 20 for text in texts) // 4
    first = min(calls, 1)
    usage = Usage(tokens + 200 * calls, 200 * calls, 1200 * (calls - first), 1200 * first)
    weighed = [word for file in files for words in file.new_words.values() for word in words]
    return spend_on(calls, usage, price) + estimate_words(weighed, 10, 400, price)


def estimate_words(items: Sequence[NewWord], a_call: int, prompt: int, price: Price) -> Spend:
    """For one pass over the items of a data set. `prompt` is the tokens that each call repeats."""
    calls = -(-len(items) // a_call)
    tokens = sum(len(f"{item.text * 2}{item.definition}".encode()) + 60 for item in items) // 4
    return spend_on(calls, Usage(tokens + prompt * calls, 50 * len(items)), price)


def spend_on(calls: int, usage: Usage, price: Price) -> Spend:
    return Spend(
        calls, usage.all_input_tokens, usage.cache_read_tokens, usage.output_tokens, price.of(usage)
    )
