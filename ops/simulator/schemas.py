"""The JSON schemas that structured output refuses."""

from typing import Any

from ops.simulator.request import Refused

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_UNSUPPORTED = (*_BOUNDS, "minLength", "maxLength", "maxItems")


def check_schema(schema: dict[str, Any], *, all_required: bool) -> None:
    def check(node: dict[str, Any], references: tuple[str, ...]) -> None:
        if reference := node.get("$ref"):
            if reference == "#" or reference in references:
                raise Refused(400, "recursive schemas are not supported")
            check(schema["$defs"][reference.rpartition("/")[2]], (*references, reference))
        if found := [key for key in _UNSUPPORTED if key in node] + ["minItems"] * (
            node.get("minItems", 0) > 1
        ):
            raise Refused(400, f"the schema keyword {found[0]} is not supported")
        properties = node.get("properties", {})
        if node.get("type") == "object" and node.get("additionalProperties") is not False:
            raise Refused(400, "additionalProperties must be false for every object")
        if all_required and set(properties) != set(node.get("required", [])):
            raise Refused(400, "every property must be required")
        for part in [
            *properties.values(),
            *node.get("anyOf", []),
            *filter(None, [node.get("items")]),
        ]:
            check(part, references)

    check(schema, ())
