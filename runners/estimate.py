"""What an episode is likely to use, worked out without a call."""

from collections.abc import Sequence
from typing import NamedTuple

from subtroupe.actors.gateway.connection import Price
from subtroupe.events.values import Usage
from subtroupe.projections.spend import Spend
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
    "draft": _Rates(2, 0.12, 40, 6.3, 12, 2.3),
    "standard": _Rates(5, 0.77, 250, 26, 83, 6.4),
    "paper": _Rates(5, 5.1, 950, 165, 117, 5.4),
}
_PROMPT_TOKENS = 2000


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
    return _spend(calls, usage, price)


def estimate_survey(parts: Sequence[Sequence[Sentence]], price: Price) -> Spend:
    """For reading or linking these parts of episodes."""
    size = sum(len(sentence.text.encode()) + 22 for part in parts for sentence in part)
    return _spend(len(parts), Usage(size // 4 + 1100 * len(parts), 140 * len(parts)), price)


def _spend(calls: int, usage: Usage, price: Price) -> Spend:
    return Spend(
        calls, usage.all_input_tokens, usage.cache_read_tokens, usage.output_tokens, price.of(usage)
    )
