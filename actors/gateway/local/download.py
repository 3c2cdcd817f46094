"""Finds a model on disk, fetching it from Hugging Face on its first use only."""

import json
import os
import shutil
import tempfile
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from filelock import FileLock

from subtroupe.errors import BadInput, Stopped

_CTRANSLATE2_FILES = ["model.bin", "*vocabulary.*", "*.spm", "*.model", "*.json"]
_WEIGHTS = "model.safetensors"
# The module that converts each architecture. Each brings in CTranslate2.
_CONVERTERS = {"t5": "t5", "bert": "bert", "xlm-roberta": "bert", "whisper": "whisper"}


def model_folder(name: str, cache: Path, architectures: Collection[str]) -> Path:
    """`name` is an absolute path, or a name on the hub. Those architectures are converted."""
    is_folder = Path(name).is_absolute()
    if is_folder and Path(name, "model.bin").is_file():
        return Path(name)
    if is_folder and not Path(name, _WEIGHTS).is_file():
        raise BadInput(_not_converted(name))
    saved = f"@{Path(name, _WEIGHTS).stat().st_mtime_ns}" if is_folder else ""
    folder = cache / (name.replace("/", "--")[-200:] + saved)
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
            if not folder.is_dir():
                _fetch(name, Path(scratch, "model"), architectures)
                Path(scratch, "model").rename(folder)
    return folder


def _fetch(name: str, destination: Path, architectures: Collection[str]) -> None:
    config = _download(name, ["config.json"]) / "config.json"
    # A checkpoint for Transformers names its architecture, and a CTranslate2 model does not.
    architecture = json.loads(config.read_bytes()).get("model_type") if config.exists() else ""
    if architecture in architectures:
        converter = import_module(f"{__package__}.{_CONVERTERS[architecture]}")
        checkpoint = _download(name, [_WEIGHTS, *converter.FILES])
        if (checkpoint / _WEIGHTS).exists() and (checkpoint / converter.FILES[0]).exists():
            destination.mkdir()
            converter.convert(checkpoint, destination)
            return
    snapshot = _download(name, _CTRANSLATE2_FILES)
    if not (snapshot / "model.bin").exists():
        raise BadInput(_not_converted(name))
    # Hard links, so that gigabytes are not stored twice and survive a cleaning of the hub's cache.
    same_disk = snapshot.stat().st_dev == destination.parent.stat().st_dev
    link = lambda source, target: os.link(Path(source).resolve(), target)  # noqa: E731
    shutil.copytree(snapshot, destination, copy_function=link if same_disk else shutil.copy)


def _download(name: str, patterns: list[str]) -> Path:
    if Path(name).is_absolute():
        return Path(name)

    import httpx2
    from huggingface_hub import errors, snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=patterns))
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise BadInput(f"{name} is neither a folder nor a model on Hugging Face") from None
    except (OSError, httpx2.HTTPError) as error:
        reason = str(error).strip().splitlines()[0][:200]
        raise Stopped(f"cannot download {name} from Hugging Face: {reason}") from None


def _not_converted(name: str) -> str:
    return (
        f"{name} is not a CTranslate2 model (it has no model.bin): name a converted copy, "
        "or make one with ct2-transformers-converter"
    )
