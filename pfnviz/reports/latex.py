"""A table as LaTeX, for the package booktabs."""

import math
from numbers import Integral, Real

import numpy as np
import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

from pfnviz.stats import estimates, margins
from pfnviz.studies.base import StudyResult
from pfnviz.studies.wording import heading

_LONG_TEXT = 45  # characters; a column with more is wrapped
_WRAPPED_WIDTH = 0.6  # of the line, for all wrapped columns together
_DIGITS = 3  # of a number that has no error
_LARGE_ERROR = 1000  # from here on a power of ten is taken out, as most digits would be noise
_MARGIN_NOTE = r"A $\pm$ gives a 95\% interval."


def of_result(result: StudyResult, name: str) -> str:
    """The result's table of that name. A study's averaging knows how many independent units its errors rest on."""
    table = getattr(result, name)
    measured = getattr(result, "bias_variance", result)  # Some results wrap that of a bias and variance study.
    averaging = getattr(measured.study, "averaging", None)
    if averaging:
        any_mean = averaging.mean(averaging.usable(np.zeros(averaging.datasets)))
        table = margins.added(table, units=len(any_mean.replicates))
    return to_latex(table)


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular`, in which an estimate is followed by a ± and half of its 95% interval, as a note below says.

    The half-width has two digits if it begins with 1 or 2, and otherwise one. The estimate ends at the same place.
    An interval that is not centred on its estimate is given by its ends. If the table has no interval for an
    estimate, the standard error stands in brackets.
    """
    errors_of = margins.errors_in(table)
    merged = {column for errors in errors_of.values() for column in errors.columns}
    shown = table.drop(columns=list(merged))
    columns = {}
    for name in shown:
        title = _text(heading(name))
        if name in errors_of:
            addition, cells = _estimates(table[name], errors_of[name])
            columns[title + addition] = cells
        else:
            columns[title] = [_cell(value) for value in table[name]]

    rows = [_row(cells) for cells in zip(*columns.values(), strict=True)]
    top = [rf"\begin{{tabular}}{{{_alignment(shown)}}}", r"\toprule", _row(tuple(columns)), r"\midrule"]
    bottom = [r"\bottomrule"]
    if any(r"\pm" in cell for cells in columns.values() for cell in cells):
        bottom.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{\footnotesize {_MARGIN_NOTE}}}")
    return "\n".join([*top, *rows, *bottom, r"\end{tabular}"]) + "\n"


def _estimates(values: pd.Series, errors: margins.Errors) -> tuple[str, list[str]]:
    """What a column of estimates adds to its heading, and its cells."""
    if errors.se.isna().all():
        return "", list(map(_cell, values))
    if errors.low is None or errors.high is None:
        return " (s.e.)", [_rounded(r"${}\ ({})$", se, value, se) for value, se in zip(values, errors.se, strict=True)]
    half_widths = margins.half_widths(values, errors)
    if half_widths is None:
        rows = zip(values, errors.low, errors.high, strict=True)
        cells = [_rounded(r"${}\ [{}, {}]$", (high - low) / 2, value, low, high) for value, low, high in rows]
        return r" [95\% interval]", cells
    return "", [_rounded(r"${} \pm {}$", half, value, half) for value, half in zip(values, half_widths, strict=True)]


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


def _rounded(form: str, error: float, value: float, *others: float) -> str:
    """Fill `form` with the numbers, which end at the place of the `error`. Without one, the value stands alone."""
    if not (math.isfinite(value) and estimates.is_printable(error)):
        return _cell(value)
    if error >= _LARGE_ERROR:
        power = math.floor(math.log10(error))
        scaled = _rounded(form, *(number / 10**power for number in (error, value, *others)))
        return rf"$({scaled.strip('$')}) \times 10^{{{power}}}$"
    decimals = estimates.decimals_of(error)
    return form.format(*(f"{number:z.{decimals}f}" for number in (value, *others)))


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
