"""From a chat model's reply to a typed answer."""

import re

import msgspec

from subtroupe.actors.gateway.calls import Unanswered
from subtroupe.actors.questions import Answer
from subtroupe.events.values import Reply

THINKING_TOKENS = 2500
# Servers that do not enforce the schema put thoughts before the object, or a fence around it.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>)?[^{]*|[^}]*\Z", re.DOTALL)


def answer_in(reply: Reply, kind: type[Answer]) -> Answer:
    if reply.failure:
        raise Unanswered(reply.failure)
    if reply.tool_calls:
        raise Unanswered("it went on calling tools")
    try:
        return msgspec.json.decode(_WRAPPING.sub("", reply.text), type=kind, strict=False)
    except msgspec.DecodeError as error:
        raise Unanswered(f"the reply is not in the form asked for: {error}") from None
