"""The options and the output that commands share."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, get_args, get_type_hints

from pfnviz.errors import one_of

if TYPE_CHECKING:
    import pandas as pd

    from pfnviz.api.result import Result
    from pfnviz.engine.executors import Executor
    from pfnviz.studies.base import Study

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Action: TypeAlias = Callable[[argparse.Namespace], str | None]  # it returns the text for standard output
CompleteHelp: TypeAlias = Callable[[argparse.ArgumentParser, argparse.Namespace], None]  # it changes the parser's texts


class _Help(argparse.Action):
    """--help. Only now is the help completed, as that imports the library and would slow every command."""

    def __call__(self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, *_: Any, **__: Any) -> None:
        if complete_help := self.const:
            complete_help(parser, namespace)
        parser.print_help()
        parser.exit()


def add_command(
    commands: Commands, name: str, action: Action, *, complete_help: CompleteHelp | None = None
) -> argparse.ArgumentParser:
    """Add a subcommand, which the docstring of its `action` describes."""
    text = action.__doc__
    parser = commands.add_parser(name, help=text, description=text, allow_abbrev=False, add_help=False)
    parser.add_argument("-h", "--help", action=_Help, nargs=0, const=complete_help, help="show this help, and exit")
    parser.set_defaults(command=action, prints_freely=False)
    return parser


def defaults_of(library: str) -> CompleteHelp:
    """Completes a help with the defaults of the class or function, named as "module:name", that gets the options."""

    def complete_help(parser: argparse.ArgumentParser, _: argparse.Namespace) -> None:
        from pfnviz.cli import declared

        declared.add_defaults(parser, pkgutil.resolve_name(library))

    return complete_help


def given(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that were set, so that the others keep the library's defaults."""
    options = {name: getattr(arguments, name) for name in names}
    return {name: value for name, value in options.items() if value is not None}


def add_sizes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sizes", type=_parse_sizes, metavar="N,N,...")


def _parse_sizes(text: str) -> list[int]:
    try:
        return [int(size) for size in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write whole numbers with commas, as in 250,1000; not {text!r}") from None


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int)


def add_device(parser: argparse.ArgumentParser) -> None:
    """Add the option that `use_device` reads."""
    parser.add_argument("--device", choices=("cpu", "cuda", "auto"), help="where networks run (default: cpu)")


def use_device(arguments: argparse.Namespace) -> None:
    """Make networks predict on the chosen device, and refuse at once a device that this computer lacks."""
    from pfnviz.engine import device
    from pfnviz.networks import devices

    if arguments.device:
        os.environ[device.VARIABLE] = arguments.device
    on_cluster = getattr(arguments, "scheduler", None)
    if not on_cluster:  # a cluster's GPUs cannot be checked from here
        devices.chosen()


def add_test_points(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--test-points", type=int, metavar="M", help="for each pair of data sets")
    parser.add_argument(
        "--shared-points",
        action="store_true",
        help="ask every data set at the same points, as the paper does; the figures are then about those points alone",
    )


def add_workers(parser: argparse.ArgumentParser) -> None:
    """Add the options that `executor` reads."""
    parser.add_argument(
        "--workers", type=int, default=1, metavar="N", help="processes to compute on (default: %(default)s)"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster instead")
    add_device(parser)


def executor(arguments: argparse.Namespace) -> "Executor":
    """The processes or the cluster to compute on, with the chosen device in use."""
    from pfnviz.engine.executors import Executor

    use_device(arguments)
    return Executor(arguments.workers, arguments.scheduler)


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "csv", "json"), default="table")


def add_output(parser: argparse.ArgumentParser) -> None:
    """Add the options that `check_table` and `result_text` read."""
    add_format(parser)
    parser.add_argument("--table", default="table", metavar="NAME", help="print another of the result's tables")


def check_table(study_class: "type[Study]", arguments: argparse.Namespace) -> None:
    """Refuse, before the study runs, a --table that its result will not have."""
    returned = get_type_hints(study_class.summarize)["return"]
    result_class, *_ = get_args(returned) or [returned]  # most return their result or None
    one_of("--table", arguments.table, result_class.tables)


def result_text(result: "Result", arguments: argparse.Namespace) -> str:
    """The table that --table names, in the format that --format names. Its caveats go to standard error."""
    for caveat in result._study_result.caveats:
        say(caveat)
    if arguments.table == "table":
        return table_text(result.table, arguments.format)  # the other tables may be slow to compute
    return table_text(result.tables[arguments.table], arguments.format)


def table_text(table: "pd.DataFrame", format_name: str) -> str:
    from pfnviz.reports import exports

    writers = {"table": exports.to_text, "csv": exports.to_csv, "json": exports.to_json}
    return writers[format_name](table)


def say(*sentences: str) -> None:
    """Print a line for each sentence to standard error, so that standard output holds only the table."""
    print(*sentences, sep="\n", file=sys.stderr)
