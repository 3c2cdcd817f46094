"""Converts a Whisper checkpoint."""

import json
from pathlib import Path
from typing import Any

from ctranslate2.specs import WhisperSpec
from tokenizers import Tokenizer

from subtroupe.actors.gateway.local.checkpoint import Checkpoint, save

FILES = "tokenizer.json", "preprocessor_config.json", "generation_config.json"


def convert(folder: Path, destination: Path) -> None:
    checkpoint = Checkpoint(folder)
    config, weights = checkpoint.config, checkpoint.weights
    sizes = (
        f"{side}_{n}" for side in ("encoder", "decoder") for n in ("layers", "attention_heads")
    )
    spec = WhisperSpec(*(config[size] for size in sizes))
    checkpoint.fill(spec.encoder.conv1, "encoder.conv1")
    checkpoint.fill(spec.encoder.conv2, "encoder.conv2")
    embeddings = weights["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for side in ("encoder", "decoder"):
        _fill_stack(getattr(spec, side), side, checkpoint)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    # One token is empty, and by that CTranslate2 knows a multilingual model.
    tokens = enumerate(map(tokenizer.id_to_token, range(len(embeddings))))
    spec.register_vocabulary([f"<{n}>" if token is None else token for n, token in tokens])
    generation = json.loads((folder / "generation_config.json").read_bytes())
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    checkpoint.register(spec, *FILES)
    save(spec, destination)


def _fill_stack(stack: Any, side: str, checkpoint: Checkpoint) -> None:
    stack.position_encodings.encodings = checkpoint.weights[f"{side}.embed_positions.weight"]
    checkpoint.fill_norm(stack.layer_norm, f"{side}.layer_norm")
    for number, layer in enumerate(stack.layer):
        name = f"{side}.layers.{number}"
        attentions = [(layer.self_attention, f"{name}.self_attn", ["q k v", "out"])]
        if side == "decoder":
            attentions.append((layer.attention, f"{name}.encoder_attn", ["q", "k v", "out"]))
        for attention, own, fused in attentions:
            checkpoint.fill_norm(attention.layer_norm, f"{own}_layer_norm")
            for linear, parts in zip(attention.linear, fused, strict=True):
                checkpoint.fill(linear, *(f"{own}.{part}_proj" for part in parts.split()))
        checkpoint.fill(layer.ffn.linear_0, f"{name}.fc1")
        checkpoint.fill(layer.ffn.linear_1, f"{name}.fc2")
        checkpoint.fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
