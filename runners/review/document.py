"""The page as one HTML document. The server and the export give the same one."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path

import msgspec

_OPENING = '<!doctype html>\n<html lang="en">\n<meta name="generator" content="subtroupe review">\n'
_STYLES = ("theme", "frame", "episode", "inspector", "series")
_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Crect y='2' width='16' height='12' rx='3' fill='%234f46e5'/%3E"
    "%3Cpath d='M3 8h10M5 11h6' stroke='%23fff' stroke-width='1.5'/%3E%3C/svg%3E"
)


def page_html(exported: object = None, title: str = "subtroupe") -> str:
    """With `exported`, it shows that and can reach nothing."""
    assets = {each.name: each for each in files("subtroupe.runners.review.page").iterdir()}
    style = "".join(assets[f"{name}.css"].read_text("utf-8") for name in _STYLES)
    # As data, modules need neither a server nor a bundler.
    modules = {
        name.removesuffix(
            ".js"
        ): f"data:text/javascript;base64,{b64encode(assets[name].read_bytes()).decode()}"
        for name in sorted(assets)
        if name.endswith(".js")
    }
    imports, start = _as_script({"imports": modules}), 'import "app";'
    reach = "'self'" if exported is None else "'none'"
    policy = (
        f"default-src 'none'; script-src data: {_hash(imports)} {_hash(start)}; "
        f"style-src {_hash(style)}; img-src data:; connect-src {reach}; media-src {reach}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return f"""{_OPENING}<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="{_ICON}">
<style>{style}</style>
<script type="importmap">{imports}</script>
<script type="application/json" id="exported">{_as_script(exported)}</script>
<script type="module">{start}</script>
<body><noscript>This page needs JavaScript. Open it in a browser.</noscript></body>
</html>
"""


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def _as_script(value: object) -> str:
    """With no "<", no text can end the element."""
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
