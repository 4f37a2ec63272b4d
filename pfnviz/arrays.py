"""Names for the array types in signatures. Shapes are given in the docstrings.

In a shape, n counts the rows of a data set, m the queries and d the features. B counts the data sets of
one batch, and R those of a whole study.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Responses = NDArray[Any]  # labels as integers, or real responses as floats
Booleans = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]  # what a task returns, by name
