"""Text to a model's tokens and back, by whichever tokenizer files the model comes with."""

from pathlib import Path
from typing import Protocol

from subtroupe.errors import BadInput


class Pieces(Protocol):
    def split(self, text: str) -> list[str]: ...

    def join(self, pieces: list[str]) -> str: ...


def tokenizer_file(folder: Path, side: str) -> Path:
    """`side` is "source" or "target"; only Opus-MT has a tokenizer for each."""
    for pattern in (f"{side}.spm", "*.model", "tokenizer.json"):
        for path in sorted(folder.glob(pattern)):
            return path
    raise BadInput(f"{folder} has no tokenizer: copy the model's .spm, .model or tokenizer.json in")


def load_pieces(folder: Path, side: str) -> Pieces:
    path = tokenizer_file(folder, side)
    return _TokenizerPieces(path) if path.suffix == ".json" else _SentencePieces(path)


class _SentencePieces:
    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = SentencePieceProcessor(model_file=str(path))

    def split(self, text: str) -> list[str]:
        return list(self._model.encode(text, out_type=str))

    def join(self, pieces: list[str]) -> str:
        return str(self._model.decode_pieces(pieces)).replace("▁", " ")


class _TokenizerPieces:
    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        self._model = Tokenizer.from_file(str(path))

    def split(self, text: str) -> list[str]:
        return list(self._model.encode(text, add_special_tokens=False).tokens)

    def join(self, pieces: list[str]) -> str:
        return "".join(pieces).replace("▁", " ").strip()
