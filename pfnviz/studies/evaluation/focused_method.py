"""The focused network as a seventh method of an evaluation."""

from typing import ClassVar

from pfnviz.arrays import Arrays, Floats
from pfnviz.predictors.focused import Focused
from pfnviz.studies.evaluation.added_method import FitAdded, is_cheap, with_added
from pfnviz.studies.evaluation.methods import MAX_CONTEXT, EncodedSplit
from pfnviz.tables.problem import Problem

FOCUSED = "focused"
MAX_FOCUSED_WIDTH = 100  # encoded features; its gradients take two predictions for each feature, at each of many rows
_CHEAP_ROWS = 16_000


def most_focused_rows(problem: Problem) -> int:
    """The most training rows that the focused network sees."""
    return _CHEAP_ROWS if is_cheap(problem) else MAX_CONTEXT


class FitFocused(FitAdded):
    """The focused network's predictions, and the weight that it gave to its local answer."""

    stored_name = "studies.evaluation.FitFocused"
    stored_version: ClassVar[int] = 1
    weight_name = "local_weight"

    @property
    def predictor(self) -> Focused:
        return Focused(self.others.network)

    @property
    def rows(self) -> int:
        return min(self.others.n, most_focused_rows(self.others.problem))

    def answer(self, split: EncodedSplit) -> tuple[Floats, float]:
        focus = self.predictor.focus(split.context)
        return focus.predict(split.query), focus.weight


def with_focused(others: Arrays, focused: Arrays) -> Arrays:
    """The arrays of the `others`, with the focused network as a last method."""
    return with_added(others, focused, FitFocused.weight_name)
