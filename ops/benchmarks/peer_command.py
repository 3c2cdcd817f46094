"""How to start PySubtrans."""

import subprocess
import sys
from pathlib import Path

PEER = "PySubtrans 1.7.3"
_PYTHON = [
    sys.executable,
    "-m",
    "uv",
    "run",
    "-q",
    "--no-project",
    "--with=pysubtrans==1.7.3",
    "python",
]


def peer_command(server: str, source: Path, output: Path, language: str) -> list[str | Path]:
    """Installs it first, so that the command's time is its own."""
    subprocess.run([*_PYTHON, "-c", "import PySubtrans"], check=True)
    return [*_PYTHON, "-P", Path(__file__).with_name("peer.py"), server, source, output, language]
