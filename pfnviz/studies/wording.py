"""Numbers as a sentence or a small table writes them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pfnviz.stats import estimates

CANNOT_TELL = "This run cannot tell"  # begins every answer whose evidence decides nothing

_ROUNDING_NOISE = 1e-12
_INTERVAL_COLUMNS = ["value", "se", "low", "high"]
_HEADINGS = {
    "bias2": "squared bias",
    "mse": "mean squared error",
    "datasets": "data sets",
    "p0": "true P(Y=1)",
    "p1": "predicted P(Y=1)",
    "auc": "AUC",
    "brier": "Brier score",
}


def number(value: float, digits: int = 2) -> str:
    """Write `value` with this many significant digits and no exponent, such as 0.00012 or 1,300. Zero has no sign."""
    if abs(value) < _ROUNDING_NOISE:
        return "0"
    decimals = digits - 1 - int(np.floor(np.log10(abs(value))))
    return f"{round(value, decimals):,.{max(decimals, 0)}f}".replace("-", "−")


def percent(share: float) -> str:
    """Write a share as a whole percentage. One that is neither none nor all is never rounded to 0% or 100%."""
    if 0 < share < 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"


def level(estimate: estimates.Estimate) -> str:
    """Write an estimate of what cannot be negative. If its interval reaches zero, the words give an upper bound."""
    if estimate.margin > 0 and estimate.low <= 0:
        return f"at most {max(estimate.value, 0) + estimate.margin:.2g}"
    return estimates.plus_minus(estimate.value, estimate.margin)


def counted(count: int, noun: str) -> str:
    """Write "1 row" or "1,000 rows"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Sequence[str]) -> str:
    """Write "a", "a and b" or "a, b and c"."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def heading(column: str) -> str:
    """Write a column's name in words."""
    return _HEADINGS.get(column, column.replace("_", " "))


def readable(table: pd.DataFrame, value: str = "estimate", titles: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Return the table as text, with each estimate and its error in one cell, and headings in words.

    The columns value, se, low and high become one, headed by `value`. So does each pair `name` and `name_se`.
    `titles` gives the words for the names in the column "predictor".
    """
    columns: dict[str, list[str]] = {}
    has_interval = set(_INTERVAL_COLUMNS) <= set(table)
    for name in table:
        title = heading(name)
        if has_interval and name == "value":
            columns[value] = [_cell(entry) for entry in table.value]
            columns["95% interval"] = [_interval(low, high) for low, high in zip(table.low, table.high, strict=True)]
        elif (has_interval and name in _INTERVAL_COLUMNS) or name.endswith("_se"):
            continue
        elif f"{name}_se" in table:
            pairs = zip(table[name], table[f"{name}_se"], strict=True)
            columns[f"{title} ± standard error"] = [_with_error(entry, se) for entry, se in pairs]
        elif name == "predictor" and titles:
            columns[title] = [titles.get(entry, entry) for entry in table[name]]
        else:
            columns[title] = [_cell(entry) for entry in table[name]]
    return pd.DataFrame(columns)


def _cell(entry: object) -> str:
    if isinstance(entry, bool | np.bool_):
        return "yes" if entry else "no"
    if isinstance(entry, int | np.integer):
        return f"{entry:,}"
    if isinstance(entry, float | np.floating):
        if np.isnan(entry):
            return ""
        return number(float(entry), 3) if np.isfinite(entry) else str(entry)
    return "" if entry is None else str(entry)


def _interval(low: float, high: float) -> str:
    if np.isnan(low):
        return "too few data sets"
    return f"{_cell(low)} to {_cell(high)}"


def _with_error(value: float, se: float) -> str:
    if not np.isfinite([value, se]).all():
        return _cell(value)
    return estimates.plus_minus(value, se).replace("-", "−")
