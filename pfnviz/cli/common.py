"""Pieces that commands share."""

import argparse
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from pfnviz.errors import one_of

if TYPE_CHECKING:
    from pfnviz.api import Result

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(commands: Commands, name: str, action: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
    """A subcommand, described by the docstring of its `action`."""
    parser = commands.add_parser(name, help=action.__doc__, description=action.__doc__, allow_abbrev=False)
    parser.set_defaults(command=action)
    return parser


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes to compute on (default: 1)")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")
    parser.add_argument("--table", default="table", metavar="NAME", help="print another of the result's tables")


def print_table(result: "Result", arguments: argparse.Namespace) -> None:
    from pfnviz import exports

    name = arguments.table
    table = result.table if name == "table" else result.tables[one_of("--table", name, result.tables)]
    sys.stdout.write(
        {"table": exports.to_text, "csv": exports.to_csv, "json": exports.to_json}[arguments.format](table)
    )


def sizes(text: str) -> list[int]:
    try:
        return [int(size) for size in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write whole numbers with commas, as in 250,1000; not {text!r}") from None


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that were set, so that the others keep the library's defaults."""
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}
