"""`pfnviz import-predictions`."""

import argparse

from pfnviz.cli.common import Commands, add_command, add_output, check_table, result_text
from pfnviz.paths import user_path


def register(commands: Commands) -> None:
    parser = add_command(commands, "import-predictions", _import_predictions)
    parser.add_argument("folder", type=user_path)
    parser.add_argument("predictions", type=user_path, help="a table with the columns dataset, n, point and p1")
    parser.add_argument("--name", default="imported", help="of the model")
    add_output(parser)


def _import_predictions(arguments: argparse.Namespace) -> str:
    """Measure bias and variance from predictions on exported data sets."""
    from pfnviz.api.exchange import import_predictions
    from pfnviz.studies.error.bias_variance import BiasVariance

    check_table(BiasVariance, arguments)
    result = import_predictions(arguments.folder, arguments.predictions, name=arguments.name)
    return result_text(result, arguments)
