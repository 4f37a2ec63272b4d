"""Pieces that commands share."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(commands: Commands, name: str, action: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
    """A subcommand, described by the docstring of its `action`."""
    parser = commands.add_parser(name, help=action.__doc__, description=action.__doc__, allow_abbrev=False)
    parser.set_defaults(command=action)
    return parser


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes to compute on (default: 1)")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A function that shows the finished share on standard error, once the work has taken a second."""
    import sys

    from tqdm import tqdm

    layout = "{desc}: {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    pause = 0.2 if sys.stderr.isatty() else 30  # keeps a log file short
    with tqdm(desc=label, total=1.0, bar_format=layout, delay=1, mininterval=pause, miniters=0, smoothing=0) as bar:

        def report(share: float) -> None:
            bar.update(share - bar.n)

        yield report
