"""What an episode is likely to use, worked out without a call."""

from collections.abc import Sequence
from typing import NamedTuple

from subtroupe.actors.gateway.connection import Price
from subtroupe.events.values import Usage
from subtroupe.projections.spend import Spend
from subtroupe.subtitles.script import Sentence


class _Rates(NamedTuple):
    """Fitted to the simulator, which does not think."""

    calls_an_episode: float
    calls_a_sentence: float
    input_a_sentence: float
    input_a_token: float  # Of the source.
    output_a_sentence: float
    output_a_token: float


_RATES = {
    "draft": _Rates(2, 0.11, 40, 4.5, 15, 2.0),
    "standard": _Rates(6, 0.7, 350, 20, 100, 4.5),
    "paper": _Rates(1, 6.0, 1500, 110, 120, 4.5),
}
_PROMPT_TOKENS = 1500
_KINDS_OF_PROMPT = 5


def estimate(sentences: Sequence[Sentence], preset: str, price: Price) -> Spend:
    if not sentences:
        return Spend()
    rates, count = _RATES[preset], len(sentences)
    tokens = sum(len(sentence.text.encode()) for sentence in sentences) / 4
    calls = round(rates.calls_an_episode + rates.calls_a_sentence * count)
    first_calls = min(calls, _KINDS_OF_PROMPT)
    usage = Usage(
        input_tokens=round(rates.input_a_sentence * count + rates.input_a_token * tokens),
        output_tokens=round(rates.output_a_sentence * count + rates.output_a_token * tokens),
        cache_read_tokens=(calls - first_calls) * _PROMPT_TOKENS,
        cache_write_tokens=first_calls * _PROMPT_TOKENS,
    )
    return Spend(
        calls, usage.all_input_tokens, usage.cache_read_tokens, usage.output_tokens, price.of(usage)
    )
