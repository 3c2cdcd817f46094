"""A planted flaw that a rule can mend, for trying out learning.

The translators open half of all lines with a filler, unless their prompt forbids it. The judge
marks it down and says why. The refiner and the reviser leave it where they find it.
"""

import json
from contextlib import suppress

from ops.simulator.pseudo import chance
from ops.simulator.request import Reply, Request

FILLER = "Tja, "
CRITIQUE = "Never open a line with the filler Tja."
_FLAWED_SHARE = 0.5
_PENALTY = 3


def with_flaw(request: Request, reply: Reply) -> Reply:
    with suppress(ValueError, KeyError):  # It is not a reply about lines.
        asked = {line["id"]: line for line in json.loads(request.user)["dialogue"] if "id" in line}
        answer = json.loads(reply.text)
        for line in answer.get("changes") or answer["lines"]:
            given = asked[line["id"]]
            for mark, text in zip(
                line.get("marks", []), given.get("options", {}).values(), strict=True
            ):
                if text.startswith(FILLER):
                    mark |= {"score": mark["score"] - _PENALTY, "why": CRITIQUE}
            if "new_terms" in answer:
                is_flawed = CRITIQUE not in request.system and chance(given["text"]) < _FLAWED_SHARE
            else:
                is_flawed = given.get("best", given.get("translation", "")).startswith(FILLER)
            if is_flawed and "text" in line:
                line["text"] = FILLER + line["text"]
        reply.text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
    return reply
