"""The command as users run it."""

import json
import os
import pty
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import duckdb
import pytest

from subtroupe import BadInput, load_settings
from tests.support import COMMAND, KEY, SERIES, run

LINE = "We leave in the morning."
OUTPUT = "The.Night.Ferry.S01E01.de.srt"


def test_the_commands_work_together(studio):
    done = run("translate", "--sample", "--to", "de", "--ray", "none")
    assert done.returncode == 0 and "Translated 3 files" in done.stdout
    assert "anthropic:claude-sonnet-5-6, standard: about 0." in done.stderr.splitlines()[0]
    output = f"subtroupe-sample/{OUTPUT}"

    note = run("why", output, 24).stdout
    labels = [line.split()[0] for line in note.splitlines()[1:] if line[:1].isalpha()]
    assert {"Source", "Final", "Memory", "Route", "Candidates", "Changes", "Cost"} <= set(labels)
    assert 'it says "damn"' in note and "prompt version" in note and note.count("\n") < 30
    [chain] = json.loads(run("why", output, 24, "--json").stdout)["sentences"]
    assert all(
        "damn singing" in json.dumps(call["request"]) and call["response"]
        for call in chain["calls"]
    )

    assert run("replay", output, "--out", "again").returncode == 0
    assert Path("again", OUTPUT).read_bytes() == Path(output).read_bytes()
    query = "SELECT count(*) AS n FROM events WHERE type = 'model_called'"
    assert json.loads(run("log", "sql", query, "--series", "the.night.ferry", "--json").stdout) == [
        {"n": studio.calls}
    ]

    exported = run("log", "export", "--series", SERIES).stdout
    assert run("forget", "--series", SERIES, stdin=subprocess.DEVNULL).returncode == 0
    assert run("log", "import", "-", input=exported).returncode == 0
    assert run("log", "verify", "--series", SERIES).returncode == 0
    with closing(duckdb.connect(studio.store.folder(SERIES) / "log.duckdb")) as db:
        db.execute("DELETE FROM events WHERE seq = 7")
    verified = run("log", "verify", "--series", SERIES)
    assert (verified.returncode, verified.stdout) == (1, "event 7 was removed\n")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["translate", "absent.srt", "--to", "de"], "absent.srt: no such file"),
        (["translate", "a.en.srt", "--to", "Elvish"], "unknown language"),
        (["translate", "a.en.srt", "--to", "de", "--format", "sub"], "format:"),
        (["check", "noise.srt"], "noise.srt: "),
        (["translate", "a.en.srt", "--to", "de", "--model", "gpt"], "unknown model"),
        (["translate", "a.en.srt", "--to", "de", "--budget", "nan"], "budget:"),
        (["translate", "a.en.srt", "--to", "de", "--out", "a.en.srt"], "cannot write"),
        (
            ["translate", "a.en.srt", "--to", "de", "--base-url", "http://me:pw@localhost"],
            "base_url",
        ),
        (["translate", "noise.srt", "--to", "de"], "noise.srt: "),
        (["why", "a.en.srt", "1"], "not translated by subtroupe"),
        (["log", "verify", "--series", "../.."], "no series called"),
    ],
)
def test_bad_input_gets_one_line(studio, arguments, said):
    studio.write(LINE, name="a.en.srt")
    Path("noise.srt").write_bytes(bytes(range(256)) * 9)
    result = run(*arguments)
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout, studio.calls) == (2, "", 0)
    assert said in line and "pw" not in line


def test_a_wrong_key_is_found_before_ray_is_even_imported(studio):
    wrong = os.environ | {"ANTHROPIC_API_KEY": KEY[::-1], "PYTHONPROFILEIMPORTTIME": "1"}
    result = run("translate", studio.write(LINE), "--to", "de", env=wrong)
    lines = result.stderr.splitlines()
    assert result.returncode == 2 and lines[-1].endswith("refused the key in ANTHROPIC_API_KEY")
    assert KEY[::-1] not in result.stderr
    imported = {line.rpartition(" ")[2] for line in lines if line.startswith("import time")}
    assert "duckdb" in imported and "ray" not in imported


def test_json_is_all_that_standard_output_gets(studio):
    result = run(
        "translate", studio.write(LINE), "--to", "de", "--ray", "none", "--json", "--budget", "0"
    )
    assert result.returncode == 4 and "budget of 0 USD" in json.loads(result.stdout)["stopped"]


def test_text_from_a_file_or_a_model_is_shown_as_text(studio):
    studio.translate(studio.write("[bold]Run[/bold] \x1b]0;title\x07 :smile: now.", *[LINE] * 9))
    note = run("why", OUTPUT, 1).stdout
    assert "[bold]Run[/bold]" in note and ":smile:" in note and "\x1b" not in note


def test_a_terminal_gets_a_progress_bar(studio):
    ours, theirs = pty.openpty()
    command = [*COMMAND, "translate", studio.episode(), "--to", "de", "--ray", "none"]
    with subprocess.Popen(
        command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert "━" in shown.decode() and "Translated 1 file" in shown.decode()


def test_settings_come_from_options_then_the_environment_then_files(tmp_path, monkeypatch):
    users = tmp_path / "config" / "subtroupe" / "subtroupe.toml"
    users.parent.mkdir(parents=True)
    users.write_text("budget = 1\nmonthly_cap = 1\npatience = 1\ntimeout = 1")
    Path("subtroupe.toml").write_text("budget = 2\nmonthly_cap = 2\npatience = 2")
    monkeypatch.setenv("SUBTROUPE_BUDGET", "3")
    monkeypatch.setenv("SUBTROUPE_MONTHLY_CAP", "3")
    found = load_settings(budget=4)
    assert (found.budget, found.monthly_cap, found.patience, found.timeout) == (4, 3, 2, 1)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("budgte = 1", "budgte: no such setting"),
        ("budget = ", "subtroupe.toml: Invalid value"),
        ('base_url = "https://models.example"', "a remote base_url belongs in"),
    ],
)
def test_a_bad_settings_file_is_named(text, said):
    Path("subtroupe.toml").write_text(text)
    with pytest.raises(BadInput, match=said):
        load_settings()
