"""Converts a BERT or XLM-RoBERTa sentence encoder."""

from pathlib import Path

from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from ctranslate2.specs.common_spec import EmbeddingsMerge

from subtroupe.actors.gateway.local.checkpoint import Checkpoint, save

FILES = "tokenizer.json", "1_Pooling/config.json", "config_sentence_transformers.json"


def convert(folder: Path, destination: Path) -> None:
    checkpoint = Checkpoint(folder)
    config, weights = checkpoint.config, checkpoint.weights
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    for embedding, kind in zip(encoder.embeddings, ("word", "token_type"), strict=True):
        embedding.weight = weights[f"embeddings.{kind}_embeddings.weight"]
    # RoBERTa counts positions from after its padding token.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first:]
    checkpoint.fill_norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        fused = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        checkpoint.fill(attention.linear[0], *fused)
        checkpoint.fill(attention.linear[1], f"{name}.attention.output.dense")
        checkpoint.fill_norm(attention.layer_norm, f"{name}.attention.output.LayerNorm")
        checkpoint.fill(layer.ffn.linear_0, f"{name}.intermediate.dense")
        checkpoint.fill(layer.ffn.linear_1, f"{name}.output.dense")
        checkpoint.fill_norm(layer.ffn.layer_norm, f"{name}.output.LayerNorm")
    spec = TransformerEncoderModelSpec(encoder)
    # It is given numbers, so the tokens' names do not matter.
    spec.register_vocabulary(["<unk>", *map(str, range(1, len(encoder.embeddings[0].weight)))])
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    checkpoint.register(spec, *FILES)
    save(spec, destination)
