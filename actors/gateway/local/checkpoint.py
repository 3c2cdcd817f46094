"""A Transformers checkpoint's weights, for filling a CTranslate2 specification."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder, self.config = folder, json.loads((folder / "config.json").read_bytes())
        self.weights = {
            name.removeprefix("model.").removeprefix("bert.").removeprefix("roberta."): weight
            for name, weight in load_file(folder / "model.safetensors").items()
        }

    def fill(self, layer: Any, *names: str) -> None:
        """With several names, their weights are fused. A missing bias is zero."""
        weights = [self.weights[f"{name}.weight"] for name in names]
        biases = [
            self.weights.get(f"{name}.bias", np.zeros(len(weight), weight.dtype))
            for name, weight in zip(names, weights, strict=True)
        ]
        layer.weight, layer.bias = np.concatenate(weights), np.concatenate(biases)

    def fill_norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def register(self, spec: Any, *files: str) -> None:
        """Those that it has are kept beside the model."""
        for file in (file for file in files if (self.folder / file).exists()):
            spec.register_file(str(self.folder / file), file.replace("/", "-"))


def save(spec: Any, destination: Path) -> None:
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(destination))
