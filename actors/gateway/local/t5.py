"""Turns a T5 checkpoint into a CTranslate2 model with numpy. The stock converter needs torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from subtroupe.actors.gateway.local.checkpoint import save

FILES = ("spiece.model",)
Weights = dict[str, np.ndarray[Any, Any]]


def convert(checkpoint: Path, destination: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_text("utf-8"))
    weights: Weights = load_file(checkpoint / "model.safetensors")
    is_gated = config.get("feed_forward_proj", "relu") != "relu"
    spec = TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers", config["num_layers"])),
        config["num_heads"],
        activation=Activation.GELUTanh if is_gated else Activation.RELU,
        ffn_glu=is_gated,
        relative_attention_bias=True,
        rms_norm=True,
    )
    embeddings = weights["shared.weight"]
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embeddings
    if config.get("tie_word_embeddings", True):
        spec.decoder.projection.weight = embeddings
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    else:
        spec.decoder.projection.weight = weights["lm_head.weight"]
    for name in ("encoder", "decoder"):
        _fill_stack(getattr(spec, name), name, weights, config)

    pieces = SentencePieceProcessor(model_file=str(checkpoint / "spiece.model"))
    vocabulary = pieces.id_to_piece(list(range(pieces.get_piece_size())))
    vocabulary += [f"<unused_{n}>" for n in range(len(embeddings) - len(vocabulary))]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = vocabulary[
        config["decoder_start_token_id"]
    ]
    spec.register_file(str(checkpoint / "spiece.model"))
    save(spec, destination)


def _fill_stack(stack: Any, name: str, weights: Weights, config: dict[str, Any]) -> None:
    stack.scale_embeddings = False
    stack.layer_norm.gamma = weights[f"{name}.final_layer_norm.weight"]
    # Only the first block stores the position biases; the others share them.
    biases = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    for number, layer in enumerate(stack.layer):
        block = f"{name}.block.{number}.layer"
        _fill_attention(layer.self_attention, weights, f"{block}.0", "SelfAttention", ["qkv", "o"])
        layer.self_attention.relative_attention_bias = biases
        layer.self_attention.relative_attention_max_distance = np.int32(
            config.get("relative_attention_max_distance", 128)
        )
        if name == "decoder":
            _fill_attention(
                layer.attention, weights, f"{block}.1", "EncDecAttention", ["q", "kv", "o"]
            )
        _fill_feed_forward(layer.ffn, weights, f"{block}.{2 if name == 'decoder' else 1}")


def _fill_attention(
    spec: Any, weights: Weights, sublayer: str, kind: str, fused: list[str]
) -> None:
    spec.queries_scale = 1.0
    spec.layer_norm.gamma = weights[f"{sublayer}.layer_norm.weight"]
    for linear, parts in zip(spec.linear, fused, strict=True):
        linear.weight = np.concatenate(
            [weights[f"{sublayer}.{kind}.{part}.weight"] for part in parts]
        )


def _fill_feed_forward(spec: Any, weights: Weights, sublayer: str) -> None:
    dense = f"{sublayer}.DenseReluDense"
    spec.layer_norm.gamma = weights[f"{sublayer}.layer_norm.weight"]
    spec.linear_1.weight = weights[f"{dense}.wo.weight"]
    if hasattr(spec, "linear_0_noact"):
        spec.linear_0.weight = weights[f"{dense}.wi_0.weight"]
        spec.linear_0_noact.weight = weights[f"{dense}.wi_1.weight"]
    else:
        spec.linear_0.weight = weights[f"{dense}.wi.weight"]
