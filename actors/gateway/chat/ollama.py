"""Ollama by its own API, which can refuse to truncate."""

import msgspec

from subtroupe.actors.gateway.calls import CUT_OFF, Prompt
from subtroupe.actors.gateway.chat.servers import Body, Piece, ServerBackend, messages_of
from subtroupe.events.values import Usage


class _Message(msgspec.Struct):
    content: str = ""


class _Chunk(msgspec.Struct):
    message: _Message
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaBackend(ServerBackend):
    path = "api/chat"

    def _body(self, prompt: Prompt) -> Body:
        return {
            "model": self._connection.name,
            "messages": messages_of(prompt),
            "format": prompt.schema,
            "stream": True,
            "think": False,
            # By default Ollama drops the start of a prompt that outgrows the context.
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": self._connection.context_tokens,
                "num_predict": prompt.max_tokens,
            },
        }

    def _piece(self, chunk: str) -> Piece:
        read = msgspec.json.decode(chunk, type=_Chunk)
        ending = CUT_OFF if read.done_reason == "length" else "" if read.done else None
        return Piece(read.message.content, Usage(read.prompt_eval_count, read.eval_count), ending)
