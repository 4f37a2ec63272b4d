"""The `pfnviz` command. Each subcommand imports what it needs when it runs, so that help is quick."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from pfnviz.cli import check, fetch, own, precompute, pretrain, serve, studies
from pfnviz.errors import InputError
from pfnviz.version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="pfnviz", description="See, teach and test why prior-data fitted networks learn.")
    parser.add_argument("--version", action="version", version=f"pfnviz {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (serve, studies, own, check, pretrain, precompute, fetch):
        module.register(commands)
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"pfnviz: warning: {message}", file=sys.stderr)
            arguments = parser.parse_args(words)
            arguments.command(arguments)
            sys.stdout.flush()
    except InputError as error:
        print(f"pfnviz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("pfnviz: stopped. The same command resumes from what was saved.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `pfnviz ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
