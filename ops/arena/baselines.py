"""The systems that are not subtroupe. They reach the same model by the same code."""

import asyncio
import subprocess
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path

import msgspec
from aiohttp import web

from ops.arena.corpus import Show, as_srt
from ops.benchmarks.peer_command import peer_command
from subtroupe.actors.gateway.calls import BeamSearch, Prompt, Request, Unanswered
from subtroupe.actors.gateway.chat.fields import as_text
from subtroupe.actors.gateway.chat.replies import THINKING_TOKENS, answer_in
from subtroupe.actors.gateway.chat.schema import schema_of
from subtroupe.actors.gateway.connection import OFFLINE
from subtroupe.actors.gateway.dispatcher import Dispatcher
from subtroupe.actors.gateway.gateway import backend_for
from subtroupe.actors.gateway.ledger import Ledger
from subtroupe.actors.gateway.till import Till
from subtroupe.actors.guards.junk import visible
from subtroupe.actors.questions import Line
from subtroupe.actors.together import together
from subtroupe.errors import SubtroupeError
from subtroupe.events.values import Reply
from subtroupe.runners.choosing import choose_connection, made_ready, new_limits
from subtroupe.runners.settings import Settings
from subtroupe.subtitles.corrections import words_of
from subtroupe.subtitles.cutting import break_lines
from subtroupe.subtitles.document import Cue
from subtroupe.subtitles.languages import language_name
from subtroupe.subtitles.norms import norms_for
from subtroupe.subtitles.reading import parse
from subtroupe.subtitles.styled import Styled

_BATCH_CUES = 50
_BEAMS = 5
_REPLY_TOKENS = 8000
_INSTRUCTION = (
    "You translate subtitles. Translate each line of the dialogue, naturally and concisely. Reply "
    'as {"lines": [{"id": 1, "text": "…"}]}, with each id once.'
)


class _Lines(msgspec.Struct):
    lines: tuple[Line, ...]


class Meter:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.usd = 0.0
        self.is_offline = dispatcher.connection.provider == OFFLINE
        self._dispatcher = dispatcher

    async def send(self, request: Request) -> Reply:
        exchange, _ = await self._dispatcher.send(request)
        self.usd += self._dispatcher.connection.price.of(exchange.reply.usage)
        return exchange.reply


@asynccontextmanager
async def _metered(settings: Settings) -> AsyncIterator[Meter]:
    connection = made_ready(choose_connection(settings, None, False), settings)
    settings.store.mkdir(parents=True, exist_ok=True)
    with closing(Ledger(new_limits(settings))) as ledger:
        dispatcher = Dispatcher(connection, backend_for(connection), Till(ledger))
        try:
            yield Meter(dispatcher)
        finally:
            await dispatcher.backend.close()


async def single_call(show: Show, out: Path, settings: Settings) -> float:
    """Cue by cue, a call for each batch. It is given our line breaking, and nothing else."""
    norms = norms_for(show.language)
    async with _metered(settings) as meter:
        for source, output in _files(show, out):
            cues = parse(source.read_text("utf-8")).cues
            batches = (cues[n : n + _BATCH_CUES] for n in range(0, len(cues), _BATCH_CUES))
            found = await together(_translated(batch, show, meter) for batch in batches)
            texts = (break_lines(Styled.plain(text), norms) for some in found for text in some)
            output.write_text(as_srt(cues, ["\n".join(a.text for a in t) for t in texts]), "utf-8")
        return meter.usd


async def _translated(cues: Sequence[Cue], show: Show, meter: Meter) -> list[str]:
    texts = tuple(map(words_of, cues))
    if meter.is_offline:
        reply = await meter.send(BeamSearch(show.source_language, show.language, texts, _BEAMS))
        found = {n: beam[0][0] for n, beam in enumerate(msgspec.json.decode(reply.text), 1)}
    else:
        user = as_text(
            {
                "from": language_name(show.source_language),
                "into": f"{language_name(show.language)} [{show.language}]",
                "dialogue": [{"id": n, "text": text} for n, text in enumerate(texts, 1)],
            }
        )
        reply = await meter.send(_prompt(_INSTRUCTION, user, schema_of(_Lines)))
        try:
            found = {line.id: line.text for line in answer_in(reply, _Lines).lines}
        except Unanswered:
            found = {}
    return [visible(found.get(n, "")) or text for n, text in enumerate(texts, 1)]


async def peer(show: Show, out: Path, settings: Settings) -> float:
    """PySubtrans talks to a server on loopback, which passes its requests on."""
    async with _metered(settings) as meter:
        stops: list[SubtroupeError] = []

        async def complete(request: web.Request) -> web.Response:
            messages = (await request.json())["messages"]
            system = "\n\n".join(m["content"] for m in messages if m["role"] == "system")
            user = "\n\n".join(m["content"] for m in messages if m["role"] != "system")
            try:
                reply = await meter.send(_prompt(system or "You translate subtitles.", user, {}))
            except SubtroupeError as stop:
                stops.append(stop)
                raise web.HTTPForbidden from None
            message = {"role": "assistant", "content": reply.text}
            return web.json_response({"choices": [{"message": message, "finish_reason": "stop"}]})

        app = web.Application()
        app.router.add_post("/v1/chat/completions", complete)
        runner = web.AppRunner(app)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            server = f"http://127.0.0.1:{runner.addresses[0][1]}"
            for source, output in _files(show, out):
                command = peer_command(server, source, output, language_name(show.language))
                ran = await asyncio.to_thread(subprocess.run, command, capture_output=True)
                if stops or ran.returncode:
                    raise stops[0] if stops else SubtroupeError(ran.stderr.decode()[-300:])
        finally:
            await runner.cleanup()
        return meter.usd


def _prompt(system: str, user: str, schema: dict[str, object]) -> Prompt:
    return Prompt((system,), user, "lines", schema, _REPLY_TOKENS, THINKING_TOKENS, "low")


def _files(show: Show, out: Path) -> list[tuple[Path, Path]]:
    out.mkdir(parents=True, exist_ok=True)
    return [
        (show.sources / show.file(e, show.source_language), out / show.file(e, show.language))
        for e in (*show.training, *show.held_out)
    ]
