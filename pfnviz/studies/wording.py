"""Numbers as a sentence or a small table writes them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pfnviz.stats import estimates, margins

CANNOT_TELL = "This run cannot tell"  # begins every answer whose evidence decides nothing

_ROUNDING_NOISE = 1e-12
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

    The columns value, se, low and high become the estimate, headed by `value`, and its interval. Any other estimate
    is written with a ± and half of its 95% interval, which `margins.added` provides. Without that, its standard error
    stands in brackets. `titles` gives the words for the names in the column "predictor".
    """
    errors_of = margins.errors_in(table)
    merged = {column for errors in errors_of.values() for column in errors.columns}
    columns: dict[str, list[str]] = {}
    for name in table:
        if name in errors_of:
            columns |= _estimate_columns(value if name == "value" else heading(name), table[name], errors_of[name])
        elif name == "predictor" and titles:
            columns[name] = [titles.get(entry, entry) for entry in table[name]]
        elif name not in merged:
            columns[heading(name)] = [_cell(entry) for entry in table[name]]
    return pd.DataFrame(columns)


def _estimate_columns(title: str, values: pd.Series, errors: margins.Errors) -> dict[str, list[str]]:
    if errors.low is None or errors.high is None:
        return {f"{title} (standard error)": list(map(_with_standard_error, values, errors.se))}
    half_widths = margins.half_widths(values, errors)
    if values.name != "value" and half_widths is not None:
        return {f"{title} ± 95% interval": list(map(_with_margin, values, half_widths))}
    interval_title = "95% interval" if values.name == "value" else f"95% interval of the {title}"
    return {title: list(map(_cell, values)), interval_title: list(map(_interval, errors.low, errors.high))}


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


def _with_margin(value: float, margin: float) -> str:
    if not np.isfinite([value, margin]).all():
        return _cell(value)
    return estimates.plus_minus(value, margin).replace("-", "−")


def _with_standard_error(value: float, se: float) -> str:
    estimate, _, error = _with_margin(value, se).partition(" ± ")
    return f"{estimate} ({error})" if error else estimate
