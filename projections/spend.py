"""What model calls added up to."""

from collections.abc import Iterable

import msgspec

from subtroupe.events.stored import ModelCalled


class Spend(msgspec.Struct, frozen=True):
    calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0  # The part of the input that was read from the prompt cache.
    output_tokens: int = 0
    usd: float = 0.0

    @classmethod
    def of(cls, calls: Iterable[ModelCalled]) -> "Spend":
        total = cls()
        for call in calls:
            usage = call.reply.usage
            tokens = usage.all_input_tokens, usage.cache_read_tokens, usage.output_tokens
            total += Spend(1, *tokens, call.usd)
        return total

    def scaled(self, factor: float) -> "Spend":
        counts = self.calls, self.input_tokens, self.cached_tokens, self.output_tokens
        calls, read, cached, written = (round(count * factor) for count in counts)
        return Spend(calls, read, cached, written, self.usd * factor)

    def __add__(self, other: "Spend") -> "Spend":
        pairs = zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)
        return Spend(*(left + right for left, right in pairs))
