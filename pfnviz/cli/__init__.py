"""The `pfnviz` command.

Each subcommand has a module of its name, with a function `register`. It imports the library only when it
runs, so that help is quick. It returns the text for standard output, if it has any. `common`, `objects`, `printing`
and `studies` hold what the subcommands share.
"""

import argparse
import io
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from pfnviz.cli import (
    audit,
    bias_variance,
    check,
    evaluate,
    exercises,
    export_datasets,
    export_site,
    fetch_tabpfn,
    import_predictions,
    precompute,
    pretrain,
    printing,
    run,
    serve,
)
from pfnviz.errors import InputError
from pfnviz.version import __version__

_COMMANDS = (  # in the order of the help
    serve,
    export_site,
    exercises,
    bias_variance,
    run,
    audit,
    evaluate,
    export_datasets,
    import_predictions,
    check,
    pretrain,
    precompute,
    fetch_tabpfn,
)
_OWN_OPTIONS = ("-h", "--help", "--version")
_EXIT_BAD_INPUT = 2
_EXIT_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    """A parser whose complaints are one line long, like those about any other bad input."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")

    def _print_message(self, message: str, file: Any = None) -> None:
        """This prints the help and the version. argparse's own method overlooks a failure."""
        printing.check_open()
        printing.write_result(message)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` names, or else the one on the command line, and return its exit status."""
    words = _with_default_command(sys.argv[1:] if argv is None else argv)
    printing.stand_in_for_closed_streams()
    _write_utf_8()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _print_warning
            arguments = _parser().parse_args(words)
            _carry_out(arguments)
    except InputError as error:
        print(f"pfnviz: {error}", file=sys.stderr)
        return _EXIT_BAD_INPUT
    except KeyboardInterrupt:
        print("pfnviz: stopped. The same command resumes from what was saved.", file=sys.stderr)
        return _EXIT_INTERRUPTED
    return 0


def _write_utf_8() -> None:
    """Redirected output would otherwise get the system's encoding, which on Windows has no Greek letters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _carry_out(arguments: argparse.Namespace) -> None:
    """Run the command. Unless it is the server, standard output gets the text that it returns, and nothing else."""
    from pfnviz.engine import cores

    if "format" in arguments:  # it prints a table
        printing.check_open()
    cores.respect_container()
    with printing.freely() if arguments.prints_freely else printing.to_standard_error():
        text = arguments.command(arguments)
    if text:
        printing.write_result(text)


def _parser() -> _Parser:
    parser = _Parser(prog="pfnviz", description="See, teach and test why prior-data fitted networks learn.")
    parser.add_argument("--version", action="version", version=f"pfnviz {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in _COMMANDS:
        module.register(commands)
    return parser


def _with_default_command(words: Sequence[str]) -> list[str]:
    """`pfnviz` alone means `pfnviz serve`, and so does `pfnviz --port 80`."""
    if not words:
        return ["serve"]
    if words[0].startswith("-") and words[0] not in _OWN_OPTIONS:
        return ["serve", *words]
    return list(words)


def _print_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"pfnviz: warning: {message}", file=sys.stderr)
