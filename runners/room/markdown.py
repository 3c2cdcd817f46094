"""Text as text in Markdown."""

import re

_SYNTAX = re.compile(r"[\\`*_\[\]<>&#|~]|^[-+=]")


def escaped(text: str) -> str:
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", _SYNTAX.sub(r"\\\g<0>", text))
