"""The work of /your-table whose cost grows with the table. Workers do it, so this module must not import Streamlit."""

from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from pfnviz.studies.evaluation.evaluation import Evaluation
from pfnviz.studies.evaluation.result import EvaluationResult
from pfnviz.tables.reading import Table, read_table


def read(content: np.ndarray, name: str, overrides: dict[str, Any]) -> Table:
    """Return the table in a file's bytes. They come as an array, which reaches a worker without being copied."""
    file = BytesIO(content.data)
    file.name = name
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
