"""`pfnviz bias-variance`."""

import argparse

from pfnviz.cli import objects, studies
from pfnviz.cli.common import (
    Commands,
    add_command,
    add_output,
    add_seed,
    add_sizes,
    add_test_points,
    add_workers,
    defaults_of,
    given,
)
from pfnviz.specs import split


def register(commands: Commands) -> None:
    defaults = defaults_of("pfnviz.studies.error.bias_variance:BiasVariance")
    parser = add_command(commands, "bias-variance", _bias_variance, complete_help=defaults)
    parser.add_argument(
        "-p",
        "--predictor",
        dest="predictors",
        action="append",
        metavar="SPEC",
        help="such as 'localized(pfn, k=paper)' or module:object; repeat it for more",
    )
    parser.add_argument(
        "--truth",
        action="append",
        metavar="SPEC",
        help="or module:object; repeat it for more, and the table gains the column truth",
    )
    add_sizes(parser)
    parser.add_argument("--datasets", type=int, metavar="R")
    add_test_points(parser)
    add_seed(parser)
    add_workers(parser)
    add_output(parser)


def _bias_variance(arguments: argparse.Namespace) -> str:
    """Measure squared bias and variance against n."""
    settings = given(arguments, "predictors", "sizes", "datasets", "test_points", "shared_points", "seed")
    if arguments.truth:
        truths = [truth for option in arguments.truth for truth in split(option)]
        settings["truth"] = truths[0] if len(truths) == 1 else truths
    return studies.run_study("bias_variance", objects.loaded(settings), arguments)
