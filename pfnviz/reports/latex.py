"""A table as LaTeX, for the package booktabs."""

import math
from numbers import Integral, Real

import numpy as np
import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

from pfnviz.stats import estimates
from pfnviz.studies.wording import heading

_LONG_TEXT = 45  # characters; a column with more is wrapped
_WRAPPED_WIDTH = 0.6  # of the line, for all wrapped columns together
_DIGITS = 3  # of a number that has no error


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular`, in which each estimate shares a cell with its standard error.

    The error has two digits if it begins with 1 or 2, and otherwise one. The estimate ends at the same place.
    """
    error_of = _errors(table)
    columns = {}
    for name in table:
        if name in error_of.values():
            continue
        if name in error_of:
            pairs = zip(table[name], table[error_of[name]], strict=True)
            title = _text(heading(name)) + (r" $\pm$ s.e." if table[error_of[name]].notna().any() else "")
            columns[title] = [_with_error(value, se) for value, se in pairs]
        elif name in ("low", "high") and "se" in table:
            columns[_text(name)] = [_at_place_of(value, se) for value, se in zip(table[name], table.se, strict=True)]
        else:
            columns[_text(heading(name))] = [_cell(value) for value in table[name]]

    shown = table.drop(columns=list(error_of.values()))
    rows = [_row(cells) for cells in zip(*columns.values(), strict=True)]
    top = [rf"\begin{{tabular}}{{{_alignment(shown)}}}", r"\toprule", _row(tuple(columns)), r"\midrule"]
    return "\n".join([*top, *rows, r"\bottomrule", r"\end{tabular}"]) + "\n"


def _errors(table: pd.DataFrame) -> dict[str, str]:
    """For each column that has a standard error, that error's column: `name_se`, or else an `se` right after it."""
    names = list(table)
    error_of = {name: f"{name}_se" for name in names if f"{name}_se" in names}
    if "se" in names[1:]:
        error_of[names[names.index("se") - 1]] = "se"
    return error_of


def _alignment(table: pd.DataFrame) -> str:
    """Numbers go to the right and words to the left. Long texts are wrapped."""
    long_texts = [
        name for name in table if any(isinstance(cell, str) and len(cell) > _LONG_TEXT for cell in table[name])
    ]
    letters = []
    for name in table:
        if name in long_texts:
            letters.append(rf"p{{{_WRAPPED_WIDTH / len(long_texts):.2f}\linewidth}}")
        else:
            letters.append("r" if pd.api.types.is_numeric_dtype(table[name]) else "l")
    return "".join(letters)


def _row(cells: tuple[str, ...]) -> str:
    """The braces keep a cell that begins with a bracket or a star from being read as part of the line break."""
    line = " & ".join(cells)
    return ("{}" if line.startswith(("[", "*")) else "") + line + r" \\"


def _with_error(value: float, se: float) -> str:
    if not (math.isfinite(value) and estimates.is_printable(se)):
        return _cell(value)
    decimals = estimates.decimals_of(se)
    return rf"${value:z.{decimals}f} \pm {se:.{decimals}f}$"


def _at_place_of(value: float, se: float) -> str:
    if not (math.isfinite(value) and estimates.is_printable(se)):
        return _cell(value)
    return f"${value:z.{estimates.decimals_of(se)}f}$"


def _cell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"${value}$"
    if isinstance(value, Real):
        return _number(float(value))
    return "--" if value is None or value is pd.NA else _text(str(value))


def _number(value: float) -> str:
    if math.isnan(value):
        return "--"
    if math.isinf(value):
        return r"$\infty$" if value > 0 else r"$-\infty$"
    mantissa, _, exponent = f"{value:z.{_DIGITS}g}".partition("e")
    return rf"${mantissa} \times 10^{{{int(exponent)}}}$" if exponent else f"${mantissa}$"


def _text(text: str) -> str:
    """Text stays text: LaTeX's special characters are escaped, and symbols become its commands."""
    return unicode_to_latex(" ".join(text.split()), unknown_char_warning=False)
