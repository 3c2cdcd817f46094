"""A volume's entries as vectors, in FAISS, which is an extra.

They are kept in shards, so that memory is bounded and a build that was stopped goes on.
"""

from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from itertools import islice
from math import isqrt
from pathlib import Path
from shutil import rmtree
from typing import Any, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from subtroupe.actors.dictionary.entry import Register
from subtroupe.actors.dictionary.volume import Span, Volume
from subtroupe.events.atomic import write_atomically

Vectors = NDArray[np.float32]

SHARD_ENTRIES = 20_000
_BATCH_ENTRIES = 256
_LEAST_CLUSTERED = 10_000
_CLUSTERS_SEARCHED = 24
_LABEL = "label.json"


class Embedder(Protocol):
    def entries(self, texts: Sequence[str]) -> Vectors: ...

    def query(self, text: str) -> Vectors: ...


class Label(msgspec.Struct):
    model: str
    basis: str  # The volume's.
    done: int = 0
    shards: int = 0
    next_entry: int = 0


def can_use_vectors() -> bool:
    return find_spec("faiss") is not None


def label_of(volume: Volume) -> Label | None:
    """None unless there are vectors of this very volume."""
    if not (path := volume.vectors / _LABEL).exists():
        return None
    label = msgspec.json.decode(path.read_bytes(), type=Label)
    return label if label.basis == volume.colophon.basis else None


def embed_volume(volume: Volume, model: str, embedder: Callable[[], Embedder]) -> Iterator[int]:
    """Yields how many entries are done."""
    label = label_of(volume)
    if not label or label.model != model:
        label = Label(model, volume.colophon.basis)
    [(_, end)] = volume.spans("")
    while True:
        entries = volume.entries((label.next_entry, end), Register.PLAIN, SHARD_ENTRIES)
        numbers, vectors = list[int](), list[Vectors]()
        while batch := list(islice(entries, _BATCH_ENTRIES)):
            vectors.append(embedder().entries([entry.text() for _, entry in batch]))
            numbers += [number for number, _ in batch]
            yield label.done + len(numbers)
        if not numbers:
            return
        if not label.shards:
            rmtree(volume.vectors, ignore_errors=True)
            volume.vectors.mkdir(0o700)
        write_atomically(_shard(volume, label.shards), _indexed(numbers, vectors), 0o600)
        label = Label(
            model, label.basis, label.done + len(numbers), label.shards + 1, numbers[-1] + 1
        )
        write_atomically(volume.vectors / _LABEL, msgspec.json.encode(label), 0o600)


class VectorIndex:
    def __init__(self, volume: Volume, label: Label) -> None:
        import faiss

        self.model = label.model
        self._shards = [
            faiss.read_index(str(_shard(volume, n)), faiss.IO_FLAG_MMAP | faiss.IO_FLAG_READ_ONLY)
            for n in range(label.shards)
        ]

    def nearest(self, query: Vectors, spans: Sequence[Span], most: int) -> list[tuple[float, int]]:
        """Each with its cosine."""
        import faiss

        found: list[tuple[float, int]] = []
        for selector in (faiss.IDSelectorRange(*span) for span in spans):
            parameters: Any = faiss.SearchParametersIVF()
            parameters.sel, parameters.nprobe = selector, _CLUSTERS_SEARCHED
            for shard in self._shards:
                [cosines], [numbers] = shard.search(query, most, params=parameters)
                found += zip(cosines.tolist(), numbers.tolist(), strict=True)
        return [(cosine, number) for cosine, number in found if number >= 0]


def _indexed(numbers: Sequence[int], batches: Sequence[Vectors]) -> bytes:
    import faiss

    vectors = np.concatenate(batches)
    clusters = isqrt(len(vectors)) if len(vectors) >= _LEAST_CLUSTERED else 1
    # Eight bits a number would be scaled by a sample, which a short list is too small to be.
    kind = f"IVF{clusters},{'SQ8' if clusters > 1 else 'SQfp16'}"
    index: Any = faiss.index_factory(vectors.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
    index.cp.min_points_per_centroid = 1
    index.train(vectors)
    index.add_with_ids(vectors, np.array(numbers, np.int64))
    return bytes(faiss.serialize_index(index))


def _shard(volume: Volume, number: int) -> Path:
    return volume.vectors / f"{number:05}.faiss"
