"""The `subtroupe` command, and how an error becomes one line and an exit code."""

import io
import os
import signal
import sys
from typing import Annotated

import typer

from subtroupe.errors import SubtroupeError, disk_is_full
from subtroupe.runners.cli import (
    check_command,
    correct_commands,
    data_set_commands,
    dictionary_commands,
    explain_commands,
    learn_commands,
    log_commands,
    memory_commands,
    review_command,
    score_command,
    translate_command,
    write_command,
)
from subtroupe.runners.cli.terminal import printable

_EXIT_INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(translate_command.translate)
app.command()(check_command.check)
app.command()(score_command.score)
app.command()(review_command.review)
app.command()(explain_commands.why)
app.command()(explain_commands.replay)
# A subtitle often starts with a dash, which must not be taken for an option.
app.command(context_settings={"ignore_unknown_options": True})(correct_commands.fix)
app.command()(correct_commands.approve)
app.command()(correct_commands.redo)
app.command()(correct_commands.undo)
app.command()(correct_commands.lock)
app.add_typer(memory_commands.memory, name="memory")
app.command()(learn_commands.learn)
app.add_typer(learn_commands.policy, name="policy")
app.add_typer(dictionary_commands.dictionary, name="dictionary")
dictionary_commands.dictionary.command("dataset")(data_set_commands.data_set)
dictionary_commands.dictionary.command()(data_set_commands.compare)
dictionary_commands.dictionary.command()(data_set_commands.train)
app.command()(write_command.write)
app.add_typer(log_commands.log, name="log")
app.command()(log_commands.forget)


def _print_version(wanted: bool) -> None:
    if wanted:
        from subtroupe.runners.code_version import code_version

        print(code_version())
        raise typer.Exit


@app.callback()
def _subtroupe(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Translates the subtitles of whole series with a troupe of model-backed roles."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Under cron the locale may be ASCII.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="subtroupe")
    except KeyboardInterrupt:
        sys.exit(_EXIT_INTERRUPTED)
    except SubtroupeError as error:
        _fail(str(error), error.exit_code)
    except Exception as error:
        if full := disk_is_full(error):
            _fail(str(full), full.exit_code)
        if isinstance(error, OSError):
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
        if os.environ.get("SUBTROUPE_DEBUG"):
            raise
        _fail(f"unexpected {type(error).__name__}: {error} (SUBTROUPE_DEBUG=1 shows where)", 1)


def _fail(message: str, exit_code: int) -> None:
    print(f"subtroupe: {printable(message)}", file=sys.stderr)
    sys.exit(exit_code)
