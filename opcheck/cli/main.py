"""The entry point: picks the command, and turns every way of failing into a message and an exit status."""

import io
import os
import re
import signal
import sys
from errno import EINVAL
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from opcheck.model.errors import InputError
from opcheck.version import __version__

COMMANDS = {
    "infer": "infer",
    "exec": "execute",
    "gen": "gen",
    "sample": "sample",
    "compare": "compare",
    "verify": "verify",
    "run": "run",
    "sweep": "sweep",
    "batch": "batch",
    "lint": "lint",
    "import": "import_specs",
    "list": "list_operators",
    "show": "show",
}
"""Each command's module in this package, which holds a function of the same name."""

_COMMON_OPTIONS = ("--format", "--soc", "--cann", "--specs", "--ignore", "--strict")
_PATH_OPTIONS = ("--out", "--inputs", "--compare")
_PROGRAM_FOLLOWS = {"allow_interspersed_args": False}
_CANNOT_JUDGE = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_TERMINATED = 143


def _print_version(asked: bool) -> None:
    if asked:
        print(f"opcheck {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Check calls of Ascend (CANN) operators, with no NPU and no toolkit."""


def build_app(first_word: str = "") -> typer.Typer:
    """The application. If `first_word` is a command, the others are left out, which shortens start-up."""
    app = typer.Typer(
        name="opcheck",
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for command in [first_word] if first_word in COMMANDS else COMMANDS:
        module = COMMANDS[command]
        function = getattr(import_module(f"opcheck.cli.{module}"), module)
        summary, parsing = (function.__doc__ or "").partition("\n")[0], _PROGRAM_FOLLOWS if command == "run" else None
        app.command(command, short_help=summary, context_settings=parsing)(function)
    return app


def _not_an_option(word: str) -> str:
    """A negative number by position would be taken for an option. With a space before it, it is still that number."""
    return f" {word}" if re.match(r"-\.?\d", word) else word


def _command_first(words: list[str]) -> list[str]:
    """Moves the common options that stand before the command to their place after it."""
    at = 0
    while at < len(words) and words[at].partition("=")[0] in _COMMON_OPTIONS:
        at += 1 if "=" in words[at] or words[at] == "--strict" else 2
    return [words[at], *words[:at], *words[at + 1 :]] if at < len(words) else words


def _require_paths(words: list[str]) -> None:
    """An empty one, as from a shell variable that is not set, would stand for the current folder."""
    for option, value in zip(words, [*words[1:], None], strict=True) if words else ():
        if option.removesuffix("=") in _PATH_OPTIONS and (option.endswith("=") or value == ""):
            raise InputError(f"the path after {option} is empty; write . for the current folder")


def main() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # closed by whoever started the program
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
        elif name != "stdin" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))  # so that what is half written is removed
    try:
        try:
            # Only what Typer takes from sys.argv has its wildcards expanded, which Windows' shells leave to it.
            sys.argv[1:] = _command_first(sys.argv[1:])
            if sys.argv[1:2] == ["run"]:  # the words after its script are the program's, just as they are
                build_app("run")(sys.argv[1:], prog_name="opcheck")
            sys.argv[1:] = map(_not_an_option, sys.argv[1:])
            _require_paths(sys.argv[1:])
            build_app("".join(sys.argv[1:2]))(prog_name="opcheck")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        # Typer and Rich answer a closed pipe with status 1, which here would mean that the call is wrong.
        _leave_if_the_pipe_closed(stop.__context__)
        raise
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except InputError as error:
        _refuse(str(error))
    except OSError as error:
        _leave_if_the_pipe_closed(error)
        _refuse(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except MemoryError:
        _refuse("this machine ran out of memory")
    except Exception as error:
        if os.environ.get("OPCHECK_DEBUG"):
            raise
        _refuse(f"a fault in opcheck itself: {error!r}. OPCHECK_DEBUG=1 shows where.")


def _leave_if_the_pipe_closed(error: BaseException | None) -> None:
    is_so_on_windows = (
        os.name == "nt" and isinstance(error, OSError) and (error.errno, error.filename) == (EINVAL, None)
    )
    if isinstance(error, BrokenPipeError) or is_so_on_windows:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for Python's last flush
        sys.exit(_PIPE_CLOSED)


def _refuse(message: str) -> NoReturn:
    from opcheck.report.console import printable

    print("error:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    sys.exit(_CANNOT_JUDGE)
