"""A judge whose marks are pure noise, and an optimizer that proposes at random."""

import json
from collections.abc import Callable
from typing import Any

from ops.simulator.pseudo import chance, filler
from ops.simulator.request import Reply, Request

# One of each kind: a rule, more translators, and fewer, which would be cheaper.
_CASTS = (None, ["faithful", "natural", "expressive", "colloquial"], ["faithful", "natural"])


def noisy(seed: int) -> Callable[[Request, Reply], Reply]:
    def tamper(request: Request, reply: Reply) -> Reply:
        if "marks" in json.dumps(request.schema):
            answer = json.loads(reply.text)
            for line in answer["lines"]:
                for place, mark in enumerate(line["marks"]):
                    luck = chance(seed, request.user, line["id"], place)
                    mark["score"] = round(10 * luck, 1)
            reply.text = json.dumps(answer)
        elif "rule_edits" in request.schema.get("properties", {}):
            reply.text = json.dumps(_proposal(json.loads(request.user), seed))
        return reply

    return tamper


def _proposal(asked: dict[str, Any], seed: int) -> object:
    turn = seed + len(asked.get("rejected", []))
    if cast := _CASTS[turn % len(_CASTS)]:
        edits = [route | {"reason": "", "translators": cast} for route in asked["routes"]]
        return {"route_edits": edits}
    rule = {"reason": "", "translators": ["faithful", "natural"], "rule": filler(12, turn)}
    return {"rule_edits": [rule]}
