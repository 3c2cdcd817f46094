"""An answer's type as the plain JSON schema that every provider's structured output accepts."""

from functools import cache
from typing import Any

from msgspec import inspect

_SCALARS = {inspect.StrType: "string", inspect.IntType: "integer", inspect.FloatType: "number"}


@cache
def schema_of(answer: type) -> dict[str, Any]:
    """Every field required, no other allowed, and no references, defaults or bounds."""
    return _schema(inspect.type_info(answer))


def _schema(kind: inspect.Type) -> dict[str, Any]:
    if isinstance(kind, inspect.StructType):
        return {
            "type": "object",
            "properties": {field.encode_name: _schema(field.type) for field in kind.fields},
            "required": [field.encode_name for field in kind.fields],
            "additionalProperties": False,
        }
    if isinstance(kind, inspect.VarTupleType):
        return {"type": "array", "items": _schema(kind.item_type)}
    if isinstance(kind, inspect.LiteralType):
        return {"type": "string", "enum": list(kind.values)}
    return {"type": _SCALARS[type(kind)]}
