"""Runs the tools that need the dictionary or the video, off the gateway's event loop."""

import asyncio
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

import msgspec

from subtroupe.actors.dictionary.search import Dictionary
from subtroupe.actors.gateway.aids import Excerpt, Lines, Search
from subtroupe.actors.gateway.calls import ToolUse
from subtroupe.actors.gateway.connection import Aids
from subtroupe.actors.gateway.local.models import embedder_for
from subtroupe.actors.gateway.local.speech import Transcriber
from subtroupe.actors.questions import Spot
from subtroupe.actors.tools import kit
from subtroupe.errors import BadInput
from subtroupe.events.values import Frame, Reply
from subtroupe.subtitles.document import clock
from subtroupe.subtitles.footage import frames_of, sound_of


class Workbench:
    def __init__(self, aids: Aids) -> None:
        self._aids = aids
        # Apart, so that no search waits for a transcript.
        self._looking_up, self._watching = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    async def use(self, use: ToolUse, video: str) -> Reply:
        run = asyncio.get_running_loop().run_in_executor
        if use.tool in kit.FOOTAGE_TOOLS:
            return await run(self._watching, self._watch, use, Path(video))
        return await run(self._looking_up, self._look_up, use)

    def close(self) -> None:
        for threads in (self._looking_up, self._watching):
            threads.shutdown(cancel_futures=True)

    def _look_up(self, use: ToolUse) -> Reply:
        if use.tool == kit.SEARCH_DICTIONARY:
            asked = msgspec.json.decode(use.arguments, type=Search)
            hits = self._dictionary.search(asked.query, asked.language, idioms=asked.idioms)
            return _reply([hit.cited(asked.into) for hit in hits])
        lines = msgspec.json.decode(use.arguments, type=Lines)
        found = {n: self._dictionary.unusual_in(t, lines.language) for n, t in lines.texts.items()}
        return _reply(
            {n: [Spot(*each) for each in some.items()] for n, some in found.items() if some}
        )

    def _watch(self, use: ToolUse, video: Path) -> Reply:
        """A video that cannot be read is no reason to leave a line untranslated."""
        start_ms, end_ms, language = msgspec.structs.astuple(
            msgspec.json.decode(use.arguments, type=Excerpt)
        )
        try:
            if use.tool == kit.HEAR_LINE:
                sound = sound_of(video, start_ms, end_ms, language)
                return _reply({"heard": self._transcriber.words_in(sound, language)})
            frames = frames_of(video, start_ms, end_ms)
        except BadInput as error:
            return _reply({"error": str(error)})
        shown = tuple(Frame(at_ms, b64encode(jpeg).decode()) for at_ms, jpeg in frames)
        return _reply({"frames_at": [clock(frame.at_ms, ".") for frame in shown]}, shown)

    @cached_property
    def _dictionary(self) -> Dictionary:
        embedder = partial(embedder_for, cache=Path(self._aids.cache))
        return Dictionary(Path(self._aids.dictionary), embedder)

    @cached_property
    def _transcriber(self) -> Transcriber:
        return Transcriber(Path(self._aids.speech_model))


def _reply(result: object, frames: tuple[Frame, ...] = ()) -> Reply:
    return Reply(msgspec.json.encode(result).decode(), frames=frames)
