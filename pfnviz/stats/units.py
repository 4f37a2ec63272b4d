"""The rule on floors for a response in any units. Its margins are set for a probability, whose unit is 1."""

from collections.abc import Sequence
from typing import Any

from pfnviz.stats import estimates, floors


def vanishes(
    sizes: Sequence[int], errors: floors.Errors | None, margins: floors.Margins, unit: float, **evidence: Any
) -> floors.Floor:
    """`floors.vanishes` for the errors divided by `unit`², with its level and its bounds in the response's units."""
    if errors is None or unit == 1:
        return floors.vanishes(sizes, errors, margins, **evidence)
    square = unit**2
    by_size = [estimates.combine(lambda value: value / square, each) for each in errors.by_size]
    floor = floors.vanishes(sizes, errors._replace(by_size=by_size), margins, **evidence)
    in_units = " times the square of the truth's unit" if errors.at_fixed_points else ""  # it ends on a margin
    return floor._replace(
        criterion=floor.criterion + in_units,
        low=floor.low * square,
        high=floor.high * square,
        level=f"the {margins.label} at n = {sizes[-1]:,} is {errors.by_size[-1].averaged():.3g}",
        lowest_level=floor.lowest_level * square,
    )
