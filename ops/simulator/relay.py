"""Relay mode: a request becomes a file, and whoever plays the model answers in a file beside it."""

import asyncio
import json
from hashlib import sha256
from pathlib import Path

from ops.simulator.request import Request

_POLL_S = 0.1


async def relayed(request: Request, folder: Path) -> str:
    """Files are named by the request, so a reply once written serves every later run."""
    parts = {"SYSTEM": request.system, "USER": request.user}
    if request.schema:
        parts["REPLY SCHEMA"] = json.dumps(request.schema)
    text = "".join(f"===== {title} =====\n{part}\n\n" for title, part in parts.items())
    name = sha256(text.encode()).hexdigest()[:12]
    _write(folder / f"{name}.request.txt", text)
    seen = ""
    # A reply counts once it has stopped growing.
    while not (reply := _read(folder / f"{name}.reply.txt")) or reply != seen:
        seen = reply
        await asyncio.sleep(_POLL_S)
    return reply


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_text(text, "utf-8")
    path.with_suffix(".part").replace(path)


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace").strip() if path.exists() else ""
