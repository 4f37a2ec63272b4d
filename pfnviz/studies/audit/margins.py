"""The audit's margins that have the unit of a prediction, or of its square. Its other margins are ratios and rates.

They are set for a probability, which lies between 0 and 1. Three more of this kind belong to code that other studies
share: `tasks.reach.NEGLIGIBLE_CHANGE`, the highest bulk in `stats.floors`, and the rounding in `estimates.errors_of`.
"""

from dataclasses import dataclass

from pfnviz.stats import floors
from pfnviz.studies.tasks.reach import NEGLIGIBLE_CHANGE


@dataclass(frozen=True)
class Margins:
    # In the unit of a prediction:
    rounding: float  # the contract puts a smaller change down to rounding
    swap: float  # the classes look swapped if rows of ones give this much less than rows of zeros
    loudest_noise: float  # in root mean square; more would blur the change that defines the reach

    # In its square:
    negligible_squared_change: float  # from shuffling the rows, or from another seed
    squared_bias: floors.Margins
    variance: floors.Margins
    errors_shown: tuple[float, float]  # the usual ends of a figure's axis


FOR_PROBABILITIES = Margins(
    rounding=1e-4,
    swap=0.1,
    loudest_noise=NEGLIGIBLE_CHANGE / 2,
    negligible_squared_change=1e-8,
    squared_bias=floors.SQUARED_BIAS,
    variance=floors.VARIANCE,
    errors_shown=(1e-4, 0.3),
)
