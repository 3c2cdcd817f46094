"""A request's fields as JSON. All text goes in as strings, so none can pass for structure."""

from typing import Any

import msgspec

Entry = dict[str, Any]


def present(**fields: object) -> Entry:
    return {name: value for name, value in fields.items() if value}


def as_text(fields: Entry) -> str:
    """A line for each field, and for each item of a list."""
    return "{" + ",\n".join(f'"{name}":{_json(value)}' for name, value in fields.items()) + "}"


def _json(value: object) -> str:
    if isinstance(value, list):
        return "[\n" + ",\n".join(msgspec.json.encode(item).decode() for item in value) + "]"
    return msgspec.json.encode(value).decode()
