"""The embedding model and the speech model. Their libraries are imported on demand."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from subtroupe.actors.gateway.local.download import model_folder
from subtroupe.errors import BadInput

if TYPE_CHECKING:
    from subtroupe.actors.dictionary.vectors import Embedder

DEFAULT_EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_SPEECH_MODEL = "openai/whisper-small"


def embedder_for(name: str, cache: Path) -> "Embedder":
    from subtroupe.actors.gateway.local.encoder import SentenceEncoder

    return SentenceEncoder(model_folder(name, cache / "models", ("bert", "xlm-roberta")))


def speech_model_folder(name: str, cache: Path) -> Path:
    require_video_extra()
    return model_folder(name, cache / "models", ("whisper",))


def require_video_extra() -> None:
    if not find_spec("faster_whisper"):
        raise BadInput("--video needs the extra: pip install '.[video]'")
