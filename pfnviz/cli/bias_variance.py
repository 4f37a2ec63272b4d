"""`pfnviz bias-variance`."""

import argparse

from pfnviz.cli import objects
from pfnviz.cli.common import (
    Commands,
    add_command,
    add_output,
    add_seed,
    add_sizes,
    add_test_points,
    add_workers,
    check_table,
    executor,
    given,
    result_text,
)
from pfnviz.engine.progress import progress_bar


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
    parser.add_argument(
        "--truth",
        action="append",
        metavar="SPEC",
        help="or module:object; repeat it for more, and the table gains the column truth (default: 'sine(d=5)')",
    )
    add_sizes(parser, help="default: 50,100,250,500,1000,2000,4000")
    parser.add_argument("--datasets", type=int, metavar="R", help="default: 100, or 500 with --shared-points")
    add_test_points(parser)
    add_seed(parser)
    add_workers(parser)
    add_output(parser)


def _bias_variance(arguments: argparse.Namespace) -> str:
    """Measure squared bias and variance against n."""
    from pfnviz.api.studies import complete, study_named
    from pfnviz.specs import split

    typed = given(arguments, "predictors", "sizes", "datasets", "test_points", "shared_points", "seed")
    settings = objects.loaded(typed)
    if arguments.truth:
        texts = [truth for option in arguments.truth for truth in split(option)]
        truths = objects.loaded({"truths": texts})["truths"]
        settings["truth"] = truths[0] if len(truths) == 1 else truths
    study = study_named("bias_variance", **settings)
    check_table(type(study), arguments)
    with progress_bar("bias_variance") as report:
        result = complete(study, executor=executor(arguments), report=report)
    return result_text(result, arguments)
