"""Reading an uploaded file. A worker does it, so this module must not import Streamlit."""

from io import BytesIO
from typing import Any

import numpy as np

from pfnviz.engine import memory
from pfnviz.tables import limits
from pfnviz.tables.reading import Table, read_table

_BYTES_PER_CELL = 30  # a number in the table and in two copies, and its share of the folds


def read(content: np.ndarray, name: str, overrides: dict[str, Any]) -> Table:
    """Return the table in a file's bytes. They come as an array, which reaches a worker without being copied.

    A table that the server could never hold with its study is refused by its shape, before its cells are built.
    """
    file = BytesIO(content.data)
    file.name = name
    millions = memory.held_limit() // _BYTES_PER_CELL // 10**6
    with limits.at_most_cells(millions * 10**6):
        return read_table(file, **overrides)
