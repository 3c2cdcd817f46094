"""Runs beam searches and scorings on a CTranslate2 model."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ctranslate2
import msgspec

from subtroupe.actors.gateway.calls import BeamSearch, Exchange, Scoring
from subtroupe.actors.gateway.connection import CORES, Connection
from subtroupe.actors.gateway.offline.families import Direction, Family, unsupported_pair
from subtroupe.actors.gateway.offline.pieces import load_pieces
from subtroupe.errors import BadInput
from subtroupe.events.values import Reply

_END = "</s>"
_BATCH_TEXTS = 32


class OfflineBackend:
    def __init__(self, connection: Connection) -> None:
        folder = Path(connection.folder)
        self._model_name = connection.model
        self._family = Family(folder)
        workers = min(CORES, 8)
        self._threads = ThreadPoolExecutor(workers)
        try:
            self._source, self._target = (
                load_pieces(folder, "source"),
                load_pieces(folder, "target"),
            )
            # One thread a request, so that its numbers do not depend on the count of cores.
            self._model = ctranslate2.Translator(
                str(folder), compute_type="int8", inter_threads=workers, intra_threads=1
            )
        except (RuntimeError, OSError, ValueError) as error:
            raise BadInput(f"cannot load the model in {folder}: {error}") from None
        config = folder / "config.json"
        self._adds_end = config.exists() and json.loads(config.read_bytes()).get("add_source_eos")

    async def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    async def send(self, request: BeamSearch | Scoring, begun: Callable[[], None]) -> Exchange:
        text = await asyncio.get_running_loop().run_in_executor(self._threads, self._run, request)
        return Exchange(msgspec.to_builtins(request), text, Reply(text))

    def _run(self, request: BeamSearch | Scoring) -> str:
        direction = self._family.direction(request.source_language, request.language)
        if direction is None:
            raise unsupported_pair(self._model_name, request.source_language, request.language)
        if isinstance(request, BeamSearch):
            return msgspec.json.encode(self._search(request, direction)).decode()
        return msgspec.json.encode(self._score(request, direction)).decode()

    def _search(self, request: BeamSearch, direction: Direction) -> list[list[tuple[str, float]]]:
        sources = [self._source_tokens(text, direction) for text in request.texts]
        prefix = list(direction.target_prefix)
        results = self._model.translate_batch(
            sources,
            [prefix] * len(sources) if prefix else None,
            beam_size=request.beams,
            num_hypotheses=request.beams,
            return_scores=True,
            disable_unk=True,
            max_batch_size=_BATCH_TEXTS,
            max_input_length=0,  # By default a long text is cut off.
            max_decoding_length=2 * max(map(len, sources)) + 10,
        )
        return [
            [
                (self._target.join(tokens[len(prefix) :]), round(score, 4))
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            ]
            for result in results
        ]

    def _score(self, request: Scoring, direction: Direction) -> list[float]:
        """The mean log probability of each translation's tokens."""
        prefix = list(direction.target_prefix)
        results = self._model.score_batch(
            [self._source_tokens(source, direction) for source, _ in request.pairs],
            [prefix + self._target.split(text) for _, text in request.pairs],
            max_batch_size=_BATCH_TEXTS,
        )
        scored = [result.log_probs[len(prefix) :] for result in results]
        return [round(sum(values) / len(values), 4) for values in scored]

    def _source_tokens(self, text: str, direction: Direction) -> list[str]:
        tokens = [*direction.source_prefix, *self._source.split(direction.text_prefix + text)]
        return tokens if self._adds_end else [*tokens, _END]
