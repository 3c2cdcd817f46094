"""The default host: real Ray, in the real command."""

import ipaddress
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from subtroupe import query_log, verify_log
from subtroupe.events.stored import Decision
from tests.support import COMMAND, SERIES, bytes_of, heed_interrupts, kind_of


@contextmanager
def held_at(studio, role, *arguments):
    """Runs the command until this role calls its model. Yields it, its processes, and a release."""
    reached, release = threading.Event(), threading.Event()

    def hold(request, reply):
        if role in kind_of(request) and not reached.is_set():
            reached.set()
            release.wait(120)
        return reply

    studio.simulator.tamper = hold
    command = [*COMMAND, "translate", "--to", "de", *map(str, arguments)]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heed_interrupts,
    ) as run:
        try:
            assert reached.wait(120), "the run never got there"
            yield run, psutil.Process(run.pid).children(recursive=True), release
        finally:
            release.set()
            run.kill()


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] * (process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return found


def titled(processes, title):
    return [process for process in alive(processes) if "".join(process.cmdline()).startswith(title)]


def is_loopback(address):
    ip = ipaddress.ip_address(address.ip)
    return (getattr(ip, "ipv4_mapped", None) or ip).is_loopback


def test_ray_agrees_with_one_process_stays_on_loopback_and_leaves_nothing(studio):
    source = studio.episode()
    expected = bytes_of(studio.translate(source, out="here"))
    decisions = sorted(decision.id for decision in studio.events(Decision))
    studio.store.forget(SERIES)

    with held_at(studio, "reviser", source) as (run, processes, release):
        assert len(titled(processes, "ray::RoleActor")) == 10  # All but the optimizer.
        assert len(titled(processes, "ray::Gateway") + titled(processes, "ray::LogWriter")) == 2
        commands = [" ".join(process.cmdline()) for process in alive(processes)]
        assert not [c for c in commands if "dashboard.py" in c], "it asks the metadata addresses"
        sockets = [
            s for p in [psutil.Process(run.pid), *alive(processes)] for s in p.net_connections()
        ]
        assert len(sockets) > 12
        assert all(is_loopback(end) for s in sockets for end in (s.laddr, s.raddr) if end)
        assert query_log(SERIES, "SELECT count(*) FROM events").rows[0][0] > 20
        release.set()
        out, errors = run.communicate(timeout=120)

    assert run.returncode == 0 and not alive(processes)
    assert "ray" not in (out + errors).lower().replace(str(studio.folder).lower(), "")
    assert (studio.folder / "The.Night.Ferry.S01E01.de.srt").read_bytes() == expected
    assert sorted(decision.id for decision in studio.events(Decision)) == decisions


@pytest.mark.parametrize(
    "ending", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow), signal.SIGKILL]
)
def test_no_process_outlives_an_ended_run_and_the_same_command_resumes(studio, ending):
    source = studio.write("We leave in the morning.")
    with held_at(studio, "translator", source, "--quality", "draft") as (run, processes, _):
        scratch = next(a for p in processes for a in p.cmdline() if a.startswith("--log_dir="))
        run.send_signal(ending)
        _, errors = run.communicate(timeout=60)
        # A killed command cannot wait for the clearing up.
        deadline = time.monotonic() + 5 * (ending == signal.SIGKILL)
        while alive(processes) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert not alive(processes)
    assert run.returncode != 0 and "Traceback" not in errors
    assert not Path(scratch.partition("=")[2]).exists()

    requests = studio.spy()
    assert studio.translate(source).exit_code == 0
    assert "memory keeper" not in map(kind_of, requests)
    assert not verify_log(SERIES).faults


@pytest.mark.slow
def test_killed_actors_are_restarted_and_change_nothing(studio):
    source = studio.write("We leave in the morning.", "Bring the lantern.")
    expected = bytes_of(studio.translate(source, out="calm", store="calm", quality="draft"))
    with held_at(studio, "translator", source, "--quality", "draft") as (run, processes, release):
        for process in titled(processes, ("ray::RoleActor", "ray::Gateway", "ray::LogWriter")):
            process.kill()
        release.set()
        run.communicate(timeout=120)
    assert run.returncode == 0
    assert (studio.folder / "The.Night.Ferry.S01E01.de.srt").read_bytes() == expected
