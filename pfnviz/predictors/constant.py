"""The predictor that ignores the data."""

from dataclasses import dataclass

from pfnviz.arrays import Floats
from pfnviz.predictors.base import Context, InputLimits, Predictor


@dataclass(frozen=True)
class Constant(Predictor):
    """q(y | x, D) = 1 / classes. It is symmetric and has no variance, and yet it cannot learn (section 5.4).

    For a real response it predicts 0.
    """

    stored_name = "predictors.constant.Constant"

    @property
    def title(self) -> str:
        return "Constant"

    @property
    def phrase(self) -> str:
        return "the constant predictor"

    @property
    def limits(self) -> InputLimits:
        return InputLimits(takes_real=True)

    def predict(self, context: Context, query: Floats) -> Floats:
        return context.uniform(query)

    def seconds(self, n: int, m: int, d: int) -> float:
        return m * 1e-8
