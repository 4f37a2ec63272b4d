"""`pfnviz bias-variance`."""

import argparse

from pfnviz.cli import studies
from pfnviz.cli.common import (
    Commands,
    add_command,
    add_output,
    add_seed,
    add_sizes,
    add_test_points,
    add_workers,
    given,
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "bias-variance", _bias_variance)
    parser.add_argument(
        "-p",
        "--predictor",
        dest="predictors",
        action="append",
        metavar="SPEC",
        help="such as 'localized(pfn, k=paper)' or module:object; repeat it for more (default: those of Figure 1)",
    )
    parser.add_argument("--truth", metavar="SPEC", help="or module:object (default: 'sine(d=5)')")
    add_sizes(parser, help="default: 50,100,250,500,1000,2000,4000")
    parser.add_argument("--datasets", type=int, metavar="R", help="default: 100, or 500 with --shared-points")
    add_test_points(parser)
    add_seed(parser)
    add_workers(parser)
    add_output(parser)


def _bias_variance(arguments: argparse.Namespace) -> str:
    """Measure squared bias and variance against n."""
    settings = given(arguments, "predictors", "truth", "sizes", "datasets", "test_points", "shared_points", "seed")
    return studies.run_study("bias_variance", settings, arguments)
