"""The work of /your-table whose cost grows with the table. Workers do it, so this module must not import Streamlit."""

from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from pfnviz.engine import memory
from pfnviz.studies.evaluation.evaluation import Evaluation
from pfnviz.studies.evaluation.result import EvaluationResult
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


def evaluation(**settings: Any) -> Evaluation:
    """Return the page's study, with all that the page says about its table already worked out."""
    study = Evaluation.with_sizes_that_fit(**settings)
    _ = study.warnings, study.problem.notes_on_equal_rows
    return study


def explained_rows(result: EvaluationResult) -> list[int]:
    """Return the test rows whose neighbours are known. Rows are numbered from 1."""
    return sorted(result.neighbours.row.unique().tolist())


def explanation(result: EvaluationResult, row: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each method's prediction of that row's own label, and the row's neighbours."""
    of_own_label = result.predictions.query(f"row == {row} and label == `class`").set_index("predictor")
    return of_own_label, result.neighbours.query(f"row == {row}")
