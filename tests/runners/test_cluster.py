"""A real cluster of two workers on this machine."""

import os
import shutil
from contextlib import suppress

import psutil
import pytest

from ops.cluster.nodes import cluster
from subtroupe import BadInput, load_settings
from tests.support import KEY, ROOT, bytes_of, made_up, run, started, wait_until


def actors_on(worker, title):
    found = []
    for process in psutil.Process(worker.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [process] * "".join(process.cmdline()).startswith(f"ray::{title}")
    return found


@pytest.mark.slow
def test_work_spreads_the_key_stays_home_and_a_dead_node_changes_nothing(studio):
    chat = studio.write(*made_up(1, 4), name="Chat.S01E01.en.srt")
    offline = studio.write(*made_up(2, 60), name="Offline.S01E01.en.srt", seconds=6)
    options = {"store": "alone", "out": "alone", "quality": "draft"}
    expected = [
        bytes_of(studio.translate(chat, **options)),
        bytes_of(studio.translate(offline, model="offline", **options)),
    ]
    with cluster(2) as (address, token, workers):
        joining = "--to", "de", "--quality", "draft", "--ray", address
        refused = run("translate", chat, *joining, env=os.environ | {"RAY_AUTH_TOKEN": "wrong"})
        assert refused.returncode == 2 and "refused the token" in refused.stderr

        environment = os.environ | {"RAY_AUTH_TOKEN": token}
        assert run("translate", chat, *joining, env=environment).returncode == 0
        for worker in workers:
            assert KEY not in psutil.Process(worker.pid).environ().values()

        with started("translate", offline, *joining, "--model", "offline", env=environment) as ran:
            wait_until(lambda: all(actors_on(worker, "EngineActor") for worker in workers))
            assert not any(actors_on(worker, "Gateway") for worker in workers)
            workers[0].kill()
        assert ran.returncode == 0
    written = [studio.folder / f"{name}.S01E01.de.srt" for name in ("Chat", "Offline")]
    assert [path.read_bytes() for path in written] == expected


@pytest.mark.slow
def test_a_worker_with_other_code_is_refused(studio):
    other = studio.folder / "other"
    shutil.copytree(ROOT / "src" / "subtroupe", other / "subtroupe")
    with (other / "subtroupe" / "actors" / "judge.py").open("a") as judge:
        judge.write("# Changed.\n")
    with cluster(1, last_has={"PYTHONPATH": str(other)}) as (address, token, _):
        arguments = "translate", studio.write("We leave."), "--to", "de", "--ray", address
        ran = run(*arguments, env=os.environ | {"RAY_AUTH_TOKEN": token})
    assert ran.returncode == 2 and "install the same on every node" in ran.stderr
    assert not studio.calls


def test_a_downloaded_folder_cannot_name_a_remote_cluster(studio):
    studio.save("subtroupe.toml", 'ray = "cluster.example.org:6379"')
    with pytest.raises(BadInput, match="a remote ray belongs in"):
        load_settings()
