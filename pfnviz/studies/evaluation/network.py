"""A user's network, made ready for the encoded rows of a table."""

from collections.abc import Sequence

from pfnviz.errors import InputError
from pfnviz.predictors.absolute import is_absolute
from pfnviz.predictors.base import Predictor
from pfnviz.predictors.labelled import with_labels
from pfnviz.predictors.widened import Widened


def on_table(network: Predictor, labels: Sequence[object]) -> Predictor:
    """`network` for any number of columns and classes. Class c is `labels[c]` to a classifier inside it."""
    if is_absolute(network):
        raise InputError(
            f"{network.title} was trained on absolute positions, and an evaluation standardizes the table. "
            "Cross-validate PFNClassifier(checkpoint=...) instead, which shows it the rows where they are."
        )
    return Widened(with_labels(network, labels))
