"""Run by a Python that has unbabel-comet and no subtroupe. A line in, and a line of scores out."""

import json
import logging
import sys
import warnings
from pathlib import Path


def main(names: list[str]) -> None:
    replies, sys.stdout = sys.stdout, sys.stderr  # The libraries print.

    import torch
    from comet import download_model, load_from_checkpoint

    models = [load_from_checkpoint(n if Path(n).is_file() else download_model(n)) for n in names]
    # XCOMET takes a reference if it is given one, and CometKiwi never does.
    blind = [m for m in models if not m.requires_references()]
    logging.disable(logging.INFO)  # Lightning would introduce itself at every call.
    warnings.simplefilter("ignore")
    gpus = min(torch.cuda.device_count(), 1)
    for line in sys.stdin.buffer:
        samples, unreferenced = json.loads(line)
        if unreferenced and blind:
            samples = [{"src": sample["src"], "mt": sample["mt"]} for sample in samples]
        scores = [
            model.predict(samples, gpus=gpus, progress_bar=False, num_workers=0).scores
            for model in ((unreferenced and blind) or models)
            if samples
        ]
        print(json.dumps(scores), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
