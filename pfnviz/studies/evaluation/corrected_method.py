"""The corrected network as an eighth method of an evaluation. It takes the focused network's gradients, and so its
limit on the width of a table.
"""

from typing import ClassVar

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.corrected import Corrected
from pfnviz.studies.evaluation.added_method import FitAdded, is_cheap, with_added
from pfnviz.studies.evaluation.methods import EncodedSplit
from pfnviz.tables.problem import Problem

CORRECTED = "corrected"
_ROWS = 8000
_CHEAP_ROWS = 32_000


def most_corrected_rows(problem: Problem) -> int:
    """The most training rows that the corrected network sees."""
    return _CHEAP_ROWS if is_cheap(problem) else _ROWS


class FitCorrected(FitAdded):
    """The corrected network's predictions, and the weight that it gave to its corrected answer."""

    stored_name = "studies.evaluation.FitCorrected"
    stored_version: ClassVar[int] = 1
    weight_name = "correction_weight"

    @property
    def predictor(self) -> Corrected:
        return Corrected(self.others.network)

    @property
    def rows(self) -> int:
        return min(self.others.n, most_corrected_rows(self.others.problem))

    def answer(self, split: EncodedSplit) -> tuple[Floats, float]:
        correction = self.predictor.correct(split.context)
        return correction.predict(split.query), correction.weight


def with_corrected(others: Arrays, corrected: Arrays) -> Arrays:
    """The arrays of the `others`, with the corrected network as a last method."""
    return with_added(others, corrected, FitCorrected.weight_name)
