"""Relay mode: a request becomes a file, and whoever plays the model answers in a file beside it."""

import asyncio
import json
import re
from hashlib import sha256
from pathlib import Path

from ops.simulator.request import Reply, Request

_POLL_S = 0.1
_TOOLS_TITLE = 'TOOLS (to call one, reply with only: CALL name {"argument": ...})'


async def relayed(request: Request, folder: Path) -> Reply:
    """Files are named by the request, so a reply once written serves every later run."""
    parts = {"SYSTEM": request.system, "USER": request.user}
    if request.schema:
        parts["REPLY SCHEMA"] = json.dumps(request.schema)
    if request.tools and request.may_call:
        parts[_TOOLS_TITLE] = "\n".join(map(json.dumps, request.tools))
    if request.tool_results:
        parts["WHAT YOUR TOOLS GAVE"] = "\n".join(request.tool_results)
    text = "".join(f"===== {title} =====\n{part}\n\n" for title, part in parts.items())
    name = sha256(text.encode()).hexdigest()[:12]
    _write(folder / f"{name}.request.txt", text)
    seen = ""
    # A reply counts once it has stopped growing.
    while not (reply := _read(folder / f"{name}.reply.txt")) or reply != seen:
        seen = reply
        await asyncio.sleep(_POLL_S)
    called = re.fullmatch(r"CALL (\w+) (\{.*\})", reply, re.DOTALL)
    return Reply(called[2], "tool_use", called[1]) if called else Reply(reply)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_text(text, "utf-8")
    path.with_suffix(".part").replace(path)


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace").strip() if path.exists() else ""
