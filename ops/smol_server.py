"""Serves SmolLM2-135M from a real llama.cpp server on loopback, as a model that cannot translate.

uv run --no-project --with xllamacpp,gguf,huggingface-hub,safetensors,ml-dtypes \\
    python -P ops/smol_server.py PORT [FOLDER]

FOLDER is for one that `dictionary train` has made from it.
"""

import json
import sys
import tempfile
import threading
from importlib import import_module
from pathlib import Path

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def write_gguf(folder: Path, path: Path) -> None:
    import_module("ml_dtypes")  # Teaches numpy bfloat16.
    gguf, weights = import_module("gguf"), import_module("safetensors.numpy")
    config = json.loads((folder / "config.json").read_bytes())
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])

    vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = [
        gguf.TokenType.CONTROL if t.startswith("<|") else gguf.TokenType.NORMAL for t in tokens
    ]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in weights.load_file(folder / "model.safetensors").items():
        # llama.cpp pairs the rotary dimensions otherwise than the checkpoint does.
        if count := {"q_proj": heads, "k_proj": kv_heads}.get(name.split(".")[-2]):
            halves = tensor.reshape(count, 2, -1, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        kind = "float16" if tensor.ndim > 1 else "float32"
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), tensor.astype(kind))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def serve(model: Path, port: int) -> None:
    llama = import_module("xllamacpp")
    params = llama.CommonParams()
    params.model.path, params.hostnames, params.port = str(model), ["127.0.0.1"], port
    params.n_ctx, params.n_parallel, params.ui = 8192, 1, False
    server = llama.Server(params)
    print(server.listening_address, flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    hub = import_module("huggingface_hub")
    patterns = ["*.json", "*.txt", "*.safetensors"]
    checkpoint = "".join(sys.argv[2:]) or hub.snapshot_download(MODEL, allow_patterns=patterns)
    with tempfile.TemporaryDirectory() as scratch:
        write_gguf(Path(checkpoint), Path(scratch, "model.gguf"))
        serve(Path(scratch, "model.gguf"), int(sys.argv[1]))
