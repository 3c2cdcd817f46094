"""Ollama by its own API, which can refuse to truncate."""

from collections.abc import Sequence

import msgspec

from subtroupe.actors.gateway.calls import CUT_OFF, Prompt
from subtroupe.actors.gateway.chat.servers import Body, CallPiece, Piece, ServerBackend
from subtroupe.events.values import Frame, ToolCall, Usage


class _Function(msgspec.Struct):
    name: str
    arguments: dict[str, object] | None = None


class _Call(msgspec.Struct):
    function: _Function


class _Message(msgspec.Struct):
    content: str = ""
    tool_calls: list[_Call] | None = None


class _Chunk(msgspec.Struct):
    message: _Message
    done: bool = False
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaBackend(ServerBackend):
    path = "api/chat"

    def _body(self, prompt: Prompt) -> Body:
        conversation = self._conversation(prompt)
        return {
            "model": self._connection.name,
            **conversation,
            # Held to a format, a model cannot call a tool.
            **({} if "tools" in conversation or not prompt.schema else {"format": prompt.schema}),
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

    def _spelled(self, called: ToolCall, result: str) -> tuple[Body, Body]:
        function = {"name": called.name, "arguments": msgspec.json.decode(called.arguments)}
        return {"function": function}, {"role": "tool", "tool_name": called.name, "content": result}

    def _shown(self, caption: str, frames: Sequence[Frame]) -> Body:
        return {"role": "user", "content": caption, "images": [frame.jpeg for frame in frames]}

    def _piece(self, chunk: str) -> Piece:
        read = msgspec.json.decode(chunk, type=_Chunk)
        ending = CUT_OFF if read.done_reason == "length" else "" if read.done else None
        calls = [
            CallPiece(
                None, "", c.function.name, msgspec.json.encode(c.function.arguments or {}).decode()
            )
            for c in read.message.tool_calls or ()
        ]
        usage = Usage(read.prompt_eval_count, read.eval_count)
        return Piece(read.message.content, usage, ending, calls)
