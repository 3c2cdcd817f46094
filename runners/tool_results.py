"""What a tool gave a translator, in words for whoever asks why."""

import msgspec

from subtroupe.actors.tools import kit
from subtroupe.events.entries import Citation
from subtroupe.events.stored import ToolUsed
from subtroupe.events.values import Route


def asked_in(use: ToolUsed) -> str:
    arguments = msgspec.json.decode(use.arguments)
    return (
        f'"{arguments["query"]}"'
        if "query" in arguments
        else ""
        if use.tool in kit.AIDS
        else use.arguments
    )


def found_in(use: ToolUsed) -> str:
    if use.tool not in kit.AIDS:
        return use.reply.text
    result = msgspec.json.decode(use.reply.text)
    if isinstance(result, list):
        return "; ".join(entry["text"].partition("\n")[0] for entry in result) or "nothing"
    if "settled" in result:
        return "from memory: " + "; ".join(sense["meaning"] for sense in result["settled"])
    if "heard" in result:
        return f'"{result["heard"]}"' if result["heard"] else "no speech"
    return str(result.get("error") or f"frames at {', '.join(result['frames_at'])}")


def entries_in(use: ToolUsed) -> list[Citation]:
    is_list = use.tool == kit.SEARCH_DICTIONARY and use.reply.text.startswith("[")
    return msgspec.json.decode(use.reply.text, type=list[Citation]) if is_list else []


def credit_of(cited: Citation) -> str:
    heading = cited.text.partition("\n")[0]
    return f"{heading} ({', '.join(filter(None, [cited.source, cited.licence]))})"


def flags_of(route: Route | None) -> list[str]:
    if not route:
        return []
    words = [f'look up "{word}"' for word in route.look_up]
    return words + [f"{tool}, since {reason}" for tool, reason in route.evidence.items()]
