"""The audit's margins that have the unit of a prediction, or of its square. Its other margins are ratios and rates.

They are set for a probability, and follow a real response's `Scale`. Two more of this kind belong to code that other
studies share: `tasks.reach.NEGLIGIBLE_CHANGE`, and those of `stats.floors`, which `stats.units` scales.
"""

from dataclasses import dataclass
from typing import Self

from pfnviz.studies.tasks.reach import NEGLIGIBLE_CHANGE
from pfnviz.truths.base import TruthModel


@dataclass(frozen=True)
class Margins:
    # In the unit of a prediction:
    rounding: float  # the contract puts a smaller change down to rounding
    swap: float  # the classes look swapped if rows of ones give this much less than rows of zeros
    loudest_noise: float  # in root mean square; more would blur the change that defines the reach

    # In its square:
    negligible_squared_change: float  # from shuffling the rows, or from another seed
    errors_shown: tuple[float, float]  # the usual ends of a figure's axis

    @classmethod
    def on(cls, truth: TruthModel) -> Self:
        scale = truth.scale
        square = scale.unit**2
        return cls(
            rounding=1e-4 * scale.unit,
            swap=0.1 * scale.span,
            loudest_noise=NEGLIGIBLE_CHANGE / 2 * scale.span,
            negligible_squared_change=1e-8 * square,
            errors_shown=(1e-4 * square, 0.3 * square),
        )
