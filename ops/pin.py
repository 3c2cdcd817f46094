"""python -m ops.pin: writes the newest versions that fit into pyproject.toml as the tested ones.

uv.lock is kept out of git because it records download addresses. These pins take its place.
"""

import re
import subprocess
import sys
from pathlib import Path

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"
_PINS = re.compile(r"^constraint-dependencies = \[.*?^\]\n", re.DOTALL | re.MULTILINE)


def main() -> None:
    original = PYPROJECT.read_text("utf-8")
    export = ["export", "--upgrade", "--no-hashes", "--no-emit-project", "--no-annotate"]
    try:
        PYPROJECT.write_text(_PINS.sub("", original), "utf-8")
        listed = subprocess.check_output(
            [sys.executable, "-m", "uv", *export], cwd=PYPROJECT.parent, text=True
        )
    finally:
        PYPROJECT.write_text(original, "utf-8")
    pins = "".join(f'    "{line}",\n' for line in listed.splitlines() if "==" in line)
    PYPROJECT.write_text(_PINS.sub(f"constraint-dependencies = [\n{pins}]\n", original), "utf-8")


if __name__ == "__main__":
    main()
