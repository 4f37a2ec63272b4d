"""Names for the array types in signatures, and a mesh of points. Shapes are given in the docstrings.

In a shape, n counts the rows of a data set, m the queries and d the features. B counts the data sets of
one batch, and R those of a whole study.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Responses = NDArray[Any]  # labels as integers, or real responses as floats
Booleans = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]  # what a task returns, by name


def mesh(axes: Sequence[Floats]) -> Floats:
    """Every combination of the axes' values, as [points, axes]. Of two axes, the first changes fastest."""
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(axes))
