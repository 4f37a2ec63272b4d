"""The 95% intervals of a table's estimates, for printing them as value ± margin.

A table gives an estimate's standard error in the column `name_se`, or in an `se` right after it. That alone does not
give the interval, which also takes the degrees of freedom. So a table that is to be printed has either the interval's
ends, in `name_low` and `name_high` or in `low` and `high`, or else its half-width, in `name_margin`.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pfnviz.stats import estimates

CAPTION = "A ± gives a 95% interval."


class Errors(NamedTuple):
    """What a table says about the error of one column."""

    columns: tuple[str, ...]  # that say it
    se: pd.Series
    low: pd.Series | None  # None if the table does not give the interval
    high: pd.Series | None


def added(table: pd.DataFrame, units: int | pd.Series) -> pd.DataFrame:
    """Return the table with `name_margin` for each estimate that lacks an interval.

    `units` counts what the jackknife left out in turn, such as data sets or pairs of them, and may differ by row.
    """
    lacking = {name: errors.se for name, errors in errors_in(table).items() if errors.low is None}
    return table.assign(**{f"{name}_margin": estimates.margin(se, units) for name, se in lacking.items()})


def errors_in(table: pd.DataFrame) -> dict[str, Errors]:
    """The errors of each column that has a standard error."""
    names = list(table)
    prefixes = {name: f"{name}_" for name in names if f"{name}_se" in names}
    if "se" in names[1:]:
        prefixes[names[names.index("se") - 1]] = ""

    found = {}
    for name, prefix in prefixes.items():
        se = f"{prefix}se"
        low = f"{prefix}low"
        high = f"{prefix}high"
        margin = f"{name}_margin"
        if low in names and high in names:
            found[name] = Errors((se, low, high), table[se], table[low], table[high])
        elif margin in names:
            found[name] = Errors((se, margin), table[se], table[name] - table[margin], table[name] + table[margin])
        else:
            found[name] = Errors((se,), table[se], None, None)
    return found


def half_widths(values: pd.Series, errors: Errors) -> pd.Series | None:
    """What follows each value's ±. It is None without intervals, or if one of them is not centred on its value."""
    if errors.low is None or errors.high is None:
        return None
    above = errors.high - values
    below = values - errors.low
    return above if np.allclose(above, below, rtol=1e-3, atol=1e-12, equal_nan=True) else None
