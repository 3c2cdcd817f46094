"""Faults at random. The n-th try at a request always meets the same fate."""

from collections import Counter
from collections.abc import Callable, Sequence

from ops.simulator.pseudo import chance
from ops.simulator.request import HANG, Refused, Reply, Request

TRANSIENT = ("429", "529", "500", "cut")
KINDS = (*TRANSIENT, "refusal", "max_tokens", HANG)


def failing(share: float, kinds: Sequence[str], seed: int = 0) -> Callable[[Request, Reply], Reply]:
    tries: Counter[float] = Counter()

    def tamper(request: Request, reply: Reply) -> Reply:
        name = chance(request.system, request.user, request.tool_results)
        tries[name] += 1
        if chance(seed, name, tries[name]) >= share:
            return reply
        kind = kinds[int(chance(seed, name, tries[name], "kind") * len(kinds))]
        if kind.isdigit():
            raise Refused(int(kind), "a fault was injected", 0.2 if kind == "429" else None)
        text = "" if kind == "refusal" or reply.tool else reply.text[: len(reply.text) // 2]
        return Reply(text, "" if kind == "cut" else kind)

    return tamper
