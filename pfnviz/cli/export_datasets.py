"""`pfnviz export-datasets`."""

import argparse
from pathlib import Path

from pfnviz.cli import objects
from pfnviz.cli.common import Commands, add_command, add_seed, add_sizes, add_test_points, defaults_of, given, say


def register(commands: Commands) -> None:
    defaults = defaults_of("pfnviz.api.exchange:export_datasets")
    parser = add_command(commands, "export-datasets", _export_datasets, complete_help=defaults)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--truth", metavar="SPEC", help="or module:object")
    add_test_points(parser)
    add_sizes(parser)
    add_seed(parser)
    parser.add_argument("--datasets", type=int, metavar="R")


def _export_datasets(arguments: argparse.Namespace) -> None:
    """Write Figure 1's data sets as CSV, for a model that runs elsewhere."""
    from pfnviz.api.exchange import export_datasets

    settings = given(arguments, "truth", "sizes", "datasets", "test_points", "shared_points", "seed")
    export_datasets(arguments.folder, **objects.loaded(settings))
    say(
        f"Make each fit in {arguments.folder / 'fits.csv'}, and predict at its data set's points in queries.csv.",
        "Then run `pfnviz import-predictions`.",
    )
