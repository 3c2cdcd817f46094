import os
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings as hypothesis_settings

from ops.simulator.server import Simulator
from tests.support import KEY, Studio

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis_settings.load_profile("seeded")

# Found before any test changes the environment, so that the offline model is downloaded once.
MODEL_CACHE = platformdirs.user_cache_path("subtroupe")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test sees the developer's keys, servers, settings or store."""
    for name in os.environ:
        if name.startswith(("SUBTROUPE_", "ANTHROPIC_", "OPENAI_", "OLLAMA_", "NEOAMT_", "RAY_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SUBTROUPE_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("SUBTROUPE_CACHE", str(MODEL_CACHE))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def studio(tmp_path, monkeypatch):
    """A folder of subtitles, and Claude as played by the simulator."""
    simulator = Simulator(instant=True, key=KEY)
    with simulator.serving() as address:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", address)
        yield Studio(tmp_path, simulator, address)


@pytest.fixture
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public subtitle files are not at hand")
    return folder
