"""Texts to unit vectors, with a sentence encoder."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from subtroupe.actors.dictionary.vectors import Vectors
from subtroupe.actors.gateway.connection import CORES
from subtroupe.errors import BadInput

_MOST_TOKENS = 256
_BATCH_TEXTS = 16


class SentenceEncoder:
    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            # One thread a batch, so that its numbers do not depend on the count of cores.
            self._model = ctranslate2.Encoder(
                str(folder), compute_type="int8", inter_threads=CORES, intra_threads=1
            )
        except Exception as error:  # The tokenizer raises nothing narrower.
            raise BadInput(f"cannot load the embedding model in {folder}: {error}") from None
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._is_first_token = _stated(folder, "1_Pooling?config.json", "pooling_mode_cls_token")
        self._prompts = _stated(folder, "config_sentence_transformers.json", "prompts") or {}

    def query(self, text: str) -> Vectors:
        return self._encoded([self._tokenizer.encode(self._prompts.get("query", "") + text).ids])

    def entries(self, texts: Sequence[str]) -> Vectors:
        prompt = self._prompts.get("document") or self._prompts.get("passage", "")
        tokens = [self._tokenizer.encode(prompt + text).ids for text in texts]
        order = np.argsort([len(each) for each in tokens], kind="stable")  # Spares padding.
        batches = np.split(order, range(_BATCH_TEXTS, len(order), _BATCH_TEXTS))
        with ThreadPoolExecutor(CORES) as threads:
            done = threads.map(self._encoded, ([tokens[n] for n in batch] for batch in batches))
            return np.concatenate(list(done))[np.argsort(order)]

    def _encoded(self, batch: list[list[int]]) -> Vectors:
        states = np.array(self._model.forward_batch(batch).last_hidden_state)
        lengths = [1 if self._is_first_token else len(tokens) for tokens in batch]
        pooled = np.stack([own[:n].mean(axis=0) for own, n in zip(states, lengths, strict=True)])
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


def _stated(folder: Path, pattern: str, name: str) -> Any:
    files = [*folder.glob(pattern), *folder.glob(pattern.replace("?", "/"))]
    return json.loads(files[0].read_bytes()).get(name) if files else None
